// eslint-disable-next-line @n8n/community-nodes/no-restricted-imports -- it is a dependency
import ipaddr from 'ipaddr.js';

const OCTET = '(?:25[0-5]|2[0-4]\\d|1\\d\\d|[1-9]?\\d)';
const IPV4 = new RegExp(`^(?:${OCTET}\\.){3}${OCTET}$`);

/** The canonical form of an IPv4 or IPv6 address. IPv4 written as IPv6, as in many logs, is IPv4. */
export function canonicalAddress(text: string): string | undefined {
	if (IPV4.test(text)) return text;
	const address = /^([\da-f:.]{2,45})(?:%[\w.-]+)?$/i.exec(text)?.[1];
	// `URL` is the stricter reader: it takes no octal or short form in the IPv4 part.
	const url = address?.includes(':') ? URL.parse(`http://[${address}]`) : null;
	return url ? ipaddr.process(url.hostname.slice(1, -1)).toString() : undefined;
}

/** Tells a canonical address from a canonical name. */
export function isAddress(host: string): boolean {
	return host.includes(':') || IPV4.test(host);
}

export function withPort(address: string, port: number): string {
	return address.includes(':') ? `[${address}]:${port}` : `${address}:${port}`;
}

/** A range of addresses. IPv4 lies where IPv6 maps it, so one comparison serves both. */
export interface Range {
	hostBits: bigint;
	network: bigint;
}

export function addressNumber(address: string): bigint {
	const parsed = ipaddr.parse(address);
	const { parts } = parsed instanceof ipaddr.IPv4 ? parsed.toIPv4MappedAddress() : parsed;
	return parts.reduce((number, part) => (number << 16n) | BigInt(part), 0n);
}

/** Reads one address, or a range in CIDR notation. */
export function parseRange(text: string): Range | undefined {
	const [, base = '', prefix] = /^([^/]+)(?:\/(\d{1,3}))?$/.exec(text) ?? [];
	const address = canonicalAddress(base);
	const width = base.includes(':') ? 128 : 32;
	const hostBits = BigInt(width - Number(prefix ?? width));
	if (!address || hostBits < 0n) return undefined;
	return { hostBits, network: addressNumber(address) >> hostBits };
}
