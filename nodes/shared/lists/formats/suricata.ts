import { familyLabel, type Group, type ListEntry } from '../entry';
import type { Reason } from '../omissions';
import type { Format } from './format';
import { isWebUrl, textItem } from './textLists';

/** Above the ranges that are given to rule sets, and below the highest sid. */
const FIRST_SID = 1_000_000_000;
/** A value's slot has a sid for each of its rules. */
const SLOTS = 1_000_000_000;
/** Suricata reads about 8,000 bytes of a rule. */
const LONGEST_CONTENT = 4000;

/** A rule without its message and its number. */
interface RuleBody {
	what: string;
	protocol: string;
	destination: string;
	options: string;
}

/** The text is a canonical name or URL, which is printable ASCII. */
function asContent(text: string): string {
	return text.replace(/[";\\|]/g, (sign) => `|${sign.charCodeAt(0).toString(16).toUpperCase()}|`);
}

const exactly = (text: string): string => `content:"${asContent(text)}"; bsize:${text.length};`;

/** `http.host` is in lower case already, and refuses `nocase`. */
const NAME_BUFFERS = [
	{ what: 'DNS query', protocol: 'dns', buffer: 'dns.query', modifiers: 'nocase; endswith;' },
	{ what: 'TLS server name', protocol: 'tls', buffer: 'tls.sni', modifiers: 'nocase; endswith;' },
	{ what: 'HTTP host', protocol: 'http', buffer: 'http.host', modifiers: 'endswith;' },
];

/** A rule that passes an allowed name would hide it from all other rules too, so this one skips it. */
function domainMatches(name: string, exceptions: string[]): RuleBody[] {
	const contents = [`".${name}"`, ...exceptions.map((allowed) => `!".${allowed}"`)];
	return NAME_BUFFERS.map(({ what, protocol, buffer, modifiers }) => ({
		what,
		protocol,
		destination: 'any any',
		options: `${buffer}; dotprefix; ${contents.map((content) => `content:${content}; ${modifiers} `).join('')}`,
	}));
}

/**
 * What a sensor sees of a URL: the port, the host and the request's target. An HTTPS URL shows only
 * where traffic is decrypted, or when it is fetched without TLS.
 */
function requestKey({ indicator: { value, port } }: ListEntry): string {
	const [, host, target] = /^\w+:\/\/(?:[^/]*@)?(\[.*?\]|[^:/]+)[^/]*([^#]*)/.exec(value) ?? [];
	return `${port === 443 ? '[80,443]' : port} ${host} ${target}`;
}

function urlMatch(key: string): RuleBody {
	const [ports, host, target] = key.split(' ');
	return {
		what: 'URL',
		protocol: 'http',
		destination: `any ${ports}`,
		// Plain `http.uri` is normalised, and would miss a path that holds an escape.
		options: `flow:established,to_server; http.host; ${exactly(host)} http.uri.raw; ${exactly(target)} `,
	};
}

function matchesOf({ key, entries: [{ indicator }] }: Group, exceptions: string[]): RuleBody[] {
	const { type, host, port } = indicator;
	if (type === 'domain') return domainMatches(key, exceptions);
	if (type === 'url') return [urlMatch(key)];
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
	return FIRST_SID + slot * NAME_BUFFERS.length;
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
	return asContent(entry.indicator.value).length > LONGEST_CONTENT ? 'too_long' : undefined;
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
