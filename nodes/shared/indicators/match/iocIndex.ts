import { distinct } from '../../base/distinct';
import { forEachInTurns } from '../../base/turns';
import { isAddress, withPort } from '../parse/address';
import { classify, type Indicator } from '../parse/classify';
import { parentsOf, withoutWww } from '../parse/domain';
import { registrableDomain } from '../parse/publicSuffix';
import { hostOf, subjectOf } from './iocValue';
import { isWholeSite } from './wholeSite';

/** Clients disagree on escaping these, as in `a%281%29.exe`, and servers read both alike. */
const PLAIN_SIGN = /[\w.~()[\]!'*|^,@$-]/;

function withPlainLetters(escape: string): string {
	const sign = String.fromCharCode(parseInt(escape.slice(1), 16));
	return PLAIN_SIGN.test(sign) ? sign : escape.toUpperCase();
}

/** A canonical URL without its user name, password and fragment, which do not change where it leads. */
export function resourceOf(url: string): string {
	return url.split('#', 1)[0].replace(/^(\w+:\/\/)[^/]*@/, '$1');
}

/**
 * A URL and its twins share a key: with either web scheme, a needless escape or a last slash they
 * lead to the same file.
 */
export function keyOf({ type, value }: Indicator): string {
	if (type !== 'url') return value;
	return resourceOf(value)
		.replace(/^https?:/, '')
		.replace(/%[\da-f]{2}/gi, withPlainLetters)
		.replace(/\/$/, '');
}

/** The URLs whose records cover this one: itself, itself without its query, and its site's root. */
function widerUrls(url: string): string[] {
	const [page] = resourceOf(url).split('?', 1);
	return [url, page, page.slice(0, page.indexOf('/', page.indexOf('//') + 2) + 1)];
}

/** The spellings under which a service that compares letter by letter may hold a URL. */
function twinsOf(url: string): string[] {
	const resource = resourceOf(url);
	const schemes = /^https?:/.test(resource) ? ['http:', 'https:'] : [];
	const spellings = [resource, ...schemes.map((scheme) => resource.replace(/^\w+:/, scheme))];
	const otherEnd = (twin: string): string => (twin.endsWith('/') ? twin.slice(0, -1) : `${twin}/`);
	return [...spellings, ...(resource.includes('?') ? [] : spellings.map(otherEnd))];
}

/** What to ask such a service for. On a shared host, only the URL itself counts. */
export function spellingsOf(url: string, isShared: boolean): string[] {
	return distinct((isShared ? [url] : widerUrls(url)).flatMap(twinsOf));
}

/** The name without `www.`, unless that is a public suffix, under which names have nothing in common. */
export function siteOf(host: string): string {
	const bare = withoutWww(host);
	return bare === host || registrableDomain(bare) ? bare : host;
}

/** The names above a host, up to its registrable domain. */
function parentDomainsOf(host: string): string[] {
	if (host.indexOf('.') === host.lastIndexOf('.')) return [];
	const top = registrableDomain(host) ?? host;
	return parentsOf(host).filter((parent) => parent.length >= top.length);
}

/** Most keys have one entry, and an array for each would double the memory of a large index. */
class MultiMap<T extends object> {
	private readonly entries = new Map<string, T | T[]>();

	add(key: string, entry: T): void {
		const present = this.entries.get(key);
		if (Array.isArray(present)) present.push(entry);
		else this.entries.set(key, present ? [present, entry] : entry);
	}

	keys(): Iterable<string> {
		return this.entries.keys();
	}

	get(key: string): readonly T[] {
		const present = this.entries.get(key) ?? [];
		return Array.isArray(present) ? present : [present];
	}
}

/**
 * Finds what concerns an indicator among listed values, in time that does not grow with the list.
 * It serves a search's answer, a whole export and the false-positive list alike.
 */
export class IocIndex<T extends object> {
	private readonly byValue = new MultiMap<T>();
	private readonly portsByAddress = new MultiMap<T>();
	/** The URLs that stand for their host, under the host and under the host with its port. */
	private readonly urlsForHost = new MultiMap<T>();
	private readonly byHost = new MultiMap<T>();
	private readonly byParent = new MultiMap<T>();

	/** How many entries were added. */
	size = 0;

	constructor(private readonly valueOf: (entry: T) => string) {}

	/** Every listed value. A URL stands without its web scheme and its last slash: `//bad.example/a`. */
	keys(): Iterable<string> {
		return this.byValue.keys();
	}

	async addAll(entries: T[]): Promise<this> {
		await forEachInTurns(entries, (entry) => this.add(entry));
		return this;
	}

	private add(entry: T): void {
		this.size++;
		const value = this.valueOf(entry).trim();
		const indicator = classify(value);
		this.byValue.add(indicator ? keyOf(indicator) : value, entry);
		const host = indicator ? indicator.host : hostOf(value);
		// One bad mailbox says nothing about its provider.
		if (!host || indicator?.type === 'email') return;
		if (indicator?.type === 'ip:port') this.portsByAddress.add(host, entry);
		if (indicator?.type === 'url' && (isAddress(host) || isWholeSite(indicator))) {
			this.urlsForHost.add(host, entry);
			if (indicator.port) this.urlsForHost.add(withPort(host, indicator.port), entry);
		}
		this.byHost.add(host, entry);
		if (isAddress(host)) return;
		// Not under the top-level domain, which cannot be looked up.
		for (const parent of parentsOf(host).slice(0, -1)) this.byParent.add(parent, entry);
	}

	/** Entries with exactly this listed value, and not a twin of it. */
	withValue(indicator: Indicator): T[] {
		const page = ({ value }: Indicator): string => value.split('#', 1)[0];
		return this.byValue
			.get(keyOf(indicator))
			.filter((entry) => page(subjectOf(this.valueOf(entry))) === page(indicator));
	}

	/** Entries for the indicator itself. A bare address is itself on any port. */
	itself(indicator: Indicator): T[] {
		const key = keyOf(indicator);
		return [
			...this.byValue.get(key),
			...(indicator.type === 'ip' ? this.portsByAddress.get(key) : []),
		];
	}

	/**
	 * Entries that can make the indicator listed. For a URL, these are also the wider URLs, its domain,
	 * and its address and port. For a host, they are also the URLs that stand for it.
	 */
	covering(indicator: Indicator): T[] {
		const { type, value, host, port, schemeGuessed } = indicator;
		if (!host || type === 'email') return this.itself(indicator);
		if (type !== 'url') {
			const onAnyPort = type === 'ip:port' ? this.byValue.get(host) : [];
			return [...this.itself(indicator), ...onAnyPort, ...this.urlsForHost.get(value)];
		}
		const ports = port ? [port, ...(schemeGuessed && port === 80 ? [443] : [])] : [];
		const urls = widerUrls(value).map((url) => keyOf({ type, value: url }));
		const keys = new Set([...urls, host, ...ports.map((number) => withPort(host, number))]);
		return [...keys].flatMap((key) => this.byValue.get(key));
	}

	/** Entries that list a domain above this host. */
	above(host: string): T[] {
		return isAddress(host) ? [] : parentDomainsOf(host).flatMap((name) => this.byValue.get(name));
	}

	onHost(host: string): readonly T[] {
		return this.byHost.get(host);
	}

	/** Entries on the same host, on a subdomain of it, or on the name without `www.`. */
	near(host: string): T[] {
		const site = siteOf(host);
		return this.onHost(host).concat(
			this.byParent.get(host),
			site === host ? [] : this.onHost(site),
		);
	}
}
