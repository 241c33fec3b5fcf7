import type { INodeParameters } from 'n8n-workflow';

import type { Fields } from './field';

interface ParameterSource {
	getNodeParameter(name: string, fallback?: unknown): unknown;
}

/** Reads and checks a node's parameters. One without an expression is read once for all items. */
export class ParameterReader {
	private readonly constants = new Map<string, unknown>();
	private readonly varying: Set<string>;

	constructor(saved: INodeParameters) {
		// An expression is text that opens with "=", at any depth.
		this.varying = new Set(
			Object.keys(saved).filter((name) => JSON.stringify([saved[name]]).includes('"=')),
		);
	}

	read(fields: Fields, source: ParameterSource): Record<string, unknown> {
		const values: Record<string, unknown> = {};
		for (const [name, { property, read, when = {} }] of Object.entries(fields)) {
			const shown = Object.entries(when).every(([other, allowed]) =>
				allowed.some((value) => value === values[other]),
			);
			if (!shown) continue;
			values[name] = this.constants.has(name)
				? this.constants.get(name)
				: read(source.getNodeParameter(name, property.default), name);
			if (!this.varying.has(name)) this.constants.set(name, values[name]);
		}
		return values;
	}
}
