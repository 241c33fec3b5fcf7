import {
	ADDRESS_NOTATIONS,
	COLOUR_CODES,
	DNS_LABELS,
	DOTTED_PORTS,
	JAVA_ADDRESSES,
} from '../parse/hostNotations';
import { INVISIBLE, REPAIRS, SPELLED_DOTS, withoutBrackets } from '../parse/refang';
import { substitute, type Substitution } from '../parse/substitution';
import { CJK_HOSTS, HAS_CJK } from './cjkHosts';
import { withoutBackslashes, withoutMarkup, withoutReferences } from './escapes';
import { mime } from './pastedMail';
import { DEFANGED_DOT } from './patterns';

/**
 * A way to write an indicator. Hunt's line filter compares words, which are runs of letters and
 * digits, and learns from this table where they may mislead it.
 */
interface Notation {
	/** What a text has wherever this changes its words. Most leave every word as it is, and have none. */
	sign?: RegExp;
	/** Where to try it, if not only where its sign stands. */
	hint?: RegExp;
	undo: Substitution[] | ((text: string, inJson: boolean) => string);
}

const ENCODED_WORDS =
	/=\?[\w*-]{1,40}\?[bq]\?[^\s?]*\?=(?:\s*=\?[\w*-]{1,40}\?[bq]\?[^\s?]*\?=)*/gi;

const fromHex = (digits: string): string => Buffer.from(digits, 'hex').toString();

/** Without the line breaks of CEF or of a quoted message. A Windows path keeps its backslashes. */
const withoutEscapedBreaks = (line: string): string =>
	line.replace(/(\\\\|\b[A-Z]:\\\S*)|\\[nr]|\\t(?=\d)/g, (_, kept?: string) => kept ?? ' ');

/** The family, the port and the address of a socket. */
const fromSocketAddress = (_: string, port: string, address: string): string =>
	`${Buffer.from(address, 'hex').join('.')}:${parseInt(port, 16)}`;

