import { textField } from '../../shared/fields/field';
import { oneName } from '../../shared/fields/identifiers';
import { urlsBy } from '../../shared/services/urlhaus/queries';
import { MAX_RECORDS } from '../../shared/services/urlhaus/service';
import { urlListFields, urlResults } from './list';
import { defineOperation } from '../../shared/runtime/operation';

export const getByTag = defineOperation({
	value: 'getByTag',
	name: 'Get by Tag',
	action: 'Get URLs by tag',
	description: 'List up to 1,000 malware URLs that carry a tag',
	query: 'tag/',
	fields: {
		tag: textField(
			{
				displayName: 'Tag',
				placeholder: 'e.g. Mozi',
				description: 'A tag that reporters put on URLs',
			},
			oneName,
		),
		...urlListFields(MAX_RECORDS),
	},
	run: async (input, context) =>
		urlResults(await urlsBy(context.client, 'tag', input.tag), input, context),
});
