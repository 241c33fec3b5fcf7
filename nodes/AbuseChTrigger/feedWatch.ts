import type { IDataObject } from 'n8n-workflow';

import type { Client } from '../shared/api/client';
import type { Test } from '../shared/fields/filters';
import { selectRecords, type FeedChoice } from '../shared/lists/feedOutput';
import { feedItems, type ServiceFeed } from '../shared/lists/feedResults';
import type { Watch } from './event';

/** The filters and outputs of an event that follows a feed. An export is never emitted empty. */
export function filteredFeed<R extends IDataObject, T extends IDataObject>(
	type: ServiceFeed<T>,
	testFor: (client: Client) => Test<T> | Promise<Test<T>>,
	choice: FeedChoice,
): Pick<Watch<R>, 'standardFormat' | 'sample' | 'toItems'> {
	return {
		standardFormat: type.exports.some(({ value }) => value === choice.output),
		async sample(client, records, count) {
			const latest = await selectRecords(type, records.toReversed(), await testFor(client), count);
			return latest.map(({ raw }) => raw as R).reverse();
		},
		async toItems(list, client) {
			const records = await selectRecords(type, list.records, await testFor(client));
			return records.length === 0
				? []
				: await feedItems(type, { ...list, records }, choice, client);
		},
	};
}
