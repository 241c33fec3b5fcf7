import type { IDataObject } from 'n8n-workflow';

import type { Client } from '../api/client';
import type { Service } from '../api/service';
import { formatCount } from '../base/limits';
import { rowCount, type Normalized, type RecordList, type View } from '../base/records';
import type { Test } from '../fields/filters';
import { listResults, type LimitChoice, type OutputChoice, type Result } from '../fields/output';
import type { Context } from '../runtime/operation';
import { presentFeed, selectRecords, type FeedChoice, type FeedType } from './feedOutput';

function warnOfCap(serviceName: string, list: RecordList<unknown>, client: Client): void {
	const size = formatCount(rowCount(list));
	client.warn(`${serviceName} returned its maximum of ${size} records; there may be more`);
}

/** For a list that the service may have cut. With a Limit, the user asked for a part of it anyway. */
export function cappedResults<T extends IDataObject>(
	{ name }: Service,
	view: View<T>,
	list: RecordList<Normalized<T>>,
	choice: OutputChoice & LimitChoice,
	client: Client,
): Result[] {
	const results = listResults(list.records, view, choice);
	if (choice.limit !== undefined || !list.truncated) return results;
	warnOfCap(name, list, client);
	return results.map(({ json }) => ({ json: { ...json, truncated: true } }));
}

export interface ServiceFeed<T extends IDataObject> extends FeedType<T> {
	/** The names that families on several platforms share. Only a MISP event needs them. */
	sharedFamilyNames?(client: Client): Promise<ReadonlySet<string>>;
}

/** The chosen output, with what it needs from the service besides the records. */
export async function feedItems<T extends IDataObject>(
	type: ServiceFeed<T>,
	list: RecordList<Normalized<T>>,
	choice: FeedChoice,
	client: Client,
): Promise<IDataObject[]> {
	const needsNames = choice.output === 'misp' && list.records.length > 0;
	const sharedNames = needsNames ? await type.sharedFamilyNames?.(client) : undefined;
	return await presentFeed(type, list, choice, sharedNames);
}

/** Filters, then Limit, then the chosen output. */
export async function feedResults<T extends IDataObject>(
	type: ServiceFeed<T>,
	list: RecordList<IDataObject>,
	test: Test<T>,
	choice: FeedChoice & LimitChoice,
	{ client }: Context,
): Promise<Result[]> {
	const { limit = Infinity } = choice;
	const records = await selectRecords(type, list.records, test, limit);
	// A Limit that was reached cut the list itself, as the user asked.
	const truncated = list.truncated && records.length < limit;
	if (truncated) warnOfCap(type.publisher.name, list, client);
	const items = await feedItems(type, { ...list, records, truncated }, choice, client);
	return items.map((json) => ({ json }));
}
