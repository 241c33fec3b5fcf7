import type { Cell, Column, Layout, Table, Tone } from './document';

// Mail clients drop style sheets, and Outlook sizes and colours only table cells. So the layout is
// tables, and every style stands on its element.

const FONT = 'font-family:Segoe UI,Helvetica,Arial,sans-serif;font-size:14px;color:#1f2328';
const MUTED = 'color:#59636e;font-size:12px';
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

const paragraph = (html: string, style = ''): string =>
	`<p style="margin:6px 0 0;${style}">${html}</p>`;

function table({ title, columns, rows }: Table<string>): string {
	const styleOf = ({ isNumber }: Column, more: string): string =>
		`padding:4px 12px 4px 0;border-bottom:1px solid #e1e4e8;text-align:${isNumber ? 'right' : 'left'};${more}`;
	const head = columns.map((column) => {
		const width = column.percent ? ` width="${column.percent}%"` : '';
		return `<th${width} style="${styleOf(column, `${MUTED};white-space:nowrap`)}">${column.heading}</th>`;
	});
	const cellOf = (cell: Cell<string>, at: number): string => {
		if (typeof cell !== 'string')
			return `<td style="${styleOf(columns[at], '')}">${bar(cell.bar)}</td>`;
		const isOurs = !cell.includes('<code>');
		const wrapping = isOurs
			? 'white-space:nowrap'
			: columns[at].breaks
				? 'word-break:break-all'
				: '';
		return `<td valign="top" style="${styleOf(columns[at], wrapping)}">${cell}</td>`;
	};
	const lines = [head, ...rows.map((cells) => cells.map(cellOf))];
	return (
		`<h3 style="margin:22px 0 4px;font-size:15px">${title}</h3>` +
		grid(lines.map((cells) => `<tr>${cells.join('')}</tr>`).join(''), `${FONT};font-size:13px`)
	);
}

/** A fragment with no script and no picture. */
export const HTML: Layout = {
	title: (text) => `<h2 style="margin:0 0 10px;font-size:18px">${text}</h2>`,
	opening(headline, lead, tone) {
		const { edge, fill } = TONES[tone];
		const banner = `<strong style="font-size:17px;color:${edge}">${headline}</strong>${lead.map((line) => paragraph(line)).join('')}`;
		return grid(
			`<tr><td bgcolor="${fill}" style="${FONT};padding:10px 14px;border-left:5px solid ${edge}">${banner}</td></tr>`,
		);
	},
	bullets: (lines) => `<ul>${lines.map((line) => `<li>${line}</li>`).join('')}</ul>`,
	table,
	note: (text) => paragraph(text, MUTED),
	join: (blocks) =>
		`<div style="${FONT};max-width:960px;overflow-wrap:anywhere">${blocks.join('\n')}</div>`,
};
