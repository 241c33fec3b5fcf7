import { badInput, textField } from '../../shared/fields/field';
import { oneName } from '../../shared/fields/identifiers';
import { urlsBy } from '../../shared/services/urlhaus/queries';
import { idOf, type RawUrl } from '../../shared/services/urlhaus/records';
import { MAX_RECORDS } from '../../shared/services/urlhaus/service';
import { urlListFields, urlResults } from './list';
import { defineOperation } from '../../shared/runtime/operation';

/** The service gives a row for each pair of a URL and a file. */
function groupedByUrl(rows: RawUrl[]): RawUrl[] {
	const urls = new Map<string, RawUrl & { payloads: RawUrl[] }>();
	for (const row of rows) {
		const url = urls.get(idOf(row)) ?? { ...row, payloads: [] };
		url.payloads.push(row);
		urls.set(idOf(row), url);
	}
	return [...urls.values()];
}

export const getBySignature = defineOperation({
	value: 'getBySignature',
	name: 'Get by Signature',
	action: 'Get URLs by signature',
	description:
		'List URLs that served files of one malware family. They come without tags and without the date they were added.',
	query: 'signature/',
	fields: {
		signature: textField(
			{
				displayName: 'Signature',
				placeholder: 'e.g. Heodo',
				description: 'The malware family, as URLhaus spells it',
			},
			oneName,
		),
		...urlListFields(MAX_RECORDS),
	},
	check({ filters }) {
		if (filters.tags.length === 0) return;
		const advice = 'URLhaus sends no tags here, so nothing would pass. Use Get by Tag instead.';
		throw badInput('Tags', 'filters.tags', 'cannot filter URLs by signature', advice);
	},
	async run(input, context) {
		const list = await urlsBy(context.client, 'signature', input.signature);
		const records = input.output === 'raw' ? list.records : groupedByUrl(list.records);
		return await urlResults({ ...list, records }, input, context);
	},
});
