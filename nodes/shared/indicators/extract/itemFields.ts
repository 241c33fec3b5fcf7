import { COMBINED_FILES_KEY } from '../../base/combinedFiles';
import { LogRecord } from './records/logRecord';
import type { SkipTest } from './skippedFields';

export interface ItemField {
	value: unknown;
	/** As `alert.urls[0]`. A long one is cut. */
	path: string;
	/** Its own key. An entry of an array has none. */
	key: string;
	/** The last two keys on its path, which say what the value is: `user.name`. A neighbour may name it too. */
	label: string;
	/** The keys on its path, without the indexes. A long one keeps its end. */
	keys: string;
	/** That of the nearest object above it that is the item, an entry of an array, or very deep. */
	record?: LogRecord;
	/** The keys that lead to it from its record. */
	keyInRecord: string;
}

// Every field under a key repeats that key, so uncut paths would outgrow the item many times over.
const MAX_PATH_LENGTH = 200;
const MAX_LABEL_KEY_LENGTH = 40;

function pathTo(parentPath: string, step: string): string {
	if (parentPath.length > MAX_PATH_LENGTH) return parentPath;
	const path = parentPath + step.slice(0, MAX_PATH_LENGTH + 1);
	return path.length > MAX_PATH_LENGTH ? `${path.slice(0, MAX_PATH_LENGTH)}…` : path;
}

export function hasFields(value: unknown): value is object {
	return typeof value === 'object' && value !== null && !ArrayBuffer.isView(value);
}

/** In a command's arguments, an option names the value after it. */
const OPTION = /^--[\w-]{1,40}$/;
const ATTRIBUTE_NAME = /^[\w-]{1,40}$/;

const matching = (pattern: RegExp, value: unknown): string | undefined =>
	typeof value === 'string' && pattern.test(value) ? value : undefined;

/** Headers, tags and an event's data from XML come as `{name, value}`, where the name is the real key. */
function attributeName(key: string, object: Record<string, unknown>): string | undefined {
	if (!/^(?:[Vv]alue|_|#text)$/.test(key) || Object.keys(object).length !== 2) return undefined;
	const name = object.name ?? object.Name ?? object['@Name'] ?? object.key ?? object.Key;
	return matching(ATTRIBUTE_NAME, name);
}

function* childrenOf(parent: ItemField, isRoot: boolean): Generator<ItemField> {
	const { value, path, label, keys, record, keyInRecord } = parent;
	if (Array.isArray(value)) {
		for (const [index, entry] of value.entries()) {
			const name = matching(OPTION, value[index - 1]) ?? label;
			yield { ...parent, value: entry, path: pathTo(path, `[${index}]`), key: '', label: name };
		}
		return;
	}
	const object = value as Record<string, unknown>;
	const parentKey = (parent.key || label).slice(-MAX_LABEL_KEY_LENGTH);
	const parentKeys = keys.slice(-MAX_PATH_LENGTH);
	const isRecord = parent.key === '' || keyInRecord.length > MAX_PATH_LENGTH / 2;
	const ownRecord = new LogRecord(record);
	for (const key of Object.keys(object)) {
		if (isRoot && key === COMBINED_FILES_KEY) continue;
		const name = attributeName(key, object);
		const keyEnd = name ?? key.slice(-MAX_PATH_LENGTH);
		const opensRecord = isRecord && !(name && record);
		yield {
			value: object[key],
			path: pathTo(path, isRoot ? key : `.${key}`),
			key,
			label: `${parentKey}.${keyEnd.slice(-MAX_LABEL_KEY_LENGTH)}`,
			keys: `${parentKeys}.${key.slice(-MAX_PATH_LENGTH)}`,
			record: opensRecord ? ownRecord : record,
			keyInRecord: opensRecord ? keyEnd : `${keyInRecord}.${keyEnd}`,
		};
	}
}

/** Depth first, on a stack of its own, since JSON can be nested deeper than calls can. */
export function* fieldsOf(item: unknown, isSkipped: SkipTest): Generator<ItemField> {
	const root = { value: item, path: '', key: '', label: '', keys: '', keyInRecord: '' };
	const stack: Array<Iterator<ItemField, unknown>> = [[root].values()];
	// The objects that a Code node built may refer to each other, so each is read only once.
	const visited = new Set<object>();
	while (stack.length > 0) {
		const next = stack[stack.length - 1].next();
		if (next.done) {
			stack.pop();
			continue;
		}
		const field = next.value;
		if (isSkipped(field.keys)) continue;
		yield field;
		if (!hasFields(field.value) || visited.has(field.value)) continue;
		visited.add(field.value);
		stack.push(childrenOf(field, field === root));
	}
}
