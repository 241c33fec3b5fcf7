import type { ILoadOptionsFunctions, INodePropertyOptions } from 'n8n-workflow';

import { CREDENTIAL_NAME } from '../shared/api/credential';
import { distinct } from '../shared/base/distinct';
import type { Schema } from '../shared/base/records';
import { locatorField, type Choice, type Field } from '../shared/fields/field';
import { IOC_TYPES } from '../shared/indicators/match/iocValue';
import { askForEditor, searchableList } from '../shared/runtime/dropdowns';
import { KIND_FILTERS } from '../shared/services/threatFox/filters';
import { allFamilies, allIocTypes, allTags } from '../shared/services/threatFox/queries';
import type { IocType } from '../shared/services/threatFox/reference';

export function malwareField(schema: Schema<string>): Field<string> {
	return locatorField(
		{ displayName: 'Malware Family', description: 'The family, by its Malpedia label' },
		'searchMalware',
		{ name: 'name', displayName: 'By Name', placeholder: 'e.g. win.cobalt_strike' },
		schema,
	);
}

export const searchMalware = searchableList(async (client) =>
	(await allFamilies(client)).map(({ fields }) => ({
		name: `${fields.malware_printable ?? fields.malware} (${fields.malware})`,
		value: fields.malware,
		description: fields.malware_alias.join(', '),
	})),
);

export const searchTags = searchableList(async (client) =>
	(await allTags(client)).map(({ fields: { tag } }) => ({ name: tag, value: tag })),
);

function optionsOf(values: string[]): INodePropertyOptions[] {
	return distinct(values)
		.sort()
		.map((value) => ({ name: value, value }));
}

/** The editor asks before it has picked a credential. Until then it gets the usual types. */
async function typePairs(
	host: ILoadOptionsFunctions,
): Promise<Array<Pick<IocType, 'ioc_type' | 'fk_threat_type'>>> {
	if (host.getNode().credentials?.[CREDENTIAL_NAME])
		return (await askForEditor(host, allIocTypes)).map(({ fields }) => fields);
	const threatTypes = KIND_FILTERS.threatTypes.property.options as Array<Choice<string>>;
	return threatTypes.flatMap(({ value }) =>
		[...IOC_TYPES.keys()].map((ioc_type) => ({ ioc_type, fk_threat_type: value })),
	);
}

export async function getThreatTypes(this: ILoadOptionsFunctions): Promise<INodePropertyOptions[]> {
	return optionsOf((await typePairs(this)).map((pair) => pair.fk_threat_type));
}

export const AUTOMATIC = 'auto';

const AUTOMATIC_OPTION = {
	name: 'Automatic',
	value: AUTOMATIC,
	description: 'Takes a mixed list. Hashes go as payload, whatever Threat Type says.',
};

/** Those of the chosen threat type; all of them while that is unset or an expression. */
export async function getIocTypes(this: ILoadOptionsFunctions): Promise<INodePropertyOptions[]> {
	const types = await typePairs(this);
	const threatType = this.getCurrentNodeParameter('threatType');
	const fitting = types.filter((type) => type.fk_threat_type === threatType);
	const options = optionsOf((fitting.length > 0 ? fitting : types).map((type) => type.ioc_type));
	return [AUTOMATIC_OPTION, ...options];
}
