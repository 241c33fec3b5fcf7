import { listFields } from '../../shared/fields/output';
import { defineOperation } from '../../shared/runtime/operation';
import { cappedResults } from '../../shared/services/feedResults';
import { recentPayloads } from '../../shared/services/urlhaus/queries';
import { PAYLOAD_VIEW } from '../../shared/services/urlhaus/records';
import { MAX_RECORDS, URLHAUS } from '../../shared/services/urlhaus/service';

export const getRecent = defineOperation({
	value: 'getRecent',
	name: 'Get Recent',
	action: 'Get recent payloads',
	description: 'List up to 1,000 files that listed URLs served in the last 3 days',
	query: 'payloads/recent/',
	fields: listFields(PAYLOAD_VIEW, MAX_RECORDS),
	async run(input, { client }) {
		const list = await recentPayloads(client, input.limit);
		return cappedResults(URLHAUS, PAYLOAD_VIEW, list, input, client);
	},
});
