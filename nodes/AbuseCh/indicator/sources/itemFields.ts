import type { IDataObject } from 'n8n-workflow';

import { distinct } from '../../../shared/base/distinct';
import { badInput } from '../../../shared/fields/field';

function isObject(value: unknown): value is IDataObject {
	return typeof value === 'object' && value !== null;
}

/** A CSV file's byte order mark ends up in its first column's name, and keeps that name's quotes there. */
function ownKey(value: IDataObject, name: string): string | undefined {
	return [name, `\uFEFF${name}`, `\uFEFF"${name}"`].find((key) => Object.hasOwn(value, key));
}

function walk(value: unknown, steps: string[]): unknown {
	if (steps.length === 0) return value;
	if (!isObject(value)) return undefined;
	// Longest first: log shippers write keys with dots in them, such as "source.ip".
	for (let length = steps.length; length > 0; length--) {
		const key = ownKey(value, steps.slice(0, length).join('.'));
		if (key !== undefined) return walk(value[key], steps.slice(length));
	}
	if (!Array.isArray(value) || /^\d+$/.test(steps[0])) return undefined;
	const found = value.map((entry) => walk(entry, steps)).filter((entry) => entry !== undefined);
	return found.length > 0 || value.length === 0 ? found : undefined;
}

/** A key in quotes and brackets, as n8n writes one that is dragged in; an index; or a plain key. */
const STEP = /\[(['"])(.*?)\1\]|\[(\d+)\]|\[\]|((?:[^.[]|\[(?!['"\]]|\d+\]))+)/g;

/** `a.b`, `a[0].b`, `a['b-c']`, or `a.b` across every entry of the array `a`. */
export function valueAt(json: IDataObject, path: string): unknown {
	const whole = ownKey(json, path);
	if (whole !== undefined) return json[whole];
	const steps = [...path.matchAll(STEP)].flatMap(
		([, , quoted, index, key]) => quoted ?? index ?? key ?? [],
	);
	return steps.length > 0 ? walk(json, steps) : undefined;
}

/** Names with commas between them, unless the item has a field that is called just that. */
export function fieldNamesIn(json: IDataObject, typed: string): string[] {
	if (!/[,;\n]/.test(typed) || valueAt(json, typed) !== undefined) return [typed];
	const names = typed.match(/(?:\[(['"]).*?\1\]|[^,;\n])+/g) ?? [];
	return distinct(names.map((name) => name.trim()).filter(Boolean));
}

/** A copy with `value` at the dot path. The input item belongs to the node before, and stays as it is. */
export function withValueAt(
	json: IDataObject,
	path: string,
	value: IDataObject[string],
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
