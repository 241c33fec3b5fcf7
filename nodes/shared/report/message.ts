import { formatCount } from '../base/limits';
import { defangText } from '../indicators/parse/defangText';
import { escapeHtml, oneLine } from './escape';

const MAX_LINES = 20;
/** What a Discord message holds, which is the least among the chat tools. */
const MAX_LENGTH = 2000;
/** How long a piece of outside text may be, tried in turn before lines are dropped. */
const WIDTHS = [120, 70];

/** Our own words, a text from outside, or a link to a page of abuse.ch with our label for it. */
export type Line = Array<string | { quote: string } | { link: string; label?: string }>;

export interface Message<T> {
	headline: string;
	lead: string;
	/** Each gets a line, as far as they fit, and the rest are counted. */
	entries: T[];
	lineFor: (entry: T) => Line;
	/** A few closing sentences, which always stand. */
	notes: Line[];
}

export type Messages = Record<'text' | 'markdown' | 'html', string>;

interface Style {
	maxLength: number;
	strong(text: string): string;
	/** Gets text that is defanged and on one line. */
	quote(text: string): string;
	link(url: string, label?: string): string;
	join(opening: string, lines: string[], notes: string[]): string;
}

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
/** Telegram's default mode would eat these, and so undo `[.]`. */
const OUTSIDE_CODE: Record<string, string> = { '[': '(', ']': ')', _: 'ˍ' };

function inert(text: string): string {
	return text
		.replace(/[<>`*~|]/g, (sign) => LOOK_ALIKES[sign])
		.replace(/(?<!\[)@|@(?!\])/g, '[@]')
		.replaceAll('](', '] (');
}

const asLines =
	(gap: string): Style['join'] =>
	(opening, lines, notes) =>
		[opening, lines.map((line) => `- ${line}`).join('\n'), ...notes].filter(Boolean).join(gap);

const STYLES: Record<keyof Messages, Style> = {
	text: {
		maxLength: MAX_LENGTH,
		strong: String,
		quote: (text) => inert(text).replace(/[[\]_]/g, (sign) => OUTSIDE_CODE[sign]),
		link: String,
		join: asLines('\n'),
	},
	markdown: {
		maxLength: MAX_LENGTH,
		strong: (text) => `**${text}**`,
		// Two backticks with nothing between them would open a span and not close it.
		quote: (text) => text && `\`${inert(text)}\``,
		link: (url, label) => (label ? `[${label}](${url})` : url),
		join: asLines('\n\n'),
	},
	html: {
		maxLength: Infinity,
		strong: (text) => `<strong>${text}</strong>`,
		quote: (text) => `<code>${escapeHtml(text)}</code>`,
		link: (url, label = url) => `<a href="${escapeHtml(url)}">${escapeHtml(label)}</a>`,
		join: (opening, lines, notes) =>
			`<p>${opening}</p>` +
			(lines.length > 0 ? `<ul>${lines.map((line) => `<li>${line}</li>`).join('')}</ul>` : '') +
			notes.map((text) => `<p>${text}</p>`).join(''),
	},
};

/** Outside text on one line, with nothing in it that a client makes a link of. */
export function harmless(text: string, width: number): string {
	const plain = oneLine(text.slice(0, width + 1));
	// Cut before it is defanged, or the cut could leave half of a `[.]` behind.
	const cut = plain.length > width ? `${[...plain.slice(0, width)].slice(0, -1).join('')}…` : plain;
	return defangText(cut);
}

/** A line in one form, with each piece of outside text cut to `width`. */
export function written(line: Line, form: keyof Messages, width: number): string {
	const style = STYLES[form];
	const pieces = line.map((piece) => {
		if (typeof piece === 'string') return piece;
		return 'link' in piece
			? style.link(piece.link, piece.label)
			: style.quote(harmless(piece.quote, width));
	});
	return pieces.join('');
}

/** Shortens the outside text first, and drops lines only when that is not enough. */
function render<T>(
	{ headline, lead, entries, notes }: Message<T>,
	lines: Line[],
	form: keyof Messages,
): string {
	const style = STYLES[form];
	const opening = `${style.strong(headline)} ${lead}`.trim();
	for (let attempt = 0; ; attempt++) {
		const step = Math.min(attempt, WIDTHS.length - 1);
		const count = Math.max(0, lines.length - (attempt - step));
		// With no line left, only the notes can be too long.
		const width =
			attempt - step > lines.length
				? WIDTHS[step] >> (attempt - step - lines.length)
				: WIDTHS[step];
		const write = (line: Line): string => written(line, form, width);
		const more = entries.length > count ? [`And ${formatCount(entries.length - count)} more.`] : [];
		const text = style.join(opening, lines.slice(0, count).map(write), [
			...more,
			...notes.map(write),
		]);
		if (text.length < style.maxLength || width === 0) return text;
	}
}

/** A message to post, in three forms. Nothing in it from outside is clickable or markup. */
export function toMessages<T>(message: Message<T>): Messages {
	const lines = message.entries.slice(0, MAX_LINES).map(message.lineFor);
	return {
		text: render(message, lines, 'text'),
		markdown: render(message, lines, 'markdown'),
		html: render(message, lines, 'html'),
	};
}
