import { familyLabel, type Group, type ListEntry } from '../entry';
import type { Reason } from '../omissions';
import type { Format } from './format';
import { isWebUrl, textItem } from './textLists';

/** Above the ranges that are given to rule sets, and below the highest sid. */
const FIRST_SID = 1_000_000_000;
const SLOTS = 1_000_000_000;
/** A value's slot has a sid for each of its rules. */
const SIDS_PER_SLOT = 3;
/** Suricata reads about 8,000 bytes of a rule. */
const LONGEST_PATTERN = 5000;
/** A content only finds the candidates for a pattern, so a part of a long text is enough. */
const LONGEST_CONTENT = 200;

/** A rule without its message and its number. */
interface RuleBody {
	what: string;
	protocol: string;
	destination: string;
	options: string;
}

const hexOf = (sign: string): string => sign.charCodeAt(0).toString(16).toUpperCase();

/** The text is a part of a canonical name or URL, which is printable ASCII. */
function content(text: string): string {
	const escaped = text.slice(0, LONGEST_CONTENT).replace(/[";\\|]/g, (sign) => `|${hexOf(sign)}|`);
	return `content:"${escaped}";`;
}

/** For a pattern. The signs that would end the rule's option are written in hexadecimal. */
function literal(text: string): string {
	return text
		.replace(/[";\\]/g, (sign) => `\\x${hexOf(sign)}`)
		.replace(/[$()*+./?[\]^{|}]/g, '\\$&');
}

/** A Host header may have capitals, a last dot and a port, which `http.host` does not always take off. */
function hostHeader(name: string, start: string): string {
	return `http.host.raw; ${content(name)} nocase; pcre:"/${start}${literal(name)}\\.?(?::\\d*)?$/i"; `;
}

/** A rule that passes an allowed name would hide it from all other rules too, so these skip it. */
function domainMatches(name: string, exceptions: string[]): RuleBody[] {
	const endings = [`".${name}"`, ...exceptions.map((allowed) => `!".${allowed}"`)];
	const byEnding = `dotprefix; ${endings.map((ending) => `content:${ending}; nocase; endswith; `).join('')}`;
	const skipped = exceptions.map((allowed) => `(?!(?:.*\\.)?${literal(allowed)}\\.?(?::|$))`);
	const byHeader = hostHeader(name, `^${skipped.join('')}(?:.*\\.)?`);
	const destination = 'any any';
	return [
		{ what: 'DNS query', protocol: 'dns', destination, options: `dns.query; ${byEnding}` },
		{ what: 'TLS server name', protocol: 'tls', destination, options: `tls.sni; ${byEnding}` },
		{ what: 'HTTP host', protocol: 'http', destination, options: byHeader },
	];
}

/**
 * What a sensor sees of a URL: the port, the host and the request's target. An HTTPS URL shows only
 * where traffic is decrypted, or when it is fetched without TLS.
 */
function requestKey({ indicator: { value, port } }: ListEntry): string {
	const [, host, target] = /^\w+:\/\/(?:[^/]*@)?(\[.*?\]|[^:/]+)[^/]*([^#]*)/.exec(value) ?? [];
	return `${port === 443 ? '[80,443]' : port} ${host} ${target}`;
}

/** Signs that some clients escape and others send as they are. */
const EITHER_WAY = /(%(?:22|27|3C|3E|5E|60|7B|7C|7D)|['^`{|}])/i;

function targetPattern(target: string): string {
	const either = (part: string): string => {
		const code = part.length === 1 ? hexOf(part) : part.slice(1);
		return `(?:\\x${code}|%(?i:${code}))`;
	};
	// The signs stand at the odd places.
	return target
		.split(EITHER_WAY)
		.map((part, at) => (at % 2 ? either(part) : literal(part)))
		.join('');
}

/** Plain `http.uri` is normalised, and would miss a path that holds an escape. */
function urlMatches(key: string): RuleBody[] {
	const [ports, host, target] = key.split(' ');
	const [start, pattern] = [content(target.split(EITHER_WAY, 1)[0]), targetPattern(target)];
	const port = { '80': '(?::80)?', '[80,443]': '(?::80|:443)?' }[ports] ?? `:${ports}`;
	const site = `(?i:https?:\\/\\/${literal(host)}\\.?${port})`;
	const request = 'flow:established,to_server;';
	return [
		{
			what: 'URL',
			protocol: 'http',
			destination: `any ${ports}`,
			options: `${request} ${hostHeader(host, '^')}http.uri.raw; ${start} startswith; pcre:"/^${pattern}$/"; `,
		},
		// A proxy has a port of its own, and is asked for the whole URL.
		{
			what: 'URL through a proxy',
			protocol: 'http',
			destination: 'any any',
			options: `${request} http.uri.raw; ${content(`://${host}`)} nocase; pcre:"/^${site}${pattern}$/"; `,
		},
	];
}

function matchesOf({ key, entries: [{ indicator }] }: Group, exceptions: string[]): RuleBody[] {
	const { type, host, port } = indicator;
	if (type === 'domain') return domainMatches(key, exceptions);
	if (type === 'url') return urlMatches(key);
	// Without `flow` it alerts once for each connection, even if the server never answers.
	return [{ what: 'server', protocol: 'ip', destination: `${host} ${port}`, options: '' }];
}

/** FNV-1a. */
function hashOf(text: string): number {
	let hash = 0x811c9dc5;
	for (let at = 0; at < text.length; at++) hash = Math.imul(hash ^ text.charCodeAt(at), 0x01000193);
	return hash >>> 0;
}

/**
 * Users suppress and tune rules by their sids, so those follow from the value and stay from list to
 * list. Where two values meet in one slot, the later takes the next.
 */
function firstSidFor(key: string, takenSlots: Set<number>): number {
	let slot = hashOf(key) % SLOTS;
	while (takenSlots.has(slot)) slot++;
	takenSlots.add(slot);
	return FIRST_SID + slot * SIDS_PER_SLOT;
}

function rulesOf(group: Group, exceptions: string[], takenSlots: Set<number>): string {
	const { publisher, record } = group.entries[0];
	const subject = `${publisher.name}: ${familyLabel(group).replace(/[";\\]/g, '\\$&')}`;
	const about = `reference:url,${record.link.replace('https://', '')}; classtype:trojan-activity;`;
	const sid = firstSidFor(group.key, takenSlots);
	return matchesOf(group, exceptions)
		.map(
			({ what, protocol, destination, options }, at) =>
				`alert ${protocol} $HOME_NET any -> ${destination} (msg:"${subject} ${what}"; ${options}${about} sid:${sid + at}; rev:1;)`,
		)
		.join('\n');
}

function objection(entry: ListEntry): Reason | undefined {
	if (entry.indicator.type !== 'url') return undefined;
	if (!isWebUrl(entry)) return 'unsupported_value';
	return targetPattern(entry.indicator.value).length > LONGEST_PATTERN ? 'too_long' : undefined;
}

export const suricata: Format = {
	name: 'Suricata Rules',
	description: 'Alerts for domains, addresses with their ports, and URLs',
	types: ['ip:port', 'domain', 'url'],
	objection,
	keyOf: (entry) => (entry.indicator.type === 'url' ? requestKey(entry) : entry.value),
	write(list) {
		const takenSlots = new Set<number>();
		return textItem(list, (group, exceptions) => rulesOf(group, exceptions, takenSlots));
	},
};
