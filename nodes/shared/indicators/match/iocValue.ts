import { canonicalAddress } from '../parse/address';
import { classify, type Indicator, type IndicatorType } from '../parse/classify';

/** abuse.ch's IOC types, and what a value of each must be. */
export const IOC_TYPES = new Map<string, IndicatorType>([
	['ip:port', 'ip:port'],
	['domain', 'domain'],
	['url', 'url'],
	['md5_hash', 'md5'],
	['sha1_hash', 'sha1'],
	['sha256_hash', 'sha256'],
	['sha3_384_hash', 'sha3_384'],
	['envelope_from', 'email'],
	['body_from', 'email'],
]);

/** The indicator that a listed value is, or why it is none. */
export function parseIocValue(
	value: string,
	iocType: string | null,
): Indicator | { reason: string } {
	const type = IOC_TYPES.get(iocType ?? '');
	// The reason ends up in reports, so it quotes only a type that is a plain word.
	if (!type)
		return {
			reason: `The IOC type ${/^[\w:]+$/.test(`${iocType}`) ? `${iocType} ` : ''}has no mapping`,
		};
	// Some readers of a list take a control character for a line break.
	const indicator = /\p{Cc}/u.test(value.trim()) ? undefined : classify(value.trim());
	if (indicator?.type === type && !indicator.schemeGuessed) return indicator;
	return { reason: `The value is not a well-formed ${iocType}` };
}

/** The host of a listed value, also of a malformed one such as `!z!.bad.example`. */
export function hostOf(value: string): string | undefined {
	const indicator = classify(value.trim());
	if (indicator) return indicator.host;
	const [authority] = value
		.trim()
		.replace(/^\w+:\/\//, '')
		.split(/[/?#]/, 1);
	const host = authority.slice(authority.lastIndexOf('@') + 1).replace(/:\d*$/, '');
	// Anything else with a colon would pass for an IPv6 address further on.
	return canonicalAddress(host) ?? (/^[^:]+$/.test(host) ? host.toLowerCase() : undefined);
}

/** What a record lists. Of a malformed value, only the host is known. */
export function subjectOf(value: string): Indicator {
	return classify(value.trim()) ?? { type: 'url', value, host: hostOf(value) };
}

/** What to block for an `ip:port` or a domain. A URL is never widened to its host. */
export function hostToBlock(value: string, type: string | null): string | null {
	return type === 'ip:port' || type === 'domain' ? (hostOf(value) ?? null) : null;
}
