import type { IDataObject } from 'n8n-workflow';

import type { Client } from '../api/client';
import type { Service } from '../api/service';
import { Failure } from '../base/failure';
import { formatCount } from '../base/limits';
import {
	caveatKeys,
	joinCaveats,
	rowCount,
	type Normalized,
	type RecordList,
	type View,
} from '../base/records';
import { forEachInTurns, mapInTurns } from '../base/turns';
import type { Test } from '../fields/filters';
import {
	listResults,
	present,
	type LimitChoice,
	type OutputChoice,
	type Result,
} from '../fields/output';
import { hostOf } from '../indicators/match/iocValue';
import { buildList, type BuiltList } from '../lists/build';
import type { FeedType } from '../lists/feed';
import { FORMATS } from '../lists/formats/table';
import { isWholeList, type FeedChoice } from '../lists/outputFields';
import type { Listing } from '../policy/listing';
import { kindTest, policyOf, recordTest, removalsFor, type FeedFilters } from './feedFilters';

export type FeedInput = FeedChoice & LimitChoice & { filters: FeedFilters };

/** Normalizes no more records than it takes to find `limit` that pass. */
export async function selectRecords<T extends IDataObject>(
	type: FeedType<T>,
	records: IDataObject[],
	test: Test<Listing>,
	limit = Infinity,
): Promise<Array<Normalized<T>>> {
	const kept: Array<Normalized<T>> = [];
	await forEachInTurns(records, (raw) => {
		const fields = type.normalize(raw);
		if (!test || test(type.toListing(fields))) kept.push({ raw, fields });
		return kept.length < limit;
	});
	return kept;
}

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

/** The chosen output of a service's records. `count` is how many records or entries it holds. */
export async function feedItems<T extends IDataObject>(
	type: FeedType<T>,
	list: RecordList<IDataObject>,
	input: FeedInput,
	client: Client,
): Promise<BuiltList> {
	const { output, filters, limit = Infinity } = input;
	const exported = type.exports.find((name) => name === output);
	const isForBlocking = isWholeList(input) && !exported;
	const shown = isForBlocking
		? []
		: await selectRecords(
				type,
				list.records,
				await recordTest(type.publisher, client, filters),
				limit,
			);
	// A Limit that was reached cut the list itself, as the user asked.
	const truncated = list.truncated === true && shown.length < limit;
	if (truncated) warnOfCap(type.publisher.name, list, client);
	// A STIX bundle says nothing about blocking, so it needs no false-positive list.
	const isList = isWholeList(input) && output !== 'stix';
	const removals = await removalsFor(client, filters, isList);
	if (!isWholeList(input)) {
		const caveat = joinCaveats([list.caveat, removals?.caveat]);
		const notes = { ...(truncated && { truncated }), ...caveatKeys(caveat) };
		const isWatching = filters.watchlist?.isEmpty === false;
		// No item can carry the caveat then, and silence would pass for good news.
		if (isWatching && list.caveat && shown.length === 0)
			throw new Failure('transient', 'The Watchlist could not be fully checked', `${list.caveat}.`);
		const items = await mapInTurns(shown, (record) => {
			const json = present(record, type.view, input);
			if (isWatching && output !== 'raw')
				json.watched_host = hostOf(type.toListing(record.fields).ioc);
			return truncated || caveat ? { ...json, ...notes } : json;
		});
		return { items, count: items.length, notes };
	}
	const records = exported ? shown.map(({ raw }) => raw) : list.records;
	return await buildList([{ type, list: { ...list, records } }], {
		format: FORMATS[exported ?? input.listFormat ?? 'blocklist'],
		order: exported ? 'given' : 'text',
		keepsUnfit: !isForBlocking,
		filter: isForBlocking && kindTest(filters),
		policy: await policyOf(client, filters, isList),
		maxAgeDays: 0,
		minEntries: input.minEntries,
		sharedNames:
			output === 'misp' && records.length > 0 ? await type.sharedFamilyNames?.(client) : undefined,
		notes: { truncated },
		caveat: removals?.caveat,
	});
}
