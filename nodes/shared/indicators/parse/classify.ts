import { canonicalAddress, isAddress, withPort } from './address';
import { canonicalName, hasKnownEnding, resolvableName } from './domain';
import { defang } from './refang';

export type HashType = 'md5' | 'sha1' | 'sha256' | 'sha3_384';
export type IndicatorType = 'ip' | 'ip:port' | 'domain' | 'url' | 'email' | HashType;

export interface Indicator {
	type: IndicatorType;
	/** Canonical. */
	value: string;
	/** The address or name in it. A hash has none. */
	host?: string;
	port?: number;
	/** A URL written without its scheme. `value` says http, but https is meant as well. */
	schemeGuessed?: boolean;
}

type NameReader = (text: string) => string | undefined;

const HASH_TYPES: Partial<Record<number, HashType>> = {
	32: 'md5',
	40: 'sha1',
	64: 'sha256',
	96: 'sha3_384',
};
const EMPTY_FILE_HASHES = new Set([
	'd41d8cd98f00b204e9800998ecf8427e',
	'da39a3ee5e6b4b0d3255bfef95601890afd80709',
	'e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855',
	'0c63a75b845e4f7d01107d852e4c2485c51a50aaaa94fc61995e71bbee983a2ac3713831264adb47fb6bd1e058d5f004',
]);
const DEFAULT_PORTS: Partial<Record<string, number>> = {
	'http:': 80,
	'https:': 443,
	'ftp:': 21,
	'ws:': 80,
	'wss:': 443,
};

export function hashTypeOf(text: string): HashType | undefined {
	const type = HASH_TYPES[text.length];
	return type && /^[\da-f]+$/i.test(text) ? type : undefined;
}

/** What tools write when they could not hash a file. */
export function isZeroHash(hash: string): boolean {
	return hash.length in HASH_TYPES && /^0+$/.test(hash);
}

/** All zeros, or the hash of the empty file. Blocking one would hit files that are no threat. */
export function isPlaceholderHash(hash: string): boolean {
	return isZeroHash(hash) || EMPTY_FILE_HASHES.has(hash.toLowerCase());
}

function asHash(text: string): Indicator | undefined {
	const type = hashTypeOf(text);
	return type && { type, value: text.toLowerCase() };
}

function asUrl(text: string, readName: NameReader): Indicator | undefined {
	// The bound on the authority keeps punycode, which is quadratic, away from long runs.
	if (!/^[a-z]+:\/\/[^/\\?#]{1,1024}(?:[/\\?#]|$)/i.test(text) || /\s/.test(text)) return undefined;
	const url = URL.parse(text);
	if (!url) return undefined;
	const address = canonicalAddress(url.hostname.replace(/^\[|\]$/g, ''));
	const host = address ?? readName(url.hostname);
	if (!host) return undefined;
	if (host !== url.hostname && !host.includes(':')) url.hostname = host;
	return {
		type: 'url',
		value: url.href,
		host,
		port: url.port ? +url.port : DEFAULT_PORTS[url.protocol],
	};
}

function asEmail(text: string, readName: NameReader): Indicator | undefined {
	const [, mailbox, name = ''] = /^([\w!#$%&'*+=?^~.-]{1,64})@(.+\..+)$/.exec(text) ?? [];
	const host = readName(name);
	return host ? { type: 'email', value: `${mailbox.toLowerCase()}@${host}`, host } : undefined;
}

/** An address or a domain, with or without a port. A domain's port is dropped, as no IOC has one. */
function asHost(text: string, readName: NameReader): Indicator | undefined {
	const bare = canonicalAddress(text);
	if (bare) return { type: 'ip', value: bare, host: bare };
	const [, bracketed, plain, digits] = /^(?:\[([^\]]+)\]|([^:]+))(?::(\d{1,5}))?$/.exec(text) ?? [];
	const port = digits === undefined ? undefined : +digits;
	if (port !== undefined && (port < 1 || port > 65535)) return undefined;
	const address = canonicalAddress(bracketed ?? plain ?? '');
	if (address && port)
		return { type: 'ip:port', value: withPort(address, port), host: address, port };
	if (address) return { type: 'ip', value: address, host: address };
	const name = readName(plain ?? '');
	return name?.includes('.') || name === 'localhost'
		? { type: 'domain', value: name, host: name }
		: undefined;
}

/** `bad.example/login`. An address before a bare number is a range or a port, not a path. */
function asUrlWithoutScheme(text: string, readName: NameReader): Indicator | undefined {
	const [, authority = '', path] = /^([^/?#]+)([/?].*)$/.exec(text) ?? [];
	const host = asHost(authority, readName);
	if (!host || (host.type !== 'domain' && /^\/\d+$/.test(path))) return undefined;
	const url = asUrl(`http://${text}`, readName);
	return url && { ...url, schemeGuessed: true };
}

function classifyWith(text: string, readName: NameReader): Indicator | undefined {
	return (
		asHash(text) ??
		asUrl(text, readName) ??
		asHost(text, readName) ??
		asUrlWithoutScheme(text, readName) ??
		asEmail(text, readName)
	);
}

/** The type and canonical form of plain text that is exactly one indicator. */
export function classify(text: string): Indicator | undefined {
	return classifyWith(text, canonicalName);
}

/** As `classify`, for what was seen in traffic, where a host may be `-a.bad.example`. */
export function classifyObserved(text: string): Indicator | undefined {
	return (
		classify(text) ??
		(/(?:^|[./@])-|-\./.test(text) ? classifyWith(text, resolvableName) : undefined)
	);
}

/** Whether it may be a file name or a sentence: it has no scheme, and no known top-level domain. */
export function hasDoubtfulEnding({ type, host = '', schemeGuessed }: Indicator): boolean {
	const needsKnownEnding = type === 'domain' || type === 'email' || schemeGuessed === true;
	return needsKnownEnding && !isAddress(host) && !hasKnownEnding(host);
}

/** The keys that every output about an indicator opens with. */
export function describeIndicator({ type, value }: Indicator): {
	indicator: string;
	defanged: string;
	type: IndicatorType;
} {
	return { indicator: value, defanged: defang(value), type };
}
