import { Failure } from '../../base/failure';
import { formatBytes, MAX_TEXT_BYTES } from '../../base/limits';
import { forEachInTurns, nextTurn, turnIsOver } from '../../base/turns';
import { MAX_CHUNK_LENGTH } from '../parse/chunks';
import type { Indicator } from '../parse/classify';
import { wholeIndicator } from '../parse/typedList';
import { hasDrawing } from './drawings';
import { fieldsOf, hasFields, type ItemField } from './itemFields';
import { Occurrences, type Extraction } from './occurrences';
import { decodedTexts, textBytesOf, type AttachmentTaker } from './pastedMail';
import { MAY_HOLD_INDICATOR } from './patterns';
import { LogRecord } from './records/logRecord';
import { readField, type FieldValue } from './records/readField';
import { collectInTurns, TextReader } from './scanInTurns';
import { isUnderName } from './skippedFields';

export interface ItemSettings {
	/** Keys at any depth, or dot paths, in any case. Nothing under them is read. */
	skipFields?: readonly string[];
	onAttachment: AttachmentTaker;
	/** Is told of each field that draws what could be a QR code. */
	onDrawing?: (path: string) => void;
}

const MAY_BE_INDICATOR_KEY = /[:@]|\d\W{1,3}\d|^[\da-f]{32}/i;

/** Where mail APIs put a whole mail, a body or an attachment, in base64. */
const FILE_KEY = /(?:^(?:body)?\.raw|\.contentBytes|^body\.data|attachments?\.(?:content|data))$/i;
const NOT_BASE64 = /[^\w+/=\r\n-]/;

/** What an object or an array counts as. It bounds their number, and so the depth. */
const BYTES_PER_OBJECT = 20;

/** Keys often hold dots, so a key is never taken for a domain or for a URL without a scheme. */
function indicatorInKey(key: string): Indicator | undefined {
	if (key.length > MAX_CHUNK_LENGTH || !MAY_BE_INDICATOR_KEY.test(key)) return undefined;
	const indicator = wholeIndicator(key);
	return indicator?.type === 'domain' || indicator?.schemeGuessed ? undefined : indicator;
}

/** A run of hexadecimal digits is valid base64 too, but it is a hash or an ID. */
function isEncodedFile(text: string, label: string): boolean {
	return FILE_KEY.test(label) && text.length >= 32 && !NOT_BASE64.test(text) && /[g-z]/i.test(text);
}

/** Every field counts, also one without text, since each takes time to visit. */
function bytesOf({ key, value, label }: ItemField): number {
	// A file in base64 has the limits of files.
	const isText = typeof value === 'string' && !isEncodedFile(value, label);
	const textBytes = isText ? textBytesOf(value) : 0;
	return Buffer.byteLength(key) + (hasFields(value) ? BYTES_PER_OBJECT : textBytes || 1);
}

/** The indicators in a text, or in every text of a JSON item with their field paths. Stops once it has `limit`. */
export async function extractFromItem(
	item: unknown,
	limit: number,
	{ onAttachment, onDrawing, skipFields = [] }: ItemSettings,
): Promise<Extraction> {
	const isSkipped = isUnderName(skipFields);
	const fields: Array<[ItemField, FieldValue['known']]> = [];
	let bytes = 0;
	// An item that is too large is refused before any of its text is read.
	await forEachInTurns(fieldsOf(item, isSkipped), (field) => {
		if ((bytes += bytesOf(field)) > MAX_TEXT_BYTES) {
			const fault = `The item holds more text than the limit of ${formatBytes(MAX_TEXT_BYTES)}`;
			const advice = 'Remove the fields that need no check, or split the item.';
			throw new Failure('input', fault, advice, { parameter: 'source' });
		}
		const { key, value, record, keyInRecord } = field;
		const known = record?.add(keyInRecord, value);
		const mayHold =
			typeof value === 'string' && (value.length >= 32 || MAY_HOLD_INDICATOR.test(value));
		if (mayHold || MAY_BE_INDICATOR_KEY.test(key)) fields.push([field, known]);
	});
	const [occurrences, reader] = [new Occurrences(limit), new TextReader(isSkipped)];
	for (const [{ value, path, key, label, record = new LogRecord() }, known] of fields) {
		if (turnIsOver()) await nextTurn();
		if (occurrences.isFull) break;
		const inKey = indicatorInKey(key);
		if (inKey) occurrences.add(inKey, path);
		if (typeof value !== 'string') continue;
		if (isEncodedFile(value, label)) {
			onAttachment(path, Buffer.from(value, 'base64'));
			continue;
		}
		for (const text of await decodedTexts(value, onAttachment)) {
			if (onDrawing && (await hasDrawing(text))) onDrawing(path);
			const steps = readField({ label, value: text, record, known }, (all) => reader.read(all));
			await collectInTurns(steps, (indicator) => {
				occurrences.add(indicator, path);
				return !occurrences.isFull;
			});
		}
	}
	return occurrences.toExtraction();
}
