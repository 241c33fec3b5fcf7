import type { ZipMember } from '../../base/archive';
import { attribute, tokenizer, type Token } from '../markup';
import { withoutEscapes } from './office';

export interface Row {
	/** As the spreadsheet shows it. */
	number: number;
	/** The cells, with a tab between them. An empty cell keeps its place. */
	line: string;
}

export interface Sheet {
	name: string;
	/** Inflates only as far as it is read. */
	rows(): AsyncIterable<Row>;
}

const WORKBOOK = 'xl/workbook.xml';
const MAX_COLUMNS = 16_384;

/** In batches, since an await for each token would take most of the time. */
async function* tokensIn(member?: ZipMember): AsyncGenerator<Token[]> {
	const [tokenize, decoder] = [tokenizer('xml'), new TextDecoder()];
	for await (const chunk of member?.chunks() ?? [])
		yield tokenize(decoder.decode(chunk, { stream: true }));
	yield tokenize();
}

/** From one attribute to another, for each element that has both. */
async function pairsIn(
	member: ZipMember | undefined,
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

	add(token: Token): void {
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

async function sharedStrings(member?: ZipMember): Promise<string[]> {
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

async function* rowsOf(sheet: ZipMember, strings: string[]): AsyncGenerator<Row> {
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

export function isWorkbook(members: ZipMember[]): boolean {
	return members.some(({ name }) => name === WORKBOOK);
}

/** The sheets of an xlsx. Its shared strings are held in memory, and its rows are not. */
export async function sheetsOf(members: ZipMember[]): Promise<Sheet[]> {
	const named = (wanted: string): ZipMember | undefined =>
		members.find(({ name }) => name.toLowerCase() === wanted.toLowerCase());
	const titles = await pairsIn(named(WORKBOOK), 'id', 'name');
	const ids = await pairsIn(named('xl/_rels/workbook.xml.rels'), 'target', 'id');
	const strings = await sharedStrings(named('xl/sharedStrings.xml'));
	return members
		.filter(({ name }) => /^xl\/worksheets\/[^/]+\.xml$/i.test(name))
		.map((member) => {
			const id = ids.get(member.name.slice('xl/'.length)) ?? ids.get(`/${member.name}`);
			return { name: titles.get(id ?? '') ?? member.name, rows: () => rowsOf(member, strings) };
		});
}
