// eslint-disable-next-line @n8n/community-nodes/no-restricted-imports -- CSV is read by a library
import type * as Csv from 'csv-parse/sync';

import { memoized } from '../../../base/memoized';
import { DOMAIN_ENDING } from '../endings';
import { wordsOf } from '../keys';
import { anyWord } from '../patterns';

export interface TableHeader {
	separator: string;
	names: string[];
}

/** How Zeek, IIS and other logs in the W3C format name their columns, again after each restart. */
const FIELDS_DIRECTIVE = /^#fields(?:\t|: *)/i;
/** Flow logs part their columns by spaces, as prose does its words. */
const SPACED_HEADER = /^(?=.*\bsrc\w+ )(?=.* dst)[\w -]+$/;
/** A row has numbers, links, domains or keys with values. A header has at most "Level 1". */
const VALUE = new RegExp(
	String.raw`\d(?<!\w\d|[a-z][ (#.[-]\d)|\d[.:]\d+[.:]|:\/\/|[={<]|\.${DOMAIN_ENDING}(?![\w.])`,
	'i',
);
/** Some column of any log ends in one of these words, and few lines of prose or of data do. */
const COLUMN = new RegExp(
	`^(?:${anyWord(`
		(?:src|dst|source|dest|[sd])?(?:ip|addr|address|host|port) src dst dest destination [sd]pt h p
		hostname domain query ur[il] path request hash md sha time timestamp date ts id bytes size user
		username computer name
	`)})$`,
);
const MAX_WORDS_IN_NAME = 8;
/** Any sign that stands neither in a column's name nor in an address, an escape or JSON. */
const SEPARATOR = /[^\p{L}\p{N}\p{Cf} _.'"#@/()[\]{}:=%&\\?!*+$-]/gu;
/** A title can pass for a header, so several are kept, and each row picks the one that it fits. */
const MAX_HEADERS = 8;

/** Loaded on first use, so that n8n's start does not wait for it. */
// eslint-disable-next-line @typescript-eslint/no-require-imports, @n8n/community-nodes/no-restricted-imports -- CSV is read by a library
const csv = memoized<void, typeof Csv>(() => require('csv-parse/sync') as typeof Csv);

/** A row whose quotes are broken has no cells, and is read as plain text. */
function cellsOf(row: string, delimiter: string): string[] {
	if (!row.includes('"')) return row.split(delimiter);
	const trim = delimiter.trim() !== '';
	const options = { delimiter, trim, relax_quotes: true, skip_records_with_error: true };
	// The row is one record, whatever line breaks it holds.
	return csv().parse(row.replaceAll('\0', ''), { ...options, record_delimiter: '\0' })[0] ?? [];
}

function separatorOf(line: string): string | undefined {
	const counts = new Map<string, number>();
	for (const sign of line.replace(/"[^"]*"/g, '').match(SEPARATOR) ?? [])
		counts.set(sign, (counts.get(sign) ?? 0) + 1);
	return [...counts].sort(([, a], [, b]) => b - a).at(0)?.[0];
}

function namesColumns(names: string[], hasSpaces: boolean): boolean {
	const words = names.map((name) => wordsOf(name).filter((word) => !/^\d/.test(word)));
	// Prose has a space after its commas too, and between its words.
	const isProse =
		words.some(({ length }) => length > MAX_WORDS_IN_NAME) ||
		(hasSpaces && names.some((name) => / [a-z]+ /.test(name)));
	return !isProse && words.some((own) => COLUMN.test(own.at(-1) ?? ''));
}

/** Is given every line, so most must leave at the first test. */
export function headerIn(line: string): TableHeader | undefined {
	const directive = line[0] === '#' && FIELDS_DIRECTIVE.exec(line);
	if (!directive && VALUE.test(line)) return undefined;
	const isSpaced = directive || SPACED_HEADER.test(line);
	const text = directive ? line.slice(directive[0].length).trim() : line;
	const separator = isSpaced ? (text.includes('\t') ? '\t' : ' ') : separatorOf(line);
	if (!separator) return undefined;
	const names = cellsOf(text, separator).map((name) => name.trim());
	while (names.at(-1) === '') names.pop();
	const isHeader = isSpaced || namesColumns(names, line.includes(`${separator} `));
	return isHeader && names.length > 1 ? { separator, names } : undefined;
}

/** The latest header comes first. */
export function withHeader(headers: TableHeader[], header: TableHeader): TableHeader[] {
	const others = headers.filter(
		({ separator, names }) =>
			separator !== header.separator || names.length !== header.names.length,
	);
	return [header, ...others].slice(0, MAX_HEADERS);
}

/** Nothing for a row with cells too few or too many, since any of them may be out of place. */
export function namedCells(
	row: string,
	headers: TableHeader[],
): Array<[name: string, cell: string]> | undefined {
	// A line of JSON has commas too.
	if (row[0] === '{') return undefined;
	for (const { separator, names } of headers) {
		const cells = row.includes(separator) ? cellsOf(row, separator) : [];
		if (cells.length >= names.length && !cells.slice(names.length).join('').trim())
			return names.map((name, at) => [name, cells[at].trim()]);
	}
	return undefined;
}

const rowPattern = memoized((separator: string) => {
	const sign = `\\u{${separator.codePointAt(0)?.toString(16)}}`;
	const cell = `(?:"[^"]*(?:""[^"]*)*(?:"(?=[${sign}\\r\\n]|$)|$)|[^${sign}\\r\\n]*)`;
	return new RegExp(`^${cell}(?:${sign}${cell}){0,20000}`, 'u');
}, 100);

/** How long the row is that opens a text, with the line breaks in its quoted cells. */
export function rowLength(text: string, { separator }: TableHeader): number {
	return rowPattern(separator).exec(text)?.[0].length ?? 0;
}
