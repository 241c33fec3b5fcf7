/** Stands for a defanged dot while scanning: whoever defanged a name meant it as one. */
export const MEANT_DOT = '\uE000';

// Time stays linear because each pattern can start only where a run of its characters starts, or
// has a bounded length. Letters stop short of CJK, where no space sets a name apart from the prose.
const LABEL = '\\w\\-\\u00C0-\\u00D6\\u00D8-\\u00F6\\u00F8-\\u06FF\\u1E00-\\u1FFF';
const DOT = `.${MEANT_DOT}`;
const PORT = '(?::\\d{1,5}(?![\\da-z]|\\.\\d))?';
const DOTTED_QUAD = '\\d{1,3}(?:\\.\\d{1,3}){3}';

const SCHEME = '(?:https?|ftps?|wss?|tcp|udp)://';
const NAME = `[${LABEL}]+[${DOT}][${LABEL}][${LABEL}${DOT}]*`;
const EMAIL = `(?<![${LABEL}+%][${DOT}']?)[\\w+-][\\w+%'${DOT}-]{0,63}@${NAME}`;
const HASH = '(?<![a-z\\d])[\\da-f]{32,96}(?![a-z\\d])';
const IPV4 = `(?<![a-z\\d]|\\d\\.)${DOTTED_QUAD}(?![a-z\\d]|\\.\\d)${PORT}`;
const BRACKETED_IPV6 = `\\[[\\da-f]{0,4}:[\\da-f:.]{1,40}\\]${PORT}`;
/** Needs `::` or eight groups, which leaves out times and MAC addresses. */
const IPV6 =
	'(?<![\\w.]|\\b[\\da-f]{1,4}:|::)(?=[\\da-f:]{0,37}::|(?:[\\da-f]{1,4}:){7})' +
	`(?:[\\da-f]{0,4}:){2,7}(?:${DOTTED_QUAD}|[\\da-f]{1,4}|(?<=::))(?!\\w|:[\\da-f]|\\.\\d)`;

/** Groups: the scheme that opens a URL, an IPv6 address, a name or IPv4 address. Others are whole. */
export const CANDIDATE = new RegExp(
	`(${SCHEME})|${EMAIL}|${BRACKETED_IPV6}|(${IPV6})|(?<![${LABEL}])(${NAME}${PORT})|${HASH}`,
	'gi',
);

export const HASH_OR_IPV4 = new RegExp(`${HASH}|${IPV4}`, 'gi');

/** Space, quotes, markup, CJK punctuation, a separator before the next URL, or Markdown's `](`. */
const URL_END = `[\\s<>"\`\\\\‘’“”«»、。（），]|[,;|]${SCHEME}|\\]\\(|$`;
export const END_OF_URL = new RegExp(URL_END, 'gi');
export const END_OF_QUOTED_URL = new RegExp(`'|${URL_END}`, 'gi');
