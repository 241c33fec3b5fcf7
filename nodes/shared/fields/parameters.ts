import type { IDataObject, INodeParameters } from 'n8n-workflow';

import type { Fields } from './field';

export interface ParameterHost {
	getNodeParameter(name: string, fallback?: unknown): unknown;
}

/** What dragging an input field into a parameter writes. */
const FIELD_REFERENCE = /^=\{\{ *\$json((?:\.[A-Za-z_]\w*)+) *\}\}$/;

/**
 * The text that a bare reference to an input field stands for. n8n's expression engine takes most
 * of a millisecond for the same. Anything but text is left to it.
 */
function referencedText(saved: unknown, item: IDataObject | undefined): string | undefined {
	const path = typeof saved === 'string' ? FIELD_REFERENCE.exec(saved)?.[1] : undefined;
	const step = (value: unknown, key: string): unknown =>
		typeof value === 'object' && value && Object.hasOwn(value, key)
			? (value as IDataObject)[key]
			: undefined;
	const value = path?.slice(1).split('.').reduce(step, item);
	return typeof value === 'string' ? value : undefined;
}

export function isExpression(saved: unknown): saved is string {
	return typeof saved === 'string' && saved.startsWith('=');
}

function holdsExpression(saved: unknown): boolean {
	if (typeof saved !== 'object' || saved === null) return isExpression(saved);
	return Object.values(saved).some(holdsExpression);
}

/** Reads and checks a node's parameters. One without an expression is read once for all items. */
export class ParameterReader {
	private readonly constants = new Map<string, unknown>();
	private readonly varying: Set<string>;

	constructor(private readonly saved: INodeParameters) {
		this.varying = new Set(Object.keys(saved).filter((name) => holdsExpression(saved[name])));
	}

	/** Each call gives an object of its own. `item` is what `$json` means, where that is known. */
	read(fields: Fields, source: ParameterHost, item?: IDataObject): Record<string, unknown> {
		const values: Record<string, unknown> = {};
		for (const name in fields) {
			const { property, read, when = {} } = fields[name];
			const isShown = Object.entries(when).every(([other, allowed]) =>
				allowed.some((value) => value === values[other]),
			);
			if (!isShown) continue;
			if (this.constants.has(name)) {
				values[name] = this.constants.get(name);
				continue;
			}
			const saved = this.saved[name];
			const given = referencedText(saved, item) ?? source.getNodeParameter(name, property.default);
			values[name] = read(given, name, saved);
			if (!this.varying.has(name)) this.constants.set(name, values[name]);
		}
		return values;
	}
}
