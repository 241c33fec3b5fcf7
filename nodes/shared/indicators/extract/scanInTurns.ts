import { memoized } from '../../base/memoized';
import { nextTurn, turnIsOver } from '../../base/turns';
import { chunksOf } from '../parse/chunks';
import { substitute } from '../parse/substitution';
import { holdsJson } from './escapes';
import { BETWEEN_FIELDS } from './notations';
import { keyedValuesIn, type PlacedValue } from './records/keyedFields';
import { LogRecord } from './records/logRecord';
import type { Observable } from './records/observable';
import { readField, type Step } from './records/readField';
import { RecordSplitter, type RecordText } from './records/recordSplitter';
import { namedCells } from './records/tables';
import { scan } from './scan';
import { isUnderName, type SkipTest } from './skippedFields';

/** With where the value or the prose stands that was read. */
type PlacedStep = [found: Step, start: number, end: number];
const PAUSE: PlacedStep = [undefined, 0, 0];

/** How far a text has been read, and whether any of that was JSON. */
type Progress = { done: number; inJson: boolean };

/** A value may be a whole record of another log, but not without end. */
const MAX_NESTING = 4;
const MAX_SHORT_LENGTH = 100;
/** A lone URL or time is no record. */
const MAY_HOLD_FIELD = /[=>\r\n]|:(?![/\d])|["']:| from /;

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
	/** A log repeats its short values, and the stretches between them. */
	private readonly scanShort = memoized((text: string) => scan(text, false), 5000);

	constructor(private readonly isSkipped = isUnderName([])) {}

	*read(text: string, depth = 0): Generator<Step> {
		const hasRecords = depth <= MAX_NESTING && MAY_HOLD_FIELD.test(text);
		const records = hasRecords ? new RecordSplitter().recordsOf(text) : [];
		for (const [found] of this.readRecords(text, records, depth)) yield found;
	}

	/** Reads these records of a text, and all that stands between them. */
	*readRecords(text: string, records: Iterable<RecordText>, depth = 0): Generator<PlacedStep> {
		const progress: Progress = { done: 0, inJson: false };
		for (const record of records) {
			for (const value of valuesOf(record, this.isSkipped)) {
				const [start, end] = [record.start + value.start, record.start + value.end];
				if (start > progress.done) yield* this.readProse(text, start, progress);
				for (const found of readField(value, (inner) => this.read(inner, depth + 1)))
					yield [found, start, end];
				progress.done = end;
			}
			yield PAUSE;
		}
		yield* this.readProse(text, text.length, progress);
	}

	private *readProse(text: string, end: number, progress: Progress): Generator<PlacedStep> {
		for (const chunk of chunksOf(text.slice(progress.done, end))) {
			progress.inJson ||= holdsJson(chunk);
			const isShort = chunk.length <= MAX_SHORT_LENGTH && !chunk.includes('\\');
			for (const found of isShort ? this.scanShort(chunk) : scan(chunk, progress.inJson))
				yield [found, progress.done, end];
			if (!isShort) yield PAUSE;
		}
	}
}

/** Takes each indicator that is found, and returns `false` when it has enough. */
type Collector = (indicator: Observable) => boolean;

/** Goes through the steps of a reading without holding n8n's thread. */
export async function collectInTurns(steps: Iterable<Step>, collect: Collector): Promise<void> {
	for (const found of steps) {
		if (turnIsOver()) await nextTurn();
		if (found && !collect(found)) return;
	}
}

export function scanInTurns(text: string, collect: Collector): Promise<void> {
	return collectInTurns(new TextReader().read(text), collect);
}
