import type { IDataObject } from 'n8n-workflow';

import { allOf } from '../shared/fields/filters';
import { subjectOf } from '../shared/indicators/match/iocValue';
import type { FeedType } from '../shared/lists/feed';
import { policyOf, recordTest } from '../shared/services/feedFilters';
import { feedItems, selectRecords, type FeedInput } from '../shared/services/feedResults';
import type { Watch } from './event';

/** The filters and outputs of an event that follows a feed. A list is never emitted empty. */
export function filteredFeed<R extends IDataObject, T extends IDataObject>(
	type: FeedType<T>,
	input: FeedInput,
): Pick<Watch<R>, 'standardFormat' | 'sample' | 'toItems'> {
	return {
		standardFormat: type.exports.some((name) => name === input.output),
		async sample(client, records, count) {
			let test = await recordTest(type.publisher, client, input.filters);
			if (input.output === 'blocklist') {
				const policy = await policyOf(client, input.filters, true);
				test = allOf([
					test,
					(record) => !policy.objectionTo(type.publisher.name, record, subjectOf(record.ioc)),
				]);
			}
			const latest = await selectRecords(type, records.toReversed(), test, count);
			return latest.map(({ raw }) => raw as R).reverse();
		},
		async toItems(list, client) {
			const { items, count } = await feedItems(type, list, input, client);
			return count > 0 ? items : [];
		},
	};
}
