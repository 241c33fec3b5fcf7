import { memoized } from '../../base/memoized';
import { forEachInTurns, nextTurn, turnIsOver } from '../../base/turns';
import { chunksOf } from '../parse/chunks';
import { substitute } from '../parse/substitution';
import { holdsJson } from './escapes';
import { BETWEEN_FIELDS } from './notations';
import { keyedValuesIn, type PlacedValue } from './records/keyedFields';
import { LogRecord } from './records/logRecord';
import type { Observable } from './records/observable';
import { readField, type Collector, type Scanner } from './records/readField';
import { RecordSplitter, type RecordText } from './records/recordSplitter';
import { namedCells } from './records/tables';
import { scan } from './scan';
import { isUnderName, type SkipTest } from './skippedFields';

/** As a `Collector`, and is told where the value or the prose stands that held the indicator. */
type PlacedCollector = (indicator: Observable, start: number, end: number) => boolean;

export interface SkipSettings {
	/** Keys at any depth, or dot paths, in any case. Nothing under them is read. */
	skipFields?: readonly string[];
}

/** A value may be a whole record of another log, but not without end. */
const MAX_NESTING = 4;
const MAX_SHORT_LENGTH = 100;
/** A lone URL or time is no record. */
const MAY_HOLD_FIELD = /[=>\n]|:(?![/\d])|["']:| from /;

/** The values of a record that are read by their keys. The rest of it is read as prose. */
function valuesOf({ text, headers }: RecordText, isSkipped: SkipTest): PlacedValue[] {
	const record = new LogRecord();
	const inPlaceOfAll = (label: string, value: string): PlacedValue => {
		const known = record.add(label, value);
		return { label, value, record, known, start: 0, end: text.length };
	};
	const cells = namedCells(text, headers);
	if (cells)
		return cells.map(([name, cell]) => inPlaceOfAll(name, isSkipped(`.${name}`) ? '' : cell));
	if (!MAY_HOLD_FIELD.test(text)) return [];
	const plain = substitute(text, BETWEEN_FIELDS);
	return plain === text ? keyedValuesIn(text, isSkipped) : [inPlaceOfAll('', plain)];
}

/** The one reader of records, for a text and for the texts in its values. */
export class TextReader {
	private readonly isSkipped: SkipTest;
	/** A log repeats its short values, and the stretches between them. */
	private readonly scanShort = memoized((text: string) => scan(text, false), 5000);

	constructor({ skipFields }: SkipSettings = {}) {
		this.isSkipped = isUnderName(skipFields);
	}

	/** Reads these records of a text, and all that stands between them. Tells whether it got to the end. */
	async read(
		text: string,
		records: Iterable<RecordText>,
		collect: PlacedCollector,
		depth = 0,
	): Promise<boolean> {
		const readValue: Scanner = (value, take) => {
			const isNested = depth < MAX_NESTING && MAY_HOLD_FIELD.test(value);
			return this.read(
				value,
				isNested ? new RecordSplitter().recordsOf(value) : [],
				take,
				depth + 1,
			);
		};
		let [done, inJson, wantsMore] = [0, false, true];
		const readProse = async (end: number): Promise<boolean> => {
			for (const chunk of chunksOf(text.slice(done, end))) {
				if (turnIsOver()) await nextTurn();
				inJson ||= holdsJson(chunk);
				const isShort = chunk.length <= MAX_SHORT_LENGTH && !chunk.includes('\\');
				const found = isShort ? this.scanShort(chunk) : scan(chunk, inJson);
				if (found.length > 0)
					await forEachInTurns(found, (one) => (wantsMore = collect(one, done, end)));
				if (!wantsMore) break;
			}
			return wantsMore;
		};
		for (const record of records) {
			for (const value of valuesOf(record, this.isSkipped)) {
				const [start, end] = [record.start + value.start, record.start + value.end];
				if (start > done && !(await readProse(start))) return false;
				if (!(await readField(value, (one) => collect(one, start, end), readValue))) return false;
				done = end;
			}
			if (turnIsOver()) await nextTurn();
		}
		return await readProse(text.length);
	}
}

/** Scans a text of any length without holding n8n's thread. Tells whether it got to the end. */
export function scanInTurns(
	text: string,
	collect: Collector,
	settings?: SkipSettings,
): Promise<boolean> {
	const records = new RecordSplitter().recordsOf(text);
	return new TextReader(settings).read(text, records, (indicator) => collect(indicator));
}
