import { textField } from '../../shared/fields/field';
import { numericId } from '../../shared/fields/identifiers';
import { foundOrNot, outputFields } from '../../shared/fields/output';
import { urlById } from '../../shared/services/urlhaus/queries';
import { normalizeUrl, URL_VIEW } from '../../shared/services/urlhaus/records';
import { defineOperation } from '../../shared/runtime/operation';

export const getById = defineOperation({
	value: 'getById',
	name: 'Get by ID',
	action: 'Get URL by ID',
	description: 'Fetch one URL by its number. Raw and Selected Fields add the files it served.',
	query: 'urlid/',
	fields: {
		urlId: textField(
			{
				displayName: 'URL ID',
				placeholder: 'e.g. 1234567',
				description: "The URL's number in URLhaus",
			},
			numericId,
		),
		...outputFields(URL_VIEW),
	},
	async run(input, { client }) {
		const raw = await urlById(client, input.urlId);
		return foundOrNot(raw && { raw, fields: normalizeUrl(raw) }, URL_VIEW, input, {
			id: input.urlId,
		});
	},
});
