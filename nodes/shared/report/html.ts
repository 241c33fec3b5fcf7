import { escapeHtml } from '../base/escapeHtml';
import type { Column, Markup, Tone } from './document';

// Mail clients drop style sheets, and Outlook sizes and colours only table cells. So the layout is
// tables, and every style stands on its element.

const FONT = 'font-family:Segoe UI,Helvetica,Arial,sans-serif;font-size:14px;color:#1f2328';
const MUTED = 'color:#59636e;font-size:12px';
const RULED = 'padding:4px 12px 4px 0;border-bottom:1px solid #e1e4e8';
const BAR = '#3b74b9';
/** n8n's forms drop all styles. There the sign tells the tone, and a style sheet can go by the tag. */
const TONES: Record<Tone, { edge: string; fill: string; sign: string; tag: string }> = {
	alarm: { edge: '#c62828', fill: '#fdecea', sign: '⛔ ', tag: 'strong' },
	warning: { edge: '#b26a00', fill: '#fff4e0', sign: '⚠ ', tag: 'b' },
	neutral: { edge: '#59636e', fill: '#f0f2f4', sign: '', tag: 'span' },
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

const paragraph = (html: string, style = ''): string =>
	`<p style="margin:6px 0 0;${style}">${html}</p>`;

/** Short values, side by side under their headings. */
function inColumns(columns: Column[], rows: string[][]): string[] {
	const styleOf = ({ isNumber }: Column): string =>
		`${RULED};text-align:${isNumber ? 'right' : 'left'}`;
	const head = columns.map((column) => {
		const width = column.percent ? ` width="${column.percent}%"` : '';
		return `<th${width} style="${styleOf(column)};${MUTED}">${column.heading}</th>`;
	});
	const cellOf = (cell: string, at: number): string =>
		`<td style="${styleOf(columns[at])}${at > 0 ? ';white-space:nowrap' : ''}">${cell}</td>`;
	return [head, ...rows.map((cells) => cells.map(cellOf))].map((cells) => cells.join(''));
}

/** One cell for each record, with each value after its heading. */
function inBlocks(columns: Column[], rows: string[][]): string[] {
	const labelled = (cell: string, at: number): string => {
		if (cell === '') return '';
		const { heading, breaks } = columns[at];
		const value = `${heading && `<i style="${MUTED}">${heading}</i>&nbsp;`}${cell}`;
		return breaks ? `<div>${value}</div>` : `${value}&emsp;`;
	};
	return rows.map((cells) => `<td style="${RULED}">${cells.map(labelled).join('')}</td>`);
}

/** A fragment with no script and no picture. */
export const HTML: Markup = {
	// n8n's forms would turn the `\n` of `CORP\nina` into a line break.
	quote: (text) => `<code>${escapeHtml(text).replaceAll('\\n', '\\<span></span>n')}</code>`,
	link: (url, label = url) => `<a href="${escapeHtml(url)}">${escapeHtml(label)}</a>`,
	bar,
	title: (text) => `<h2 style="margin:0 0 10px;font-size:18px">${text}</h2>`,
	opening(headline, lead, tone) {
		const { edge, fill, sign, tag } = TONES[tone];
		const banner = `<h2 style="margin:0;font-size:17px;color:${edge}"><${tag}>${sign}${headline}</${tag}></h2>${lead.map((line) => paragraph(line)).join('')}`;
		return grid(
			`<tr><td bgcolor="${fill}" style="${FONT};padding:10px 14px;border-left:5px solid ${edge}">${banner}</td></tr>`,
		);
	},
	bullets: (lines) => `<ul>${lines.map((line) => `<li>${line}</li>`).join('')}</ul>`,
	table(title, columns, cells) {
		const layOut = columns.some(({ breaks }) => breaks) ? inBlocks : inColumns;
		const rows = layOut(columns, cells).map((row) => `<tr>${row}</tr>`);
		return `<h3 style="margin:22px 0 4px;font-size:15px">${title}</h3>${grid(rows.join(''), `${FONT};font-size:13px`)}`;
	},
	note: (text) => paragraph(text, MUTED),
	join: (blocks) =>
		`<div style="${FONT};max-width:960px;overflow-wrap:anywhere">${blocks.join('\n')}</div>`,
};
