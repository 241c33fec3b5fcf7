import { COMBINED_FILES_KEY } from '../../base/combinedFiles';

export interface ItemField {
	value: unknown;
	/** As `alert.urls[0]`. A long one is cut. */
	path: string;
	/** Its own key. An entry of an array has none. */
	key: string;
	/** The last two keys on its path, which say what the value is: `user.name`. */
	label: string;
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

function* childrenOf(parent: ItemField, isRoot: boolean): Generator<ItemField> {
	const { value, path, label } = parent;
	if (Array.isArray(value)) {
		for (const [index, entry] of value.entries()) {
			yield { value: entry, path: pathTo(path, `[${index}]`), key: '', label };
		}
		return;
	}
	const record = value as Record<string, unknown>;
	const parentKey = (parent.key || label).slice(-MAX_LABEL_KEY_LENGTH);
	for (const key of Object.keys(record)) {
		if (isRoot && key === COMBINED_FILES_KEY) continue;
		yield {
			value: record[key],
			path: pathTo(path, isRoot ? key : `.${key}`),
			key,
			label: `${parentKey}.${key.slice(-MAX_LABEL_KEY_LENGTH)}`,
		};
	}
}

/** Depth first, on a stack of its own, since JSON can be nested deeper than calls can. */
export function* fieldsOf(item: unknown): Generator<ItemField> {
	const root = { value: item, path: '', key: '', label: '' };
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
		yield field;
		if (!hasFields(field.value) || visited.has(field.value)) continue;
		visited.add(field.value);
		stack.push(childrenOf(field, field === root));
	}
}
