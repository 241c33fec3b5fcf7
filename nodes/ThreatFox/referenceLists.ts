import { choiceField, textField } from '../shared/fields/field';
import { oneName } from '../shared/fields/identifiers';
import { listFields, listResults } from '../shared/fields/output';
import { defineOperation } from '../shared/runtime/operation';
import {
	allFamilies,
	allIocTypes,
	allTags,
	familiesNamed,
} from '../shared/services/threatFox/queries';
import { FAMILY_VIEW, IOC_TYPE_VIEW, TAG_VIEW } from '../shared/services/threatFox/reference';

export const getAllFamilies = defineOperation({
	value: 'getAll',
	name: 'Get Many',
	action: 'Get many malware families',
	description: 'List the families ThreatFox knows, with their labels and aliases',
	query: 'malware_list',
	fields: listFields(FAMILY_VIEW),
	run: async (input, { client }) => listResults(await allFamilies(client), FAMILY_VIEW, input),
});

export const getLabel = defineOperation({
	value: 'getLabel',
	name: 'Get Label',
	action: 'Get malware family label',
	description: 'Find the Malpedia label for a name or alias',
	query: 'get_label',
	fields: {
		malwareName: textField(
			{
				displayName: 'Malware Name',
				placeholder: 'e.g. Cobalt Strike',
				description: 'A name or alias of the family',
			},
			oneName,
		),
		...listFields(FAMILY_VIEW),
	},
	options: {
		platform: choiceField(
			{ displayName: 'Platform', default: '', description: 'Only families for this platform' },
			[
				{ name: 'Android', value: 'apk' },
				{ name: 'Any', value: '' },
				{ name: 'Java', value: 'jar' },
				{ name: 'Linux', value: 'elf' },
				{ name: 'macOS', value: 'osx' },
				{ name: 'Windows', value: 'win' },
			],
		),
	},
	async run(input, { client }) {
		const platform = input.options.platform || undefined;
		const families = await familiesNamed(client, input.malwareName, platform);
		return listResults(families, FAMILY_VIEW, input);
	},
});

export const getAllIocTypes = defineOperation({
	value: 'getAll',
	name: 'Get Many',
	action: 'Get many IOC types',
	description: 'List the pairs of threat type and IOC type that can be submitted',
	query: 'types',
	fields: listFields(IOC_TYPE_VIEW),
	run: async (input, { client }) => listResults(await allIocTypes(client), IOC_TYPE_VIEW, input),
});

export const getAllTags = defineOperation({
	value: 'getAll',
	name: 'Get Many',
	action: 'Get many tags',
	description: 'List the tags in use, with when each was first and last seen',
	query: 'tag_list',
	fields: listFields(TAG_VIEW),
	run: async (input, { client }) => listResults(await allTags(client), TAG_VIEW, input),
});
