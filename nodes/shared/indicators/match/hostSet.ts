import { addressNumber, isAddress, parseRange } from '../parse/address';
import { classify } from '../parse/classify';
import { canonicalName, parentsOf } from '../parse/domain';
import { plainText } from '../parse/typed';

const REVERSE_NAME = /^((?:\d+\.){4})in-addr\.arpa$/;

/** Domains with their subdomains, addresses and CIDR ranges. */
export class HostSet {
	readonly names = new Set<string>();
	/** Networks by their number of host bits, so a long list costs no more than a short one. */
	private readonly networks = new Map<bigint, Set<bigint>>();

	/** False when the entry is none of these. A bare word needs its dot, as in `.corp`. */
	add(typed: string): boolean {
		const entry = plainText(typed);
		const range = parseRange(entry);
		if (range) {
			const { hostBits, network } = range;
			this.networks.set(hostBits, (this.networks.get(hostBits) ?? new Set<bigint>()).add(network));
			return true;
		}
		// Copied from an address bar. With a path, it would cover more than it says.
		const site = /^https?:\/\/[^/?#]+\/?$/i.test(entry) ? classify(entry)?.host : undefined;
		if (site) return this.add(site);
		const name = entry.includes('.') ? canonicalName(entry.replace(/^\*?\./, '')) : undefined;
		if (name) this.names.add(name);
		return name !== undefined;
	}

	get isEmpty(): boolean {
		return this.names.size + this.networks.size === 0;
	}

	/** Equal for sets that were given the same entries. */
	toJSON(): string[] {
		const ranges = [...this.networks].map(([bits, networks]) => `${bits} ${[...networks].join()}`);
		return [...this.names, ...ranges];
	}

	covers(host: string): boolean {
		if (this.isEmpty) return false;
		// The reverse name of an address gives the address away.
		const reversed = REVERSE_NAME.exec(host)?.[1].split('.', 4).reverse().join('.');
		if (reversed && isAddress(reversed) && this.covers(reversed)) return true;
		if (!isAddress(host)) return [host, ...parentsOf(host)].some((name) => this.names.has(name));
		if (this.networks.size === 0) return false;
		const address = addressNumber(host);
		for (const [hostBits, networks] of this.networks)
			if (networks.has(address >> hostBits)) return true;
		return false;
	}
}

const PRIVATE = new HostSet();
for (const entry of [
	...['10.0.0.0/8', '172.16.0.0/12', '192.168.0.0/16', '100.64.0.0/10', 'fc00::/7'],
	...['127.0.0.0/8', '::1', '169.254.0.0/16', 'fe80::/10'],
	...['0.0.0.0/8', '::', '224.0.0.0/4', 'ff00::/8', '255.255.255.255'],
	...['.local', '.localhost', '.internal', '.lan', '.home.arpa'],
	...['.corp', '.home', '.localdomain', '.intranet'],
	...['10.in-addr.arpa', '168.192.in-addr.arpa', 'd.f.ip6.arpa', '8.e.f.ip6.arpa'],
]) {
	PRIVATE.add(entry);
}

/** Hosts that mean something only inside one network, a name without any dot among them. */
export function isPrivateHost(host: string): boolean {
	return PRIVATE.covers(host) || !/[.:]/.test(host);
}
