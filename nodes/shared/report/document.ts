import { formatCount } from '../base/limits';
import { written, type Line } from './message';

/** How long a piece of outside text may be. */
const WIDTH = 200;
const MAX_ROWS = 25;

export type Tone = 'alarm' | 'warning' | 'neutral';

export interface Column {
	heading: string;
	/** Holds long values without spaces, which must wrap anywhere. */
	breaks?: boolean;
	isNumber?: boolean;
	/** Its share of the table's width, where several tables must line up. */
	percent?: number;
}

/** A bar's length, from 0 to 1. Only HTML draws it. */
export type Cell = Line | { bar: number };

export interface Table {
	title: string;
	columns: Column[];
	rows: Cell[][];
	/** Says where the rows are that do not fit. Without it, all are shown. */
	restIn?: string;
}

/** A report for a ticket or a mail. Outside text enters it only as a line's `quote`. */
export interface Document {
	title: Line;
	headline: string;
	tone: Tone;
	/** What the reader must know, under the headline. */
	lead: Line[];
	/** Those without rows are left out. */
	tables: Table[];
	footer: Line[];
}

function shown({ rows, restIn }: Table): { rows: Cell[][]; rest: string[] } {
	if (!restIn || rows.length <= MAX_ROWS) return { rows, rest: [] };
	const rest = `And ${formatCount(rows.length - MAX_ROWS)} more ${restIn}.`;
	return { rows: rows.slice(0, MAX_ROWS), rest: [rest] };
}

const hasRows = ({ rows }: Table): boolean => rows.length > 0;

export function asMarkdown({ title, headline, lead, tables, footer }: Document): string {
	const write = (cell: Cell): string => ('bar' in cell ? '' : written(cell, 'markdown', WIDTH));
	const row = (cells: string[]): string => `| ${cells.join(' | ')} |`;
	const sections = tables.filter(hasRows).flatMap((table) => {
		const { rows, rest } = shown(table);
		const lines = [
			table.columns.map(({ heading }) => heading),
			table.columns.map(({ isNumber }) => (isNumber ? '---:' : '---')),
			...rows.map((cells) => cells.map(write)),
		];
		return [`### ${table.title}`, lines.map(row).join('\n'), ...rest];
	});
	return [
		`## ${write(title)}`,
		`**${headline}**`,
		...lead.map(write),
		...sections,
		...footer.map(write),
	].join('\n\n');
}

// Mail clients drop style sheets, and Outlook sizes and colours only table cells. So the layout is
// tables, and every style stands on its element.

const FONT = 'font-family:Segoe UI,Helvetica,Arial,sans-serif;font-size:14px;color:#1f2328';
const MUTED = 'color:#59636e;font-size:12px';
const NO_WRAP = 'white-space:nowrap';
const BAR = '#3b74b9';
const TONES: Record<Tone, { edge: string; fill: string }> = {
	alarm: { edge: '#c62828', fill: '#fdecea' },
	warning: { edge: '#b26a00', fill: '#fff4e0' },
	neutral: { edge: '#59636e', fill: '#f0f2f4' },
};

const grid = (rows: string, style = ''): string =>
	`<table width="100%" cellpadding="0" cellspacing="0" border="0" style="border-collapse:collapse;${style}">${rows}</table>`;

function bar(share: number): string {
	// Whatever is more than nothing must show.
	const percent = Math.ceil(share * 100);
	const part = (width: number, fill: string): string =>
		width > 0
			? `<td width="${width}%" height="12"${fill} style="font-size:1px;line-height:12px">&nbsp;</td>`
			: '';
	return grid(`<tr>${part(percent, ` bgcolor="${BAR}"`)}${part(100 - percent, '')}</tr>`);
}

const inHtml = (line: Line): string => written(line, 'html', WIDTH);
const paragraph = (html: string, style = ''): string =>
	`<p style="margin:6px 0 0;${style}">${html}</p>`;

function tableInHtml(table: Table): string {
	const { title, columns } = table;
	const { rows, rest } = shown(table);
	const styleOf = ({ isNumber }: Column, more: string): string =>
		`padding:4px 12px 4px 0;border-bottom:1px solid #e1e4e8;text-align:${isNumber ? 'right' : 'left'};${more}`;
	const head = columns.map((column) => {
		const width = column.percent ? ` width="${column.percent}%"` : '';
		return `<th${width} style="${styleOf(column, `${MUTED};${NO_WRAP}`)}">${column.heading}</th>`;
	});
	const cellOf = (cell: Cell, at: number): string => {
		if ('bar' in cell) return `<td style="${styleOf(columns[at], '')}">${bar(cell.bar)}</td>`;
		const isOurs = cell.every((piece) => typeof piece === 'string');
		const wrapping = isOurs ? NO_WRAP : columns[at].breaks ? 'word-break:break-all' : '';
		return `<td valign="top" style="${styleOf(columns[at], wrapping)}">${inHtml(cell)}</td>`;
	};
	const lines = [head, ...rows.map((cells) => cells.map(cellOf))];
	return (
		`<h3 style="margin:22px 0 4px;font-size:15px">${title}</h3>` +
		grid(lines.map((cells) => `<tr>${cells.join('')}</tr>`).join(''), `${FONT};font-size:13px`) +
		rest.map((text) => paragraph(text, MUTED)).join('')
	);
}

/** A fragment with no script and no picture. */
export function asHtml({ title, headline, tone, lead, tables, footer }: Document): string {
	const { edge, fill } = TONES[tone];
	const banner =
		`<strong style="font-size:17px;color:${edge}">${headline}</strong>` +
		lead.map((line) => paragraph(inHtml(line))).join('');
	return [
		`<div style="${FONT};max-width:960px">`,
		`<h2 style="margin:0 0 10px;font-size:18px;overflow-wrap:anywhere">${inHtml(title)}</h2>`,
		grid(
			`<tr><td bgcolor="${fill}" style="${FONT};padding:10px 14px;border-left:5px solid ${edge};overflow-wrap:anywhere">${banner}</td></tr>`,
		),
		...tables.filter(hasRows).map(tableInHtml),
		...footer.map((line) => paragraph(inHtml(line), `margin-top:16px;${MUTED}`)),
		'</div>',
	].join('\n');
}
