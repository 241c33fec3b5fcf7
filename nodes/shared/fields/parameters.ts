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

/** The expressions in a saved parameter, at any depth, without their opening "=". */
function expressionsIn(saved: unknown): string[] {
	if (isExpression(saved)) return [saved.slice(1)];
	return typeof saved === 'object' && saved ? Object.values(saved).flatMap(expressionsIn) : [];
}

/** Reads and checks a node's parameters. One without an expression is read once for all items. */
export class ParameterReader {
	private readonly constants = new Map<string, unknown>();
	private readonly varying: Set<string>;
	private forAllItems: Record<string, unknown> | undefined;

	constructor(private readonly saved: INodeParameters) {
		this.varying = new Set(
			Object.keys(saved).filter((name) => expressionsIn(saved[name]).length > 0),
		);
	}

	/** `item` is what `$json` means, where that is known. */
	read(fields: Fields, source: ParameterHost, item?: IDataObject): Record<string, unknown> {
		if (this.forAllItems) return this.forAllItems;
		const values: Record<string, unknown> = {};
		for (const name in fields) {
			const { property, read, when } = fields[name];
			const shown =
				!when ||
				Object.entries(when).every(([other, allowed]) =>
					allowed.some((value) => value === values[other]),
				);
			if (!shown) continue;
			values[name] = this.constants.has(name)
				? this.constants.get(name)
				: read(
						referencedText(this.saved[name], item) ??
							source.getNodeParameter(name, property.default),
						name,
						this.saved[name],
					);
			if (!this.varying.has(name)) this.constants.set(name, values[name]);
		}
		if (this.varying.size === 0) this.forAllItems = values;
		return values;
	}
}
