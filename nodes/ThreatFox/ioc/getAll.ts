import { allOf } from '../../shared/fields/filters';
import type { Result } from '../../shared/fields/output';
import type { FalsePositiveIndex } from '../../shared/indicators/match/falsePositives';
import { feedResults } from '../../shared/runtime/feedResults';
import { defineOperation, type Context } from '../../shared/runtime/operation';
import { IOC_FEED } from '../../shared/services/threatFox/feed';
import { checkFamilies, iocTest, notRemoved } from '../../shared/services/threatFox/filters';
import {
	fullExport,
	removalsFromExport,
	type Snapshot,
} from '../../shared/services/threatFox/fullExport';
import { iocListFields, type IocListInput } from './list';

/** Each can be a few megabytes. */
const TEXT_LISTS_KEPT = 8;

async function resultsFrom(
	{ copy }: Snapshot,
	removals: FalsePositiveIndex,
	input: IocListInput,
	context: Context,
): Promise<Result[]> {
	const list = { records: copy.records.toReversed(), unreadable: copy.unreadable };
	await checkFamilies(context.client, input.filters, list.records);
	const test = allOf([await iocTest(context.client, input.filters), notRemoved(removals)]);
	return await feedResults(IOC_FEED, list, test, input, context);
}

export const getAll = defineOperation({
	value: 'getAll',
	name: 'Get Many',
	action: 'Get many IOCs',
	description:
		'List every IOC of the last 6 months, newest first, from one download a day. For complete blocklists.',
	query: 'GET of the full export, get_iocs, get_fplist',
	// There are more of them than the router can pass on.
	batch: true,
	fields: iocListFields(),
	async run(input, context) {
		const snapshot = await fullExport(context.client);
		const removals = await removalsFromExport(context.client);
		if (input.output !== 'list') return await resultsFrom(snapshot, removals, input, context);

		const kept = snapshot.textLists.get(removals) ?? new Map<string, Result[]>();
		snapshot.textLists.set(removals, kept);
		const key = JSON.stringify([input.listFormat, input.minEntries, input.filters]);
		const results = kept.get(key) ?? (await resultsFrom(snapshot, removals, input, context));
		if (kept.size < TEXT_LISTS_KEPT) kept.set(key, results);
		return structuredClone(results);
	},
});
