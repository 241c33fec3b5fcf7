/** The cells of a row, each under the name of its column. */
export type Row = Array<[name: string, cell: string]>;

interface Header {
	separator: string;
	names: string[];
}

/** How Zeek, IIS and other logs in the W3C format name their columns, again after each restart. */
const FIELDS_DIRECTIVE = /^#fields(?:(\t)|: *)/i;
/** A row has numbers, links or keys with values, and a header has none. */
const VALUE = /\b\d|:\/\/|[={]/;
/** A header matters only where it can set a link apart, or give a host its port or its path. */
const TELLING_NAME = /(?<!re|sup|ex|im|trans)port|[sd]pt\b|_p\b|ur[il]|path|request|link/i;
/** Any sign that stands neither in a column's name nor in an address, an escape or JSON. */
const SEPARATOR = /[^\p{L}\p{N}\p{Cf} _.'"#@/()[\]{}:=%&\\-]/gu;
/** A title can pass for a header, so several are kept, and each row picks the one that it fits. */
const MAX_HEADERS = 8;

/** A quote counts only around a whole cell, so that a stray one hides no separator. */
function quotedCellEnd(line: string, start: number, separator: string): number | undefined {
	const quoted = / *"(?:[^"]|"")*" */y;
	quoted.lastIndex = start;
	if (!quoted.test(line)) return undefined;
	const end =
		separator === ' ' ? line.lastIndexOf('"', quoted.lastIndex - 1) + 1 : quoted.lastIndex;
	return end === line.length || line.startsWith(separator, end) ? end : undefined;
}

function cellsOf(line: string, separator: string): string[] {
	if (!line.includes('"')) return line.split(separator);
	const cells: string[] = [];
	for (let start = 0; start <= line.length;) {
		const quotedEnd = quotedCellEnd(line, start, separator);
		const next = quotedEnd ?? line.indexOf(separator, start);
		const cell = line.slice(start, next < 0 ? undefined : next);
		cells.push(quotedEnd ? cell.trim().slice(1, -1).replaceAll('""', '"') : cell);
		start += cell.length + separator.length;
	}
	return cells;
}

function separatorOf(line: string): string | undefined {
	const counts = new Map<string, number>();
	for (const sign of line.replace(/"[^"]*"/g, '').match(SEPARATOR) ?? [])
		counts.set(sign, (counts.get(sign) ?? 0) + 1);
	return [...counts].sort(([, a], [, b]) => b - a).at(0)?.[0];
}

function headerIn(line: string): Header | undefined {
	const directive = line[0] === '#' && FIELDS_DIRECTIVE.exec(line);
	if (!directive && (VALUE.test(line) || !TELLING_NAME.test(line))) return undefined;
	const text = directive ? line.slice(directive[0].length).trim() : line;
	const separator = directive ? (text.includes('\t') ? '\t' : ' ') : separatorOf(line);
	if (!separator) return undefined;
	const names = cellsOf(text, separator).map((name) => name.trim());
	while (names.at(-1) === '') names.pop();
	return names.length > 1 ? { separator, names } : undefined;
}

/** Follows the headers of one file, wherever they stand, to name the cells of its rows. */
export class Columns {
	/** The latest first. */
	private headers: Header[] = [];

	/** Is given every line, so most must leave at the first test. */
	notice(line: string): void {
		const header = headerIn(line);
		if (header) this.headers = [header, ...this.headers].slice(0, MAX_HEADERS);
	}

	/** Nothing for a row with cells too few or too many, since any of them may be out of place. */
	rowOf(line: string): Row | undefined {
		for (const { separator, names } of this.headers) {
			const cells = cellsOf(line, separator);
			if (cells.length >= names.length && !cells.slice(names.length).join('').trim())
				return names.map((name, at) => [name, cells[at].trim()]);
		}
		return undefined;
	}
}
