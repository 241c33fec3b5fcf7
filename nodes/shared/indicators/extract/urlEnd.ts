import { plausibleIndicator } from './candidate';
import { matchAt, matchesAt } from './matchAt';
import { NEXT_CELL } from './patterns';

/** Space, quotes, markup, CJK text and Markdown's `](` end a URL. The signs in the group may. */
const URL_BREAK =
	/[\s\p{Cc}<>"`\\‘’“”«»\u2E80-\uD7FF\uF900-\uFFFD]|\]\(|([,;'|^()[\]{}?=]|&&?)|$/gu;

/** The stretch of a rewritten link in which its gateway leaves separators unescaped. */
const GATEWAY_FIELDS = new RegExp(
	[
		String.raw`https://urldefense\.[a-z.]+/v3/__[^\s"<>]{1,4000}?__;`,
		String.raw`https://\w+\.safelinks\.[^\s"<>]{1,4000}?&data=[^\s"<>&]{0,999}&`,
		String.raw`https://[\w.-]+/v2/(?:\w+/)?___[^\s"<>]{1,4000}?___\.`,
	].join('|'),
	'iy',
);

/** It needs a path, since no host ends in punctuation. A bar opens Slack's link text. */
const LINK_IN_BRACKETS = /(?<=<)https?:\/\/[^\s"<>|/]+\/[^\s\p{Cc}"<>|\\]*(?=>)/iuy;
const LINK_IN_ATTRIBUTE =
	/(?<=\b(?:href|src|action)\s{0,9}=\s{0,9}")https?:\/\/[^\s"<>/]+\/[^\s\p{Cc}"<>\\]*(?=")/iuy;

const OPENING: Partial<Record<string, string>> = { ')': '(', ']': '[', '}': '{' };
const CONTEXT_LENGTH = 200;
const TAIL_LENGTH = 8;

const COMMANDS =
	'(?:ba|z|da)?sh|busybox|cat|cd|chmod|cmd|curl|echo|iex|iwr|nohup|perl|php|powershell|python[23]?|rm|sudo|tar|tee|tftp|wget|(?:start|invoke)-\\w+|bitsadmin|certutil|[cw]script|mshta|msiexec|regsvr32|rundll32|schtasks';
/** A known command, a program by its path, or a word with something like an argument after it. */
const COMMAND = new RegExp(
	`^(?:(?:${COMMANDS})(?![\\w=./-])|\\.?/(?:bin|tmp|usr)/|\\./|\\$\\w|[a-z]{2,8} [-+./\\d$])`,
	'i',
);
/** The words of cmd.exe are also words of a path, as in `/stop&start`, so they need an argument. */
const CHAINED_COMMAND = new RegExp(
	`^ ?(?:(?:${COMMANDS})(?:\\.exe)?(?![\\w=./-])|(?:call|copy|del|move|ping|start|timeout) \\S|\\.[/\\\\]|%\\w+%\\\\|[a-z]:\\\\)`,
	'i',
);
const PROGRAM = /\.(?:bat|bin|cmd|dll|elf|exe|hta|jar|js|msi|ps1|py|scr|sct|sh|vbs)$/i;
const KEY = /^[a-z][\w.-]{0,30}=/i;
/** `Payload URL: `, as in the logs of endpoint products. */
const LABEL = /^[A-Za-z][\w-]{1,20}(?: [\w-]{1,20}){0,3}:(?:\s|\[|$)/;

/** A sign inside what may be a URL, with what is known about its surroundings. */
interface Position {
	sign: string;
	/** The line up to the URL. */
	before: string;
	/** The last characters of the URL so far. */
	tail: string;
	/** The text after the sign. */
	after: string;
	inQuery: boolean;
	/** Whether the URL has a `=` of its own so far. */
	hasPairs: boolean;
}

function indicatorFollows({ after }: Position): boolean {
	const { scheme, cell = '' } = matchAt(NEXT_CELL, after, 0)?.groups ?? {};
	// Most cells are short words, which need not be parsed.
	return scheme !== undefined || (/[.:\uE000]|\w{32}/.test(cell) && !!plausibleIndicator(cell));
}

/** `a=1,url=http://bad.example/a,b=2`: the URL is a value, and the next key follows. */
function keyFollows({ sign, before, after, hasPairs }: Position): boolean {
	if (!before.endsWith('=') || !KEY.test(after) || /^jsessionid/i.test(after)) return false;
	return !hasPairs || /(\W)[\w.-]+=$/.exec(before)?.[1] === sign;
}

function isTableRow({ before, after, inQuery }: Position): boolean {
	if (/[="']$/.test(before)) return false;
	return (
		before.replace(/:\/\/\S*\s/g, '').includes('|') ||
		(!inQuery && /^.*\|/.test(after.replace(/\s\S*:\/\/.*/, '')))
	);
}

/** `a.exe&start a.exe`: outside a query, a shell's next command. */
function commandIsChained({ tail, after, inQuery }: Position): boolean {
	return !inQuery && (CHAINED_COMMAND.test(after) || (PROGRAM.test(tail) && !KEY.test(after)));
}

const opensIt = ({ sign, before }: Position): boolean => before.endsWith(OPENING[sign] ?? sign);
const commandFollows = ({ after }: Position): boolean => COMMAND.test(after);
const labelFollows = ({ after }: Position): boolean => LABEL.test(after);
const separatorFollows = ({ after }: Position): boolean => /^(?:[,;|]|[)\]}]?['"[(])/.test(after);
/** Slack's `<url|text>` and a wiki's `[url|text]`. */
const hasLinkText = ({ before }: Position): boolean => /[<[]$/.test(before);

/** Each of these signs can be part of a URL. It ends one when one of its tests holds. */
const ENDS_URL: Partial<Record<string, Array<(position: Position) => boolean>>> = {
	"'": [opensIt],
	',': [opensIt, labelFollows, keyFollows, indicatorFollows],
	';': [opensIt, commandFollows, labelFollows, keyFollows, indicatorFollows],
	'|': [hasLinkText, commandFollows, labelFollows, keyFollows, isTableRow, indicatorFollows],
	'^': [opensIt, ({ after }) => KEY.test(after)],
	'&': [commandIsChained],
	'&&': [commandFollows, commandIsChained],
	')': [opensIt, separatorFollows],
	']': [opensIt, separatorFollows],
	'}': [() => true],
};

/** Where the URL ends that starts at `start`. The search begins at `from`. */
export function endOfUrl(text: string, start: number, from: number): number {
	const unclosed: Partial<Record<string, number>> = {};
	let before: string | undefined;
	let [inQuery, hasPairs] = [false, false];
	URL_BREAK.lastIndex = matchesAt(GATEWAY_FIELDS, text, start) ? GATEWAY_FIELDS.lastIndex : from;
	for (;;) {
		const match = URL_BREAK.exec(text);
		const [index, sign] = [match?.index ?? text.length, match?.[1]];
		if (!sign) return index;
		// Saves judging each pair of a query.
		if (sign === '&' && inQuery) continue;
		const opening = OPENING[sign] ?? '';
		const tests = ENDS_URL[sign];
		if (sign === '?') inQuery = true;
		else if (sign === '=') hasPairs = true;
		else if (!tests) unclosed[sign] = (unclosed[sign] ?? 0) + 1;
		else if (unclosed[opening]) unclosed[opening]--;
		else {
			before ??= lastLineOf(text.slice(Math.max(0, start - CONTEXT_LENGTH), start));
			const after = text.slice(index + sign.length, index + CONTEXT_LENGTH);
			const tail = text.slice(Math.max(start, index - TAIL_LENGTH), index);
			const position = { sign, before, tail, after, inQuery, hasPairs };
			if (tests.some((test) => test(position))) return index;
		}
	}
}

function lastLineOf(text: string): string {
	return text.slice(Math.max(text.lastIndexOf('\n'), text.lastIndexOf('\r')) + 1);
}

/** The link at `start`, if angle brackets or an attribute's quotes say where it ends. */
export function delimitedLink(text: string, start: number): string | undefined {
	return matchAt(text[start - 1] === '<' ? LINK_IN_BRACKETS : LINK_IN_ATTRIBUTE, text, start)?.[0];
}

/** Drops the sentence's punctuation, and closing brackets that the URL did not open. */
export function withoutClosingPunctuation(url: string): string {
	const unopened = new Map<string, number>();
	let end = url.length;
	for (; end > 0; end--) {
		const last = url[end - 1];
		const opening = OPENING[last];
		if (opening) {
			const surplus = unopened.get(last) ?? url.split(last).length - url.split(opening).length;
			if (surplus <= 0) break;
			unopened.set(last, surplus - 1);
		} else if (!".,;:!?'*|…".includes(last)) break;
	}
	return url.slice(0, end);
}
