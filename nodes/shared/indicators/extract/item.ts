import { Failure } from '../../base/failure';
import { formatBytes, MAX_TEXT_BYTES } from '../../base/limits';
import { forEachInTurns, nextTurn, turnIsOver } from '../../base/turns';
import { MAX_CHUNK_LENGTH } from '../parse/chunks';
import type { Indicator } from '../parse/classify';
import { urlWithSpacedPath } from '../parse/fieldNotations';
import { wholeIndicator } from '../parse/typedList';
import { fieldsOf, hasFields, type ItemField } from './itemFields';
import { keyRulesOut } from './lookalikes';
import { Occurrences, type Extraction } from './occurrences';
import { ItemPairFinder } from './pairs/inItem';
import { scanText, type TextSettings } from './text';

export interface ItemSettings extends TextSettings {
	/** Keys at any depth, or dot paths, in any case. Nothing under them is read. */
	skipFields?: readonly string[];
}

/** Every indicator has one of these signs, in whatever notation, or is as long as a hash. */
const MAY_HOLD_INDICATOR = /^[^]{32}|[.:%&=(\\。．｡]|dot/i;
const MAY_BE_INDICATOR_KEY = /[:@]|\d\W{1,3}\d|^[\da-f]{32}/i;
const URL_KEY = /(?:url|uri|link|href|referr?er)s?(?:[._](?:full|original))?$/i;
const SCHEMA_KEY = /(?:\$schema|xmlns(?::\w+)?|@odata\.\w+)$/;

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

/** A field that is named for a URL holds it whole, with any space or comma in it. */
function wholeUrl(text: string, label: string): Indicator | undefined {
	if (text.length > MAX_CHUNK_LENGTH || !URL_KEY.test(label) || /&amp;|\\/.test(text))
		return undefined;
	const indicator = wholeIndicator(text) ?? urlWithSpacedPath(text);
	return indicator?.type === 'url' ? indicator : undefined;
}

/** A run of hexadecimal digits is valid base64 too, but it is a hash or an ID. */
function isEncodedFile(text: string, label: string): boolean {
	return FILE_KEY.test(label) && text.length >= 32 && !NOT_BASE64.test(text) && /[g-z]/i.test(text);
}

/** Every field counts, also one without text, since each takes time to visit. */
function* withinSizeLimit(fields: Iterable<ItemField>): Generator<ItemField> {
	let bytes = 0;
	for (const field of fields) {
		const { key, value } = field;
		const textBytes = typeof value === 'string' ? Buffer.byteLength(value) : 0;
		bytes += Buffer.byteLength(key) + (hasFields(value) ? BYTES_PER_OBJECT : textBytes || 1);
		if (bytes > MAX_TEXT_BYTES) {
			const fault = `The item holds more text than the limit of ${formatBytes(MAX_TEXT_BYTES)}`;
			throw new Failure('input', fault, 'Remove the fields that need no check, or split the item.');
		}
		yield field;
	}
}

/** The indicators in every text of a JSON item, with their field paths. Stops once it has `limit`. */
export async function extractFromItem(
	item: unknown,
	limit: number,
	{ onAttachment, skipFields = [] }: ItemSettings = {},
): Promise<Extraction> {
	// The first walk refuses an item that is too large, before any of its text is read.
	const finder = new ItemPairFinder();
	await forEachInTurns(withinSizeLimit(fieldsOf(item, skipFields)), (field) => finder.add(field));
	const pairsByField = await finder.pairs();
	const occurrences = new Occurrences(limit);
	for (const { value, path, key, label, number, record } of fieldsOf(item, skipFields)) {
		if (turnIsOver()) await nextTurn();
		if (occurrences.isFull) break;
		const inKey = indicatorInKey(key);
		if (inKey) occurrences.add(inKey, path);
		const paired = pairsByField.get(number);
		for (const pair of paired ?? []) occurrences.add(pair, path);
		if (paired || typeof value !== 'string' || !MAY_HOLD_INDICATOR.test(value)) continue;
		if (SCHEMA_KEY.test(label)) continue;
		if (onAttachment && isEncodedFile(value, label)) {
			onAttachment(path, Buffer.from(value, 'base64'));
			continue;
		}
		const collect = (indicator: Indicator): boolean => {
			if (!keyRulesOut(label, value, indicator) && !finder.isPaired(indicator, record))
				occurrences.add(indicator, path);
			return !occurrences.isFull;
		};
		const url = wholeUrl(value, label);
		if (url) collect(url);
		else await scanText(value, collect, { onAttachment });
	}
	return occurrences.toExtraction();
}
