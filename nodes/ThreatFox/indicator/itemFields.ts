import type { IDataObject } from 'n8n-workflow';

import { badInput } from '../../shared/fields/field';

function isObject(value: unknown): value is IDataObject {
	return typeof value === 'object' && value !== null;
}

function walk(value: unknown, steps: string[]): unknown {
	if (steps.length === 0) return value;
	if (!isObject(value)) return undefined;
	// Longest first: log shippers write keys with dots in them, such as "source.ip".
	for (let length = steps.length; length > 0; length--) {
		const key = steps.slice(0, length).join('.');
		if (Object.hasOwn(value, key)) return walk(value[key], steps.slice(length));
	}
	if (!Array.isArray(value) || /^\d+$/.test(steps[0])) return undefined;
	const found = value.map((entry) => walk(entry, steps)).filter((entry) => entry !== undefined);
	return found.length > 0 || value.length === 0 ? found : undefined;
}

/** `a.b`, `a[0].b`, or `a.b` across every entry of the array `a`. */
export function valueAt(json: IDataObject, path: string): unknown {
	return walk(
		json,
		path
			.replace(/\[(\d+)\]/g, '.$1')
			.replaceAll('[]', '')
			.split('.'),
	);
}

/** A copy with `value` at the dot path. The input item belongs to the node before, and stays as it is. */
export function withValueAt(
	json: IDataObject,
	path: string,
	value: IDataObject | IDataObject[],
): IDataObject {
	const [key, ...deeper] = path.split('.');
	if (deeper.length === 0) return { ...json, [key]: value };
	const inner = (Object.hasOwn(json, key) ? json[key] : undefined) ?? {};
	if (isObject(inner) && !Array.isArray(inner))
		return { ...json, [key]: withValueAt(inner, deeper.join('.'), value) };
	throw badInput(
		'Output Field',
		'options.outputField',
		'leads through a field that is not an object',
		`The field is: ${key}`,
	);
}
