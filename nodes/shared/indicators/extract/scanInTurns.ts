import { forEachInTurns, nextTurn, turnIsOver } from '../../base/turns';
import { chunksOf } from '../parse/chunks';
import { substitute } from '../parse/substitution';
import { holdsJson } from './escapes';
import { BETWEEN_FIELDS } from './notations';
import { keyedValuesIn, type PlacedValue } from './records/keyedFields';
import { LogRecord } from './records/logRecord';
import type { Observable } from './records/observable';
import { MAY_HOLD_INDICATOR, readField, type Collector, type Scanner } from './records/readField';
import { RecordSplitter, type RecordText } from './records/recordSplitter';
import { namedCells } from './records/tables';
import { scan } from './scan';
import { isUnderName, type SkipTest } from './skippedFields';

/** As a `Collector`, and is told where the value or the prose stands that held the indicator. */
type PlacedCollector = (indicator: Observable, start: number, end: number) => boolean;

export interface ScanSettings {
	/** Keys at any depth, or dot paths, in any case. Nothing under them is read. */
	skipFields?: readonly string[];
}

/** A value may be a whole record of another log, but not without end. */
const MAX_NESTING = 4;
const MAY_HOLD_FIELD = /[:=>]| from /;

/** The values of a record that are read by their keys. The rest of it is read as prose. */
function valuesOf({ text, headers }: RecordText, isSkipped: SkipTest): PlacedValue[] {
	const record = new LogRecord();
	const cells = namedCells(text, headers)?.filter(([name]) => !isSkipped(`.${name}`));
	const whole = { record, start: 0, end: text.length };
	if (cells) {
		const values = cells.map(([label, value]) => ({
			...whole,
			label,
			value,
			known: record.add(label, value),
		}));
		return [{ ...whole, label: '', value: '' }, ...values];
	}
	if (!MAY_HOLD_FIELD.test(text)) return [];
	const plain = substitute(text, BETWEEN_FIELDS);
	return plain === text ? keyedValuesIn(text, isSkipped) : [{ ...whole, label: '', value: plain }];
}

/** Reads these records of a text, and all that stands between them. Tells whether it got to the end. */
export async function scanRecords(
	text: string,
	records: Iterable<RecordText>,
	collect: PlacedCollector,
	settings: ScanSettings = {},
	depth = 0,
): Promise<boolean> {
	const isSkipped = isUnderName(settings.skipFields);
	const scanValue: Scanner = (value, take) => {
		const inner = depth < MAX_NESTING ? new RecordSplitter().recordsOf(value) : [];
		return scanRecords(value, inner, take, settings, depth + 1);
	};
	let [done, inJson, wantsMore] = [0, false, true];
	const scanProse = async (end: number): Promise<boolean> => {
		for (const chunk of chunksOf(text.slice(done, end))) {
			if (turnIsOver()) await nextTurn();
			inJson ||= holdsJson(chunk);
			const found = MAY_HOLD_INDICATOR.test(chunk) ? scan(chunk, inJson) : [];
			if (found.length > 0)
				await forEachInTurns(found, (one) => (wantsMore = collect(one, done, end)));
			if (!wantsMore) break;
		}
		return wantsMore;
	};
	for (const record of records) {
		if (turnIsOver()) await nextTurn();
		for (const value of valuesOf(record, isSkipped)) {
			const [start, end] = [record.start + value.start, record.start + value.end];
			if (start > done && !(await scanProse(start))) return false;
			if (!(await readField(value, (one) => collect(one, start, end), scanValue))) return false;
			done = end;
		}
	}
	return await scanProse(text.length);
}

/** Scans a text of any length without holding n8n's thread. Tells whether it got to the end. */
export function scanInTurns(
	text: string,
	collect: Collector,
	settings?: ScanSettings,
): Promise<boolean> {
	const records = new RecordSplitter().recordsOf(text);
	return scanRecords(text, records, (indicator) => collect(indicator), settings);
}