const CONTROL_CODES: Substitution[] = [COLOUR_CODES, [/#01[125]/g, ' ']];
const CEF_BREAKS: Substitution = [/\b(?:CEF|LEEF):\d.*/g, withoutEscapedBreaks, /\\[nrt]/];

/** These may stand between the fields of a record, so it is taken apart without them. */
export const BETWEEN_FIELDS: Substitution[] = [...CONTROL_CODES, CEF_BREAKS];

/** In the order in which they are undone. */
export const NOTATIONS = {
	// As in the subject of a pasted mail, or in a mail server's log.
	"a mail's encoded words": {
		sign: /=\?[\w*-]+\?/,
		undo: [[ENCODED_WORDS, (words) => mime().decodeWords(words)]],
	},
	'colour codes and the escapes of rsyslog': {
		// eslint-disable-next-line no-control-regex
		sign: /\x1b|\\(?:u001b|x1b|033|e)\[|#0[13]|\^\[/i,
		undo: CONTROL_CODES,
	},
	// nginx, Zeek and systemd. Letters and digits are never escaped, so `C:\x64` is a path.
	'escaped bytes': {
		sign: /\\x[\da-f]{2}/i,
		undo: [
			[
				/(?:\\x(?:[0-28-9a-f][\da-f]|3[a-f]|5[b-f]|7[b-f]))+/gi,
				(run) => fromHex(run.replace(/\\x/gi, '')),
			],
		],
	},
	'line breaks in a message': {
		hint: /\\[nrt]/,
		undo: [CEF_BREAKS, [/\b(?:msg|message)="[^"\n]*/g, withoutEscapedBreaks]],
	},
	'escaped separators': { hint: /\\/, undo: [[/\\{1,3}([=|/])/g, '$1']] },
	"JSON's escapes": { sign: /\\(?:u[\da-f]{4}|\.)/i, hint: /\\/, undo: withoutBackslashes },
	HTML: {
		sign: /<wbr|=(?<=(?:href|src|action)\s{0,9}=)\s{0,9}\\*["'](?<=<[a-z][^]{0,9000})/i,
		hint: /<|xmlns/,
		undo: withoutMarkup,
	},
	'character references': { sign: /&(?:#|\w{1,32};)/, undo: withoutReferences },
	'invisible characters': { sign: new RegExp(INVISIBLE.source), undo: [[INVISIBLE, '']] },
	'signs in brackets': {
		sign: /[[({] ?(?:[.:@/]|[ad]o?t ?[\])}])/i,
		undo: (text) =>
			withoutBrackets(text, DEFANGED_DOT).replaceAll(`[${DEFANGED_DOT}]`, DEFANGED_DOT),
	},
	'mangled schemes and dots': { undo: REPAIRS },
	'spelled-out dots': { sign: /dot (?<= dot )/i, undo: SPELLED_DOTS },
	'hosts in CJK prose': { sign: HAS_CJK, undo: CJK_HOSTS },
	'DNS labels': { sign: /\(0\)/, undo: [DNS_LABELS] },
	'addresses of logs': { undo: [...ADDRESS_NOTATIONS, JAVA_ADDRESSES, ...DOTTED_PORTS] },
	// A reverse lookup is about the address. As a name, a private one would be sent.
	'reverse lookups': {
		sign: /-addr/i,
		undo: [[/\b(\d{1,3})\.(\d{1,3})\.(\d{1,3})\.(\d{1,3})\.in-addr\.arpa\b/gi, '$4.$3.$2.$1']],
	},
	// Only text with a dot in it is taken so, which one MD5 in ten million is.
	"auditd's arguments in hexadecimal": {
		sign: /2e[2-7][\da-f][2-7][\da-f](?<=[2-7][\da-f].{6})/i,
		undo: [
			[
				/\b(?:[2-7][\da-f]|0[09a]){7,}\b/gi,
				(digits) => (/^(?:..)+2e/i.test(digits) ? fromHex(digits).replaceAll('\0', ' ') : digits),
			],
		],
	},
	"auditd's socket addresses": {
		sign: /0200[\dA-F]{12}/,
		undo: [
			[
				/\b0200([\dA-F]{4})([\dA-F]{8})(?:0{16}|(?<=saddr=\w{16})[\dA-F]{0,16})\b/g,
				fromSocketAddress,
			],
		],
	},
	// -EncodedCommand, in any of its short forms.
	"PowerShell's encoded commands": {
		sign: /[-/]e[a-z]{0,13} {1,9}["']?[\w+/]{7}A/i,
		undo: [
			[
				/ [-/]e[a-z]{0,13} {1,9}["']?((?:[\w+/]{7}A){4}[\w+/]*)/gi,
				(_, base64) => ` ${Buffer.from(base64, 'base64').toString('utf16le')} `,
			],
		],
	},
	// They look like addresses.
	'identifiers of mails': {
		hint: /</,
		undo: [
			[
				/\b(?:message-id|in-reply-to|references|content-id)[:=](?:\s{0,20}<[^\s<>@:]{1,250}@[^\s<>]{1,250}>){1,200}/gi,
				' ',
			],
		],
	},
} satisfies Record<string, Notation>;

const NUMBER = String.raw`(?:0x[\da-f]*|\d+)`;
const NAME_END = String.raw`(?![\w-]|\.\w)`;
const PLAIN_IPV4 = String.raw`(?:(?:0|[1-9]\d{0,2})\.){3}(?:0|[1-9]\d{0,2})${NAME_END}`;

/** The signs of the notations that are undone only as a link or an address is parsed. */
export const PARSED_NOTATIONS = {
	'international names': /[^\0-\x7f](?:[\w-]{0,63}\.|(?<=[。．｡]|(?:\.|\/\/)[\w:@-]{0,253}.))/,
	'addresses as one number, in octal or in hexadecimal': new RegExp(
		String.raw`[:/\\@] ?(?=\d)(?<=[/\\]{2} ?|:/|https?:\\?|@)(?!${PLAIN_IPV4})${NUMBER}(?:\.${NUMBER}){0,3}${NAME_END}`,
	),
	'IPv4 in the groups of IPv6': /:ffff:(?!\d+\.)/,
	'escaped letters, digits and line breaks': /%(?:3\d|[46][1-9a-f]|[57][\da]|0[9ad])/,
	'paths that step back': /[/\\]\.\./,
	'links and JSON in base64': /aHR0c|eyJ/,
} satisfies Record<string, RegExp>;

/** The words that mark a rewritten link whose target is encoded in some other way than by `%`. */
export const ENCODING_GATEWAYS = [
	...['urldefense', 'protection.sophos.com', 'bing.com /ck/a', 'protect.checkpoint.com'],
	...['url.avanan.click', 'url-protection.com', 'translate.goog'],
	// These name their target without a scheme, so that a number in its place is an address.
	...['google /amp/', 'cdn.ampproject.org', 'pstmrk.it'],
];

const IN_ORDER: Notation[] = Object.values(NOTATIONS);

/** A chunk of text with its indicators written plainly, but for `DEFANGED_DOT`. */
export function normalized(chunk: string, inJson = false): string {
	let text = chunk;
	for (const { sign, hint = sign, undo } of IN_ORDER) {
		if (hint && !hint.test(text)) continue;
		text = typeof undo === 'function' ? undo(text, inJson) : substitute(text, undo);
	}
	return text;
}
