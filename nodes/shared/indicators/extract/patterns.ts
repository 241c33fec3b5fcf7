/** The part of a pattern that matches any of the words, which have spaces between them. */
export const anyWord = (words: string): string => `(?:${words.trim().split(/\s+/).join('|')})`;

/** Stands for a defanged dot while scanning, since a defanged name is certain to be a domain. */
export const DEFANGED_DOT = '\uE000';

// Time stays linear because each pattern can start only where a run of its characters starts, or
// has a bounded length. Letters stop short of CJK, where no space sets a name apart from the prose.
const LABEL = '\\w\\-\\u00C0-\\u00D6\\u00D8-\\u00F6\\u00F8-\\u06FF\\u1E00-\\u1FFF';
const DOT = `.${DEFANGED_DOT}`;
const PORT = '(?::\\d{1,5}(?![\\da-z]|\\.\\d))?';
const DOTTED_QUAD = '\\d{1,3}(?:\\.\\d{1,3}){3}';

const NAME = `[${LABEL}]+[${DOT}][${LABEL}][${LABEL}${DOT}]*`;
const EMAIL = `(?<![${LABEL}+%][${DOT}']?)[\\w+-][\\w+%'${DOT}-]{0,63}@${NAME}`;
const HASH = '(?<![a-z\\d])[\\da-f]{32,96}(?![a-z\\d])';
const IPV4 = `(?<![a-z\\d]|\\d\\.)${DOTTED_QUAD}(?![a-z\\d]|\\.\\d)${PORT}`;
const BRACKETED_IPV6 = `\\[[\\da-f]{0,4}:[\\da-f:.]{1,40}\\]${PORT}`;
/** Needs `::` or eight groups, which leaves out times and MAC addresses. */
const IPV6 =
	'(?<![\\w.]|\\b[\\da-f]{1,4}:|::)(?=[\\da-f:]{0,37}::|(?:[\\da-f]{1,4}:){7})' +
	`(?:[\\da-f]{0,4}:){2,7}(?:${DOTTED_QUAD}|[\\da-f]{1,4}|(?<=::))(?!\\w|:[\\da-f]|\\.\\d)`;

const ENCODED_URL = 'https?%3a%2f%2f[\\w%.~-]+';
/** A name may also start right after the port of another: `192.0.2.1:80-192.0.2.2:443`. */
const NAME_START = `(?:(?<![${LABEL}])|(?<=:\\d{1,5}-))`;

/** Saves trying every pattern at each letter of a plain word, which is most of any text. */
const NO_PLAIN_WORD = '(?![a-z\\d]{0,24}[\\s",=(){}<>])';
/** Only an encoded URL can start in the middle of a word. */
const NOT_INSIDE_WORD = '(?!(?<=[a-z\\d])[a-gi-z\\d])';

/**
 * The groups are slashes, an encoded URL, IPv6 and a name; naming them would slow each match.
 * A match without any group is an e-mail address, a bracketed address or a hash.
 */
const KINDS = [
	'(://)',
	`(${ENCODED_URL})`,
	EMAIL,
	BRACKETED_IPV6,
	`(${IPV6})`,
	`${NAME_START}(${NAME}${PORT})`,
	HASH,
];

/** Every indicator has one of these signs, in whatever notation, or a long run of digits. */
export const MAY_HOLD_INDICATOR = /[.%&([\\。．｡]|:[^\s"]|=\?|[\da-f]{14}|[\w+/]{32}|dot/i;

export const CANDIDATE = new RegExp(
	`${NOT_INSIDE_WORD}${NO_PLAIN_WORD}(?:${KINDS.join('|')})`,
	'gi',
);

export const HASH_OR_IPV4 = new RegExp(`${HASH}|${IPV4}`, 'gi');

/** The schemes whose URLs are indicators. Of any other URL, only the host is. */
const SCHEMES = 'https?|[st]?ftp|ftps|wss?|tcp|udp|ldaps?|rmi|smb';

/** Matches before `://`. A web link may be glued to the word before it. */
export const SCHEME_BEFORE = new RegExp(`(?<=(?<![a-z])(${SCHEMES})|(https?))`, 'iy');

/** Matches after `://`, and leaves out a name and a password. */
export const AUTHORITY = new RegExp(
	`(?:[^\\s/@"'<>]{1,200}@)?(\\[[\\da-f:.]{2,45}\\]${PORT}|[${LABEL}${DOT}]{0,253}${PORT})`,
	'iy',
);

/** What stands after a separator in a log line, behind its key if it has one. */
export const NEXT_CELL = new RegExp(
	`(?:\\w{1,20}=)?(?:(?<scheme>(?:${SCHEMES})://)|(?<cell>[${LABEL}${DOT}:@]{1,300}))`,
	'iy',
);
