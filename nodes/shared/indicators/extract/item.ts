import { COMBINED_FILES_KEY } from '../../base/combinedFiles';
import { Failure } from '../../base/failure';
import { formatBytes, MAX_TEXT_BYTES } from '../../base/limits';
import { forEachInTurns, nextTurn, turnIsOver } from '../../base/turns';
import { MAX_CHUNK_LENGTH } from '../parse/chunks';
import type { Indicator } from '../parse/classify';
import { urlWithSpacedPath } from '../parse/fieldNotations';
import { wholeIndicator } from '../parse/typedList';
import { keyRulesOut } from './lookalikes';
import { Occurrences, type Extraction } from './occurrences';
import { scanText } from './text';

interface Field {
	value: unknown;
	path: string;
	/** Its own key. An entry of an array has none. */
	key: string;
	/** The last two keys on its path, which say what the value is: `user.name`. */
	label: string;
}

/** Every indicator has one of these signs, in whatever notation, or is a hash. */
const MAY_HOLD_INDICATOR = /[.:%&=(\\。．｡]|dot|\w{32}/i;
const MAY_BE_INDICATOR_KEY = /[:@]|\d\W{1,3}\d|^[\da-f]{32}/i;
const URL_KEY = /(?:url|uri|link|href|referr?er)s?(?:[._](?:full|original))?$/i;
const SCHEMA_KEY = /(?:\$schema|xmlns(?::\w+)?|@odata\.\w+)$/;

function* childrenOf(
	{ value, path, key: parentKey, label }: Field,
	isRoot: boolean,
): Generator<Field> {
	if (Array.isArray(value)) {
		for (const [index, entry] of value.entries()) {
			yield { value: entry, path: `${path}[${index}]`, key: '', label };
		}
		return;
	}
	const record = value as Record<string, unknown>;
	for (const key of Object.keys(record)) {
		if (isRoot && key === COMBINED_FILES_KEY) continue;
		const keys = `${parentKey || label.slice(-40)}.${key}`;
		yield {
			value: record[key],
			path: isRoot ? key : `${path}.${key}`,
			key,
			label: keys.slice(-80),
		};
	}
}

/** Depth first, on a stack of its own, since JSON can be nested deeper than calls can. */
function* fieldsOf(item: unknown): Generator<Field> {
	const root = { value: item, path: '', key: '', label: '' };
	const stack: Array<{ fields: Iterator<Field, unknown>; owner?: unknown }> = [
		{ fields: [root].values() },
	];
	// An item that a Code node built may refer to itself.
	const owners = new Set<unknown>();
	while (stack.length > 0) {
		const next = stack[stack.length - 1].fields.next();
		if (next.done) {
			owners.delete(stack.pop()?.owner);
			continue;
		}
		yield next.value;
		const { value } = next.value;
		if (typeof value !== 'object' || !value || ArrayBuffer.isView(value) || owners.has(value))
			continue;
		owners.add(value);
		stack.push({ fields: childrenOf(next.value, next.value === root), owner: value });
	}
}

/** Keys are full of dots, so one that reads as a domain, or as one with a path, is just a key. */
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

/** The fields that are worth reading. Refuses an item that is too large before any is read. */
async function candidateFields(item: unknown): Promise<Field[]> {
	const fields: Field[] = [];
	let bytes = 0;
	await forEachInTurns(fieldsOf(item), (field) => {
		const text = typeof field.value === 'string' ? field.value : '';
		bytes += Buffer.byteLength(text);
		if (bytes > MAX_TEXT_BYTES) {
			const fault = `The item holds more text than the limit of ${formatBytes(MAX_TEXT_BYTES)}`;
			throw new Failure('input', fault, 'Remove the fields that need no check, or split the item.');
		}
		if (MAY_HOLD_INDICATOR.test(text) || MAY_BE_INDICATOR_KEY.test(field.key)) fields.push(field);
	});
	return fields;
}

/** The indicators in every text of a JSON item, with their field paths. Stops once it has `limit`. */
export async function extractFromItem(item: unknown, limit: number): Promise<Extraction> {
	const occurrences = new Occurrences(limit);
	for (const { value, path, key, label } of await candidateFields(item)) {
		if (turnIsOver()) await nextTurn();
		if (occurrences.isFull) break;
		const inKey = indicatorInKey(key);
		if (inKey) occurrences.add(inKey, path);
		if (typeof value !== 'string' || SCHEMA_KEY.test(label)) continue;
		const collect = (indicator: Indicator): boolean => {
			if (!keyRulesOut(label, value, indicator)) occurrences.add(indicator, path);
			return !occurrences.isFull;
		};
		const url = wholeUrl(value, label);
		if (url) collect(url);
		else await scanText(value, collect);
	}
	return occurrences.toExtraction();
}
