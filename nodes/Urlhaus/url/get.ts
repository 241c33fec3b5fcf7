import { textField } from '../../shared/fields/field';
import { numericId, pastedText } from '../../shared/fields/identifiers';
import { foundOrNot, outputFields } from '../../shared/fields/output';
import { urlById, urlByValue } from '../../shared/services/urlhaus/queries';
import { normalizeUrl, URL_VIEW } from '../../shared/services/urlhaus/records';
import { defineOperation } from '../../shared/runtime/operation';

export const get = defineOperation({
	value: 'get',
	name: 'Get',
	action: 'Get URL',
	description:
		'Fetch what URLhaus knows of one exact URL. It lists malware downloads only, not phishing.',
	query: 'url/',
	fields: {
		url: textField(
			{
				displayName: 'URL',
				placeholder: 'e.g. hxxp://bad[.]example/a.exe',
				description: 'The URL with its scheme, plain or defanged',
			},
			// URLhaus stores URLs as they were reported, so this one keeps its case.
			pastedText.refine(
				(url) => /^[a-z]+:\/\/\S/i.test(url),
				'must be a URL with its scheme, such as http://',
			),
		),
		...outputFields(URL_VIEW),
	},
	async run(input, { client }) {
		const raw = await urlByValue(client, input.url);
		const url = raw && { raw, fields: normalizeUrl(raw) };
		return foundOrNot(url, URL_VIEW, input, { url: input.url });
	},
});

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
		const url = raw && { raw, fields: normalizeUrl(raw) };
		return foundOrNot(url, URL_VIEW, input, { id: input.urlId });
	},
});
