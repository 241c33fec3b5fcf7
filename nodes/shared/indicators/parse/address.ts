const OCTET = '(?:25[0-5]|2[0-4]\\d|1\\d\\d|[1-9]?\\d)';
const IPV4 = new RegExp(`^(?:${OCTET}\\.){3}${OCTET}$`);
const MAPPED_IPV4 = /^::ffff:([\da-f]{1,4}):([\da-f]{1,4})$/;

/** The canonical form of an IPv4 or IPv6 address. IPv4 written as IPv6, as in many logs, is IPv4. */
export function canonicalAddress(text: string): string | undefined {
	if (IPV4.test(text)) return text;
	const address = /^([\da-f:.]{2,45})(?:%[\w.-]+)?$/i.exec(text)?.[1];
	const compressed =
		address?.includes(':') && URL.parse(`http://[${address}]`)?.hostname.slice(1, -1);
	if (!compressed) return undefined;
	const groups = MAPPED_IPV4.exec(compressed)?.slice(1);
	if (!groups) return compressed;
	return groups.flatMap((group) => [parseInt(group, 16) >> 8, parseInt(group, 16) & 255]).join('.');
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

const IPV4_OFFSET = 0xffff_0000_0000n;

export function addressNumber(address: string): bigint {
	if (!address.includes(':')) {
		return IPV4_OFFSET + BigInt(address.split('.').reduce((sum, octet) => sum * 256 + +octet, 0));
	}
	const [head, tail = []] = address.split('::').map((half) => (half ? half.split(':') : []));
	const groups = [...head, ...Array<string>(8 - head.length - tail.length).fill('0'), ...tail];
	return BigInt(`0x${groups.map((group) => group.padStart(4, '0')).join('')}`);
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
