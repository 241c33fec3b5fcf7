import type { Markup } from './document';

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

function blocks(gap: string, strong: string): Omit<Markup, 'quote' | 'link'> {
	const row = (cells: string[]): string => `| ${cells.join(' | ')} |`;
	return {
		title: (text) => `## ${text}`,
		opening: (headline, lead) => `${strong}${headline}${strong} ${lead.join(gap)}`.trim(),
		bullets: (lines) => lines.map((line) => `- ${line}`).join('\n'),
		table(title, columns, rows) {
			const headings = columns.map(({ heading }) => heading);
			const rule = columns.map(({ isNumber }) => (isNumber ? '---:' : '---'));
			return `### ${title}${gap}${[headings, rule, ...rows].map(row).join('\n')}`;
		},
		note: String,
		join: (all) => all.join(gap),
	};
}

export const TEXT: Markup = {
	...blocks('\n', ''),
	// Outside code, Telegram's default mode would eat the brackets of `[.]`, and any underscore.
	quote: (text) =>
		text.includes('_') ? asCode(text) : inert(text).replaceAll('[', '(').replaceAll(']', ')'),
	link: String,
};

export const MARKDOWN: Markup = {
	...blocks('\n\n', '**'),
	quote: asCode,
	link: (url, label) => (label ? `[${label}](${url})` : url),
};
