import { listFields } from '../../shared/fields/output';
import { cappedResults } from '../../shared/runtime/feedResults';
import { recentPayloads } from '../../shared/services/urlhaus/queries';
import { PAYLOAD_VIEW, shapePayload } from '../../shared/services/urlhaus/records';
import { MAX_RECORDS, URLHAUS } from '../../shared/services/urlhaus/service';
import { defineOperation } from '../../shared/runtime/operation';

export const getRecent = defineOperation({
	value: 'getRecent',
	name: 'Get Recent',
	action: 'Get recent payloads',
	description: 'List up to 1,000 files that listed URLs served in the last 3 days',
	query: 'payloads/recent/',
	fields: listFields(PAYLOAD_VIEW, MAX_RECORDS),
	async run(input, { client }) {
		const { records, unreadable } = await recentPayloads(client, input.limit);
		const list = {
			records: records.map((raw) => ({ raw, fields: shapePayload(raw) })),
			unreadable,
		};
		return cappedResults(
			{ source: URLHAUS.name, view: PAYLOAD_VIEW, cap: MAX_RECORDS },
			list,
			input,
			client,
		);
	},
});
