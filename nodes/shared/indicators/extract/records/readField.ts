import { MAX_CHUNK_LENGTH } from '../../parse/chunks';
import type { Indicator } from '../../parse/classify';
import { urlWithSpacedPath } from '../../parse/fieldNotations';
import { wholeIndicator } from '../../parse/typedList';
import { keyRulesOut } from '../lookalikes';
import { MAY_HOLD_INDICATOR } from '../patterns';
import type { LogRecord } from './logRecord';
import type { Observable } from './observable';
import type { RecordField } from './recordField';

/** What one short step of reading has found, if anything. A caller can take turns between steps. */
export type Step = Observable | undefined;

/** A value of an item, of a table or of a line of a log. */
export interface FieldValue {
	/** The keys that say what the value is. */
	label: string;
	value: string;
	record: LogRecord;
	/** What `record` made of it. */
	known?: RecordField;
}

const URL_KEY = /(?:url|uri|link|href|referr?er)s?(?:[._](?:full|original))?$/i;
const SCHEMA_KEY = /(?:\$schema|xmlns(?::\w+)?|@odata\.\w+)$/;

/**
 * A field that is named for a URL holds it whole, with any space or comma in it. A name that was
 * asked for is a name, even if it looks like code.
 */
function wholeValue({ label, value, known }: FieldValue): Indicator | undefined {
	const isRequest = known?.role.request === 'certain';
	if (value.length > MAX_CHUNK_LENGTH || !(isRequest || URL_KEY.test(label))) return undefined;
	if (/&amp;|\\|in-addr/i.test(value)) return undefined;
	const indicator = wholeIndicator(value) ?? urlWithSpacedPath(value);
	return indicator?.type === (isRequest && !value.includes('/') ? 'domain' : 'url')
		? indicator
		: undefined;
}

/** Reads a value as its key and its record have it. */
export function* readField(
	field: FieldValue,
	search: (text: string) => Iterable<Step>,
): Generator<Step> {
	const { label, value, record, known } = field;
	const pairs = known ? record.pairsAt(known) : [];
	if (pairs.length > 0) return yield* pairs;
	if (!MAY_HOLD_INDICATOR.test(value) || SCHEMA_KEY.test(label)) return;
	const whole = wholeValue(field);
	for (const found of whole ? [whole] : search(value)) {
		const counts = found && !keyRulesOut(label, value, found) && !record.rulesOut(found, known);
		yield counts ? record.observe(found, known) : undefined;
	}
}
