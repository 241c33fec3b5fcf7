import { escapeHtml } from '../base/escapeHtml';
import { formatCount } from '../base/limits';
import { defangText } from '../indicators/parse/defangText';

/** Our own words, a text from outside, or a link to a page of abuse.ch with our label for it. */
export type Line = Array<string | { quote: string } | { link: string; label?: string }>;

export type Markup = 'text' | 'markdown' | 'html';

/** How many values a sentence names. */
const MAX_NAMED = 3;

/**
 * Chat tools disagree on escapes, and some read markup even in plain text. So the signs that open a
 * mention, a tag, a link or code give way to look-alikes.
 */
const LOOK_ALIKES: Record<string, string> = {
	'<': '‹',
	'>': '›',
	'`': 'ˋ',
	'*': '∗',
	'~': '∼',
	'|': '¦',
};

function inert(text: string): string {
	return text
		.replace(/[<>`*~|]/g, (sign) => LOOK_ALIKES[sign])
		.replace(/(?<!\[)@|@(?!\])/g, '[@]')
		.replaceAll('](', '] (');
}

/** Two backticks with nothing between them would open a span and not close it. */
const asCode = (text: string): string => text && `\`${inert(text)}\``;

interface PieceStyle {
	/** Gets text that is defanged and on one line. */
	quote(text: string): string;
	link(url: string, label?: string): string;
}

const STYLES: Record<Markup, PieceStyle> = {
	text: {
		// Outside code, Telegram's default mode would eat the brackets of `[.]`, and any underscore.
		quote: (text) =>
			text.includes('_') ? asCode(text) : inert(text).replaceAll('[', '(').replaceAll(']', ')'),
		link: String,
	},
	markdown: {
		quote: asCode,
		link: (url, label) => (label ? `[${label}](${url})` : url),
	},
	html: {
		// n8n's forms would turn the `\n` of `CORP\nina` into a line break.
		quote: (text) => `<code>${escapeHtml(text).replaceAll('\\n', '\\<span></span>n')}</code>`,
		link: (url, label = url) => `<a href="${escapeHtml(url)}">${escapeHtml(label)}</a>`,
	},
};

/** Line breaks, other control characters and direction marks become visible. */
export function oneLine(text: string): string {
	return text.replace(
		/[\p{Cc}\p{Cf}\u2028\u2029]/gu,
		(sign) => `\\u${sign.codePointAt(0)?.toString(16).padStart(4, '0')}`,
	);
}

/** Outside text on one line, with nothing in it that a client makes a link of. */
function harmless(text: string, width: number): string {
	const plain = oneLine(text.slice(0, width + 1));
	// Cut before it is defanged, or the cut could leave half of a `[.]` behind.
	const cut = plain.length > width ? `${[...plain.slice(0, width)].slice(0, -1).join('')}…` : plain;
	return defangText(cut);
}

/** A line in one markup, with each piece of outside text cut to `width`. */
export function written(line: Line, markup: Markup, width: number): string {
	const style = STYLES[markup];
	const pieces = line.map((piece) => {
		if (typeof piece === 'string') return piece;
		return 'link' in piece
			? style.link(piece.link, piece.label)
			: style.quote(harmless(piece.quote, width));
	});
	return pieces.join('');
}

/** Names the first few, and counts the rest. */
export function named(values: Line[]): Line {
	const more = values.length - MAX_NAMED;
	return [
		...values.slice(0, MAX_NAMED).flatMap((value, at) => [at > 0 ? ', ' : '', ...value]),
		more > 0 ? ` and ${formatCount(more)} more` : '',
	];
}

export const quoted = (quote: string | null): Line => (quote ? [{ quote }] : []);
