import type { IDataObject } from 'n8n-workflow';

import {
	isWholeList,
	presentFeed,
	selectRecords,
	type FeedChoice,
	type FeedType,
} from '../fields/feedOutput';
import type { Test } from '../fields/filters';
import type { LimitChoice, Result } from '../fields/output';
import { formatCount } from '../limits';
import type { RecordList } from '../records';
import { checkResultCount, type Context } from './operation';

/** Filters, then Limit, then the chosen output. */
export async function feedResults<T extends IDataObject>(
	type: FeedType<T>,
	list: RecordList<IDataObject>,
	test: Test<T>,
	choice: FeedChoice & LimitChoice,
	{ client, maxResults }: Context,
): Promise<Result[]> {
	const { limit = Infinity } = choice;
	const allowed = isWholeList(choice) ? Infinity : maxResults;
	if (!test) checkResultCount(Math.min(limit, list.records.length), allowed);
	const records = await selectRecords(type, list.records, test, Math.min(limit, allowed + 1));
	checkResultCount(records.length, allowed);
	// A Limit that was reached cut the list itself, as the user asked.
	const truncated = list.truncated && records.length < limit;
	if (truncated) {
		const size = formatCount(list.records.length + list.unreadable.length);
		client.warn(`${type.source} returned its maximum of ${size} records; there may be more`);
	}
	const items = await presentFeed(type, { ...list, records, truncated }, choice);
	return items.map((json) => ({ json }));
}
