import { ownRules } from '../shared/services/yaraify/queries/rules';
import { searchableList } from '../shared/runtime/dropdowns';
import { locatorField } from '../shared/fields/field';
import { uuid } from '../shared/fields/identifiers';

export const ruleField = locatorField(
	{
		displayName: 'Rule',
		description: 'One of your own rules from the list, or a rule by its yarahub_uuid',
	},
	'searchOwnRules',
	{ name: 'id', displayName: 'By ID', placeholder: 'e.g. 00000000-0000-4000-8000-000000000000' },
	uuid,
);

export const searchOwnRules = searchableList(async (client) =>
	(await ownRules(client)).records.map(({ fields }) => ({
		name: fields.rule_name ?? fields.yarahub_uuid,
		value: fields.yarahub_uuid,
		description: fields.description ?? '',
	})),
);
