import { iocsByTag } from '../../shared/services/threatFox/queries';
import { MAX_IOCS } from '../../shared/services/threatFox/service';
import { locatorField } from '../../shared/fields/field';
import { oneName } from '../../shared/fields/identifiers';
import { defineOperation } from '../../shared/runtime/operation';
import { iocListFields, iocResults, limitToAsk } from './list';

export const getByTag = defineOperation({
	value: 'getByTag',
	name: 'Get by Tag',
	action: 'Get IOCs by tag',
	description: 'List up to 1,000 IOCs that carry a tag',
	query: 'taginfo',
	fields: {
		tag: locatorField(
			{ displayName: 'Tag', description: 'A tag that reporters put on IOCs' },
			'searchTags',
			{ name: 'name', displayName: 'By Name', placeholder: 'e.g. ClickFix' },
			oneName,
		),
		...iocListFields(MAX_IOCS),
	},
	run: async (input, context) =>
		iocResults(await iocsByTag(context.client, input.tag, limitToAsk(input)), input, context),
});
