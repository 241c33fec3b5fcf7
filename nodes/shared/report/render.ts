import { formatCount } from '../base/limits';
import { defangText } from '../indicators/parse/defangText';
import type { Document, Markup, Table } from './document';
import { HTML } from './html';
import { oneLine, type Line } from './line';
import { MARKDOWN, TEXT } from './plain';

const MARKUPS = { text: TEXT, markdown: MARKDOWN, html: HTML };
export type Messages = Record<keyof typeof MARKUPS, string>;

export const MAX_BULLETS = 20;
const MAX_ROWS = 25;
/** What a Discord message holds, which is the least among the chat tools. */
const MAX_CHAT_LENGTH = 2000;
/** How long a piece of outside text may be in a report, and in a chat message. */
const [REPORT_WIDTH, CHAT_WIDTH, NARROW_WIDTH] = [200, 120, 70];

/** Outside text on one line, with nothing in it that a client makes a link of. */
function harmless(text: string, width: number): string {
	const plain = oneLine(text.slice(0, width + 1));
	// Cut before it is defanged, or the cut could leave half of a `[.]` behind.
	const cut = plain.length > width ? `${[...plain.slice(0, width)].slice(0, -1).join('')}…` : plain;
	return defangText(cut);
}

/** Each piece of outside text is cut to `width`. */
function written(line: Line, markup: Markup, width: number): string {
	const pieces = line.map((piece) => {
		if (typeof piece === 'string') return piece;
		if ('quote' in piece) return markup.quote(harmless(piece.quote, width));
		return 'link' in piece ? markup.link(piece.link, piece.label) : markup.bar?.(piece.bar);
	});
	return pieces.join('');
}

/** Nothing in the result that came from outside is clickable or markup. */
export function render(document: Document, name: keyof Messages, width = REPORT_WIDTH): string {
	const { title, headline, tone = 'neutral', lead = [], tables = [], footer = [] } = document;
	const { bullets = [], bulletCount = bullets.length } = document;
	const markup = MARKUPS[name];
	const write = (line: Line): string => written(line, markup, width);
	const andMore = (count: number, place = ''): string[] =>
		count > 0 ? [markup.note(`And ${formatCount(count)} more${place}.`)] : [];
	const tableBlocks = ({ title, columns, rows: all, restIn }: Table): string[] => {
		const writeCell = (cell: Line, at: number): string =>
			written(cell, markup, columns[at].maxLength ?? width);
		const rows = all.slice(0, restIn ? MAX_ROWS : Infinity).map((cells) => cells.map(writeCell));
		if (rows.length === 0) return [];
		return [markup.table(title, columns, rows), ...andMore(all.length - rows.length, ` ${restIn}`)];
	};
	return markup.join([
		...(title ? [markup.title(write(title))] : []),
		...(headline ? [markup.opening(headline, lead.map(write), tone)] : []),
		...(bullets.length > 0 ? [markup.bullets(bullets.map(write))] : []),
		...andMore(bulletCount - bullets.length),
		...tables.flatMap(tableBlocks),
		...footer.map((line) => markup.note(write(line))),
	]);
}

/** Shortens the outside text first, then drops bullets, and then shortens what is left. */
function forChat(whole: Document, name: keyof Messages): string {
	const { bullets = [], bulletCount = bullets.length } = whole;
	const document = { ...whole, title: undefined, tables: [], bullets, bulletCount };
	let width = CHAT_WIDTH;
	for (;;) {
		const text = render(document, name, width);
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
