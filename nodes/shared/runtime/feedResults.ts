import type { IDataObject } from 'n8n-workflow';

import type { Client } from '../api/client';
import {
	isWholeList,
	presentFeed,
	selectRecords,
	type FeedChoice,
	type FeedType,
} from '../fields/feedOutput';
import type { Test } from '../fields/filters';
import { listResults, type LimitChoice, type OutputChoice, type Result } from '../fields/output';
import { formatCount } from '../base/limits';
import { rowCount, type RecordList, type Normalized, type View } from '../base/records';
import { checkResultCount, type Context } from './operation';

function warnOfCap(serviceName: string, list: RecordList<unknown>, client: Client): void {
	const size = formatCount(rowCount(list));
	client.warn(`${serviceName} returned its maximum of ${size} records; there may be more`);
}

/** For a search that a service cuts off at `cap` without saying so. */
export function cappedResults<T extends IDataObject>(
	{ serviceName, view, cap }: { serviceName: string; view: View<T>; cap: number },
	list: RecordList<Normalized<T>>,
	choice: OutputChoice & LimitChoice,
	client: Client,
): Result[] {
	const results = listResults(list.records, view, choice);
	if (choice.limit !== undefined || rowCount(list) < cap) return results;
	warnOfCap(serviceName, list, client);
	return results.map(({ json }) => ({ json: { ...json, truncated: true } }));
}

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
	if (truncated) warnOfCap(type.serviceName, list, client);
	const items = await presentFeed(type, { ...list, records, truncated }, choice);
	return items.map((json) => ({ json }));
}
