import { outputFields, present } from '../../shared/fields/output';
import type { Normalized } from '../../shared/base/records';
import { searchSamples } from '../../shared/services/malwareBazaar/queries';
import { SAMPLE_VIEW, type Sample } from '../../shared/services/malwareBazaar/records';
import { checkedSearch, sampleSearchFields } from '../../shared/services/malwareBazaar/searches';
import { defineEvent, oldestFirst, type Watch } from '../event';
import { LATEST_IDS } from '../seen';

export const newSample = defineEvent({
	value: 'newSample',
	name: 'New Sample',
	action: 'On new malware sample',
	description:
		'A new sample on MalwareBazaar has a tag, family, file type, rule, hash or certificate',
	fields: { ...sampleSearchFields, ...outputFields(SAMPLE_VIEW) },
	watch(input): Watch<Normalized<Sample>> {
		const search = checkedSearch(input);
		return {
			subject: `${input.searchBy} ${search.term}`,
			retention: LATEST_IDS,
			fetch: async ({ client }) => oldestFirst(await searchSamples(client, search)),
			idOf: ({ fields }) => fields.sha256_hash,
			timeOf: ({ fields }) => fields.last_seen ?? fields.first_seen,
			toItems: ({ records }) => records.map((sample) => present(sample, SAMPLE_VIEW, input)),
		};
	},
});
