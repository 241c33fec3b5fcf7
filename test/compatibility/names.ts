import type { INodeProperties, INodePropertyOptions } from 'n8n-workflow';

import manifest from '../../package.json';
import { credentialType } from '../support/engine/nodeTypes';
import { forms } from '../support/forms';

function namesOf(prefix: string, { type, options, modes }: Omit<INodeProperties, 'name'>) {
	const choices = /options/i.test(type) ? ((options ?? []) as INodePropertyOptions[]) : [];
	return [
		prefix,
		...choices.map((choice) => `${prefix} can be ${choice.value}`.trim()),
		...(modes ?? []).map(({ name }) => `${prefix} has the mode ${name}`),
	];
}

/** A line for each script, setting and choice that the package offers. */
export function offeredNames() {
	return [
		...Object.keys(manifest.scripts)
			.filter((script) => !script.startsWith('pre'))
			.map((script) => `npm run ${script}`),
		...credentialType.properties.flatMap((property) =>
			namesOf(`${credentialType.name} ${property.name}`, property),
		),
		...forms.flatMap(({ type, name, fields }) =>
			Object.entries(fields)
				.filter(([, { property }]) => property.type !== 'notice')
				.flatMap(([key, field]) =>
					Object.entries(field.children ?? { '': field }).flatMap(([child, { property }]) =>
						namesOf(`${type} ${name} ${key}${child && `.${child}`}`, property),
					),
				),
		),
	];
}
