import { chunksOf, MAX_CHUNK_LENGTH } from '../../parse/chunks';
import { matchAt, matchesAt } from '../matchAt';
import { headerIn, namedCells, rowLength, withHeader, type TableHeader } from './tables';

/** The text of one record, or a stretch of a line that is too long to be read at once. */
export interface RecordText {
	text: string;
	start: number;
	/** The headers that it may be a row under. */
	headers: TableHeader[];
}

/** Rows of thousands of columns are longer than any other record. */
const MAX_ROW_LENGTH = 32 * MAX_CHUNK_LENGTH;

/** Strings, which may hide braces; braces; and a line break after which JSON does not go on. */
const JSON_SIGN = /"(?:[^"\\\r\n]|\\.)*"?|[{}]|[\r\n](?![\s"'}\]]|$|(?<=[,:[]\s{1,9})[^])|$/g;
const LINE_REST = /[^\r\n]*/y;
const EVENT_START = /^[\s-]*(?:<[^<>]{1,99}>){0,2}<Event[\s>]/;
/** A level of severity opens a line of a log, and is no key. */
const BLOCK_LINE =
	/[ \t]*(?!(?:debug|info|warn(?:ing)?|error):)([a-z][\w.-]{0,40}(?: [a-z][\w-]{0,20}){0,3})[ \t]{0,40}:(?:[ \t][^\r\n]*)?(?:\r\n?|\n|$)/iy;

const endOfLine = (text: string, from: number): number =>
	from + (matchAt(LINE_REST, text, from)?.[0].length ?? 0);

/** JSON over several lines. A long array in it is cut after one of its outermost objects. */
function objectLength(text: string, line: string): number {
	let [depth, lowest] = [0, Infinity];
	for (let at = 0, match; (match = matchAt(JSON_SIGN, text, at)); at = JSON_SIGN.lastIndex) {
		const [sign] = match;
		if (sign === '{') depth++;
		else if (sign === '}') lowest = Math.min(lowest, --depth);
		if (match.index < line.length) continue;
		if (!/^["{}]/.test(sign)) return match.index;
		if (depth <= 0 && sign !== '}') return line.length;
		const isCut = match.index > MAX_CHUNK_LENGTH / 2 && depth === lowest;
		if (sign === '}' && (depth <= 0 || isCut)) return endOfLine(text, match.index);
	}
	return text.length;
}

function eventLength(text: string): number {
	const end = text.indexOf('</Event>');
	return end < 0 ? text.length : endOfLine(text, end);
}

/** Lines of `Key: value`, up to a key that repeats. */
function blockLength(text: string): number {
	const keys = new Set<string>();
	let length = 0;
	for (let match; (match = matchAt(BLOCK_LINE, text, length)) && !keys.has(match[1]);) {
		keys.add(match[1]);
		length += match[0].length;
	}
	return length === text.length ? length : text.slice(0, length).trimEnd().length;
}

/** Where each line ends. Searching for a character is many times faster than a pattern. */
function lineEndsOf(text: string): (start: number) => number {
	let [lf, cr] = [-1, -1];
	const next = (sign: string, start: number): number =>
		(text.indexOf(sign, start) + 1 || text.length + 1) - 1;
	return (start) => {
		if (lf < start) lf = next('\n', start);
		if (cr < start) cr = next('\r', start);
		return Math.min(lf, cr);
	};
}

/** Cuts a text into its records, and follows the headers of its tables wherever they stand. */
export class RecordSplitter {
	constructor(public headers: TableHeader[] = []) {}

	/** A record that ends with the text, and not before a line break, may have been cut off. */
	*recordsOf(whole: string, isComplete = true): Generator<RecordText> {
		const lineEnd = lineEndsOf(whole);
		for (let start = 0; start < whole.length; start++) {
			if (whole[start] === '\n' || whole[start] === '\r') continue;
			const line = whole.slice(start, lineEnd(start));
			const isWhole = isComplete || start + line.length < whole.length;
			const header = isWhole && line.length <= MAX_ROW_LENGTH && headerIn(line);
			if (header) this.headers = withHeader(this.headers, header);
			const headers = header ? [] : this.headers;
			if (line.length <= MAX_CHUNK_LENGTH) {
				const ahead = whole.slice(start, start + MAX_CHUNK_LENGTH);
				const length = this.lengthOf(
					line,
					ahead,
					isComplete || start + ahead.length < whole.length,
				);
				yield { text: length > line.length ? ahead.slice(0, length) : line, start, headers };
				start += Math.max(length, line.length) - 1;
				continue;
			}
			const isRow = line.length <= MAX_ROW_LENGTH && namedCells(line, headers);
			for (const text of isRow ? [line] : chunksOf(line)) {
				yield { text, start, headers: isRow ? headers : [] };
				start += text.length;
			}
		}
	}

	/** The length of the record that opens with a line. `isAll` says that no more of it can follow. */
	private lengthOf(line: string, ahead: string, isAll: boolean): number {
		const last = line.trimEnd().at(-1) ?? '';
		let length = 0;
		if ('{[,:'.includes(last) && line.includes('{')) length = objectLength(ahead, line);
		else if (last === '>' && EVENT_START.test(line)) length = eventLength(ahead);
		else if (this.headers.length > 0 && line.includes('"')) {
			length = rowLength(ahead, this.headers[0]);
			// A quote that is never closed was a stray one.
			if (length === ahead.length && isAll && !namedCells(ahead, this.headers)) return 0;
		}
		if (length <= line.length && matchesAt(BLOCK_LINE, ahead, 0)) length = blockLength(ahead);
		// A record that is too long is cut between its lines.
		return length === MAX_CHUNK_LENGTH ? Math.max(ahead.lastIndexOf('\n'), 0) : length;
	}
}
