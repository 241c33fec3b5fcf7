import type { INodeProperties, INodePropertyOptions } from 'n8n-workflow';

import manifest from '../../package.json';
import { credentialType, packageNodes } from '../support/engine/nodeTypes';
import { forms } from '../support/forms';

function namesOf(
	prefix: string,
	property: Omit<INodeProperties, 'name'>,
	value: unknown = property.default,
) {
	const choices = /options/i.test(property.type)
		? ((property.options ?? []) as INodePropertyOptions[])
		: [];
	return [
		`${prefix} = ${JSON.stringify(value)}`,
		...choices.map((choice) => `${prefix} can be ${choice.value}`),
		...(property.modes ?? []).map(({ name }) => `${prefix} has the mode ${name}`),
	];
}

/** A line for each name, value, default and script that the package offers. */
export function offeredNames() {
	return [
		...Object.keys(manifest.scripts).map((script) => `npm run ${script}`),
		...credentialType.properties.flatMap((property) =>
			namesOf(`${credentialType.name} ${property.name}`, property),
		),
		...packageNodes().flatMap(({ description: { name, properties } }) =>
			properties
				.filter((property) => ['resource', 'operation', 'event'].includes(property.name))
				// What a workflow saved with a node's first version falls back on.
				.filter(({ displayOptions }) => displayOptions?.show?.['@version']?.includes(1) ?? true)
				.map(
					(property) =>
						`${name} ${property.displayOptions?.show?.resource ?? 'node'} ${property.name} = ${property.default}`,
				),
		),
		...forms.flatMap(({ type, name, fields }) =>
			Object.entries(fields).flatMap(([key, field]) =>
				Object.entries(field.children ?? { '': field }).flatMap(
					([child, { property, whenAbsent }]) =>
						namesOf(`${type} ${name} ${key}${child && `.${child}`}`, property, whenAbsent),
				),
			),
		),
	];
}
