import { SLICE_BYTES } from '../../base/slices';
import type { ArchiveMember } from '../archives/member';
import { attribute, tokenizer, type MarkupToken } from '../markup';
import { withoutEscapes } from './officeXml';

interface SheetRow {
	/** As the spreadsheet shows it. */
	number: number;
	/** The cells, with a tab between them. An empty cell keeps its place. */
	line: string;
}

const WORKBOOK = 'xl/workbook.xml';
const MAX_COLUMNS = 16_384;
const MAX_ROWS = 2 ** 20;

/** In batches, since an await for each token would take most of the time. */
async function* tokensIn(member?: ArchiveMember): AsyncGenerator<MarkupToken[]> {
	const [tokenize, decoder] = [tokenizer('xml'), new TextDecoder()];
	for await (const chunk of member?.chunks() ?? [])
		yield tokenize(decoder.decode(chunk, { stream: true }));
	yield tokenize();
}

/** From one attribute to another, for each element that has both. */
async function pairsIn(
	member: ArchiveMember | undefined,
	from: string,
	to: string,
): Promise<Map<string, string>> {
	const pairs = new Map<string, string>();
	for await (const tokens of tokensIn(member)) {
		for (const token of tokens) {
			if (token.kind !== 'open') continue;
			const [key, value] = [from, to].map((name) => attribute(token.attributes, name));
			if (key && value) pairs.set(key, value);
		}
	}
	return pairs;
}

/** Gathers the text of a string or a cell, without its formula and its phonetic guide. */
class CellText {
	private text = '';
	private isValue = false;
	private isPhonetic = false;

	add(token: MarkupToken): void {
		if (token.kind === 'open' || token.kind === 'close') {
			const opens = token.kind === 'open';
			if (token.name === 'rph') this.isPhonetic = opens;
			this.isValue = opens && !this.isPhonetic && (token.name === 't' || token.name === 'v');
		} else if (this.isValue) this.text += token.text;
	}

	take(): string {
		const text = withoutEscapes(this.text).replace(/[\t\r\n]/g, ' ');
		this.text = '';
		return text;
	}
}

async function sharedStrings(member?: ArchiveMember): Promise<string[]> {
	const [strings, cell] = [[] as string[], new CellText()];
	for await (const tokens of tokensIn(member)) {
		for (const token of tokens) {
			cell.add(token);
			if (token.kind === 'close' && token.name === 'si') strings.push(cell.take());
		}
	}
	return strings;
}

/** `C7` is in column 2. */
function columnOf(reference = ''): number | undefined {
	const letters = /^[A-Z]{1,3}/.exec(reference)?.[0];
	if (!letters) return undefined;
	const column = [...letters].reduce((sum, letter) => sum * 26 + parseInt(letter, 36) - 9, 0);
	return Math.min(column, MAX_COLUMNS) - 1;
}

async function* rowsOf(sheet: ArchiveMember, strings: string[]): AsyncGenerator<SheetRow> {
	const cell = new CellText();
	let [number, cells, column, isShared] = [0, [] as string[], 0, false];
	for await (const tokens of tokensIn(sheet)) {
		for (const token of tokens) {
			cell.add(token);
			if (token.kind === 'open' && token.name === 'row') {
				number = Number(attribute(token.attributes, 'r')) || number + 1;
				cells = [];
			} else if (token.kind === 'open' && token.name === 'c') {
				column = Math.max(columnOf(attribute(token.attributes, 'r')) ?? 0, cells.length);
				isShared = attribute(token.attributes, 't') === 's';
			} else if (token.kind === 'close' && token.name === 'c') {
				const text = cell.take();
				cells[column] = isShared && text ? strings[Number(text)] : text;
			} else if (token.kind === 'close' && token.name === 'row')
				yield { number, line: cells.join('\t') };
		}
	}
}

/** A table with tabs, in which each row is the line of its number. */
async function* asText(rows: AsyncIterable<SheetRow>): AsyncGenerator<Buffer> {
	let [text, lastNumber, width] = ['', 0, 0];
	for await (const { number, line } of rows) {
		const skipped = Math.max(0, Math.min(number, MAX_ROWS) - lastNumber - 1);
		lastNumber += skipped + 1;
		// A sheet leaves out a row's last empty cells, without which it would not fit its header.
		const cells = line.split('\t').length;
		width = Math.max(width, cells);
		text += `${'\n'.repeat(skipped)}${line}${'\t'.repeat(width - cells)}\n`;
		if (text.length < SLICE_BYTES) continue;
		yield Buffer.from(text);
		text = '';
	}
	yield Buffer.from(text);
}

export function isWorkbook(members: ArchiveMember[]): boolean {
	return members.some(({ name }) => name === WORKBOOK);
}

/** The sheets of an xlsx as texts. Its shared strings are held in memory, and its rows are not. */
export async function sheetsOf(members: ArchiveMember[]): Promise<ArchiveMember[]> {
	const named = (wanted: string): ArchiveMember | undefined =>
		members.find(({ name }) => name?.toLowerCase() === wanted.toLowerCase());
	const titles = await pairsIn(named(WORKBOOK), 'id', 'name');
	const ids = await pairsIn(named('xl/_rels/workbook.xml.rels'), 'target', 'id');
	const strings = await sharedStrings(named('xl/sharedStrings.xml'));
	return members
		.filter(({ name = '' }) => /^xl\/worksheets\/[^/]+\.xml$/i.test(name))
		.map((member) => {
			const { name = '' } = member;
			const id = ids.get(name.slice('xl/'.length)) ?? ids.get(`/${name}`);
			return { name: titles.get(id ?? '') ?? name, chunks: () => asText(rowsOf(member, strings)) };
		});
}
