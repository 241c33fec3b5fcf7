import { formatCount } from '../base/limits';
import type { Cell, Document, Layout, Table } from './document';
import { HTML } from './html';
import { written, type Line, type Markup } from './line';

export type Messages = Record<Markup, string>;

export const MAX_BULLETS = 20;
const MAX_ROWS = 25;
/** What a Discord message holds, which is the least among the chat tools. */
const MAX_CHAT_LENGTH = 2000;
/** How long a piece of outside text may be in a report, and in a chat message. */
const [REPORT_WIDTH, CHAT_WIDTH, NARROW_WIDTH] = [200, 120, 70];

function plainLayout(gap: string, strong: (text: string) => string): Layout {
	const row = (cells: Array<Cell<string>>): string =>
		`| ${cells.map((cell) => (typeof cell === 'string' ? cell : '')).join(' | ')} |`;
	return {
		title: (text) => `## ${text}`,
		opening: (headline, lead) => `${strong(headline)} ${lead.join(gap)}`.trim(),
		bullets: (lines) => lines.map((line) => `- ${line}`).join('\n'),
		table({ title, columns, rows }) {
			const headings = columns.map(({ heading }) => heading);
			const rule = columns.map(({ isNumber }) => (isNumber ? '---:' : '---'));
			return `### ${title}${gap}${[headings, rule, ...rows].map(row).join('\n')}`;
		},
		note: String,
		join: (blocks) => blocks.join(gap),
	};
}

const LAYOUTS: Record<Markup, Layout> = {
	text: plainLayout('\n', String),
	markdown: plainLayout('\n\n', (text) => `**${text}**`),
	html: HTML,
};

/** Nothing in the result that came from outside is clickable or markup. */
export function render(document: Document, markup: Markup, width = REPORT_WIDTH): string {
	const { title, headline, tone = 'neutral', lead = [], tables = [], footer = [] } = document;
	const { bullets = [], bulletCount = bullets.length } = document;
	const layout = LAYOUTS[markup];
	const write = (line: Line): string => written(line, markup, width);
	const andMore = (count: number, place = ''): string[] =>
		count > 0 ? [layout.note(`And ${formatCount(count)} more${place}.`)] : [];
	const tableBlocks = ({ title, columns, rows: all, restIn }: Table): string[] => {
		const rows = all
			.slice(0, restIn ? MAX_ROWS : Infinity)
			.map((cells) =>
				cells.map((cell, at) =>
					'bar' in cell ? cell : written(cell, markup, columns[at].maxLength ?? width),
				),
			);
		if (rows.length === 0) return [];
		return [
			layout.table({ title, columns, rows }),
			...andMore(all.length - rows.length, ` ${restIn}`),
		];
	};
	return layout.join([
		...(title ? [layout.title(write(title))] : []),
		...(headline ? [layout.opening(headline, lead.map(write), tone)] : []),
		...(bullets.length > 0 ? [layout.bullets(bullets.map(write))] : []),
		...andMore(bulletCount - bullets.length),
		...tables.flatMap(tableBlocks),
		...footer.map((line) => layout.note(write(line))),
	]);
}

/** Shortens the outside text first, then drops bullets, and then shortens what is left. */
function forChat(whole: Document, markup: Markup): string {
	const { bullets = [], bulletCount = bullets.length } = whole;
	const document = { ...whole, title: undefined, tables: [], bullets, bulletCount };
	let width = CHAT_WIDTH;
	for (;;) {
		const text = render(document, markup, width);
		if (text.length < MAX_CHAT_LENGTH || width === 0) return text;
		if (width > NARROW_WIDTH) width = NARROW_WIDTH;
		else if (document.bullets.length > 0) document.bullets = document.bullets.slice(0, -1);
		else width >>= 1;
	}
}

/** A message to post. Only `html` has the title and the tables, since chat tools take little. */
export function toMessages(document: Document): Messages {
	return {
		text: forChat(document, 'text'),
		markdown: forChat(document, 'markdown'),
		html: render(document, 'html'),
	};
}
