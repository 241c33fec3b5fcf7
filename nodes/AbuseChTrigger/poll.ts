import type { IDataObject, IPollFunctions } from 'n8n-workflow';

import type { Client } from '../shared/api/client';
import { distinctBy } from '../shared/base/distinct';
import { forEachInTurns, nextTurn } from '../shared/base/turns';
import { baselineOf, isAfter, nextBaselines } from './baselines';
import type { Poll, SearchResult, Watch } from './event';
import type { State } from './state';
import { StateStore, type Memory } from './stateStore';

const SAMPLE_SIZE = 5;

/** The static data of the triggers that have polled since they were published or n8n started. */
const running = new WeakSet<IDataObject>();

/** A manual test: a few recent items, and the state is left alone. */
export async function sampleItems<R>(client: Client, watch: Watch<R>): Promise<IDataObject[]> {
	const poll: Poll<R> = { client };
	const found = (await watch.fetch(poll)).flatMap(({ records }) => records);
	const all = distinctBy(found, watch.idOf);
	const sample = (await watch.sample?.(client, all, SAMPLE_SIZE)) ?? all.slice(-SAMPLE_SIZE);
	const records = (await watch.prepare?.(poll, sample)) ?? sample;
	if (records.length === 0 && poll.failure) throw poll.failure;
	return await watch.toItems({ records, unreadable: [] }, client);
}

/** Why something may have been missed, given the searches in which every record was new. */
function gapReason<R>(
	{ windowMs }: Watch<R>,
	state: State | undefined,
	allNew: Array<SearchResult<R>>,
): string | undefined {
	if (allNew.some(({ truncated }) => truncated))
		return "the answer is at the service's maximum and all of it is new";
	if (!state || !windowMs) return undefined;
	const sinceMs = Date.now() - state.lastGoodPoll;
	if (sinceMs > windowMs)
		return `the last good poll, at ${new Date(state.lastGoodPoll).toISOString()}, is further back than the service reaches`;
	if (sinceMs >= 0 || allNew.length === 0) return undefined;
	return 'the clock was set back, and nothing in the answer was seen before';
}

/** Sorts the searches' records into those to emit, and the ids of those that are dealt with. */
async function findNew<R>(
	poll: Poll<R>,
	watch: Watch<R>,
	results: Array<SearchResult<R>>,
	{ state, seen }: Memory,
): Promise<{ fresh: R[]; handled: string[]; allNew: Array<SearchResult<R>> }> {
	const [fresh, handled]: R[][][] = [[], []];
	const allNew: Array<SearchResult<R>> = [];
	for (const result of results) {
		const baseline = baselineOf(state, result);
		const isNew = (record: R): boolean =>
			!seen.has(watch.idOf(record)) && isAfter(baseline, record, watch);
		const [unseen, old]: R[][] = [[], []];
		await forEachInTurns(result.records, (record) => (isNew(record) ? unseen : old).push(record));
		if (old.length === 0) allNew.push(result);
		const ready = watch.prepare && unseen.length > 0 ? await watch.prepare(poll, unseen) : unseen;
		// Preparing a record may have shown that it is old.
		fresh.push(ready.filter(isNew));
		handled.push(old, ready);
	}
	return {
		fresh: distinctBy(fresh.flat(), watch.idOf),
		handled: handled.flat().map(watch.idOf),
		allNew,
	};
}

/**
 * A scheduled poll. Nothing is stored before the last `await`, so a failure loses nothing. After it
 * the state is read again, merged and stored in one step, so polls that overlap repeat nothing.
 */
export async function newItems<R>(
	host: IPollFunctions,
	client: Client,
	event: string,
	watch: Watch<R>,
): Promise<IDataObject[]> {
	const started = Date.now();
	const name = `The trigger "${host.getNode().name}" (${event})`;
	const store = new StateStore(host, `${event} ${watch.subject ?? ''}`, watch.retention);
	const before = store.load();
	const poll: Poll<R> = {
		client,
		lastGoodPoll: before.lastGoodPoll,
		isSeen: before.state && ((record) => before.seen.has(watch.idOf(record))),
	};
	const results = await watch.fetch(poll);
	if (watch.neverEmpty && results.every(({ records }) => records.length === 0)) {
		client.warn(`${name} got an empty answer, which proves nothing. The next poll asks again.`);
		return [];
	}

	let memory = store.load();
	const { fresh, handled, allNew } = await findNew(poll, watch, results, memory);
	const gap = gapReason(watch, memory.state, allNew);
	const unreadable = results.flatMap((result) => result.unreadable);
	let records = fresh;
	let items: IDataObject[];
	// An overlapping poll may emit some of the records while their items are built.
	for (;;) {
		items = records.length > 0 ? await watch.toItems({ records, unreadable }, client) : [];
		await nextTurn();
		memory = store.load();
		const unseen = records.filter((record) => !memory.seen.has(watch.idOf(record)));
		if (unseen.length === records.length) break;
		records = unseen;
	}

	for (const result of results) {
		if (result.status !== 'failed' && baselineOf(memory.state, result).kind === 'pending')
			host.logger.info(`${name} took a baseline of ${result.records.length} records`);
	}
	const { baselines, pending } = nextBaselines(memory.state, results, started);
	store.save({
		lastGoodPoll: Math.max(started, memory.lastGoodPoll ?? 0),
		buckets: memory.seen.with(handled, started, Object.keys(baselines).length),
		baselines,
		pending,
	});

	// A poll cannot both emit and fail, so a failure shows once there is nothing to emit. The first
	// poll is spared, because n8n does not start a trigger whose first poll fails.
	const isRunning = running.has(host.getWorkflowStaticData('node'));
	running.add(host.getWorkflowStaticData('node'));
	if (poll.failure) client.warn(`${name}: ${poll.failure.message}. ${poll.failure.description}`);
	if (gap) client.warn(`${name} may have missed something: ${gap}`);
	if (isRunning && items.length === 0 && poll.failure) throw poll.failure;
	if (!gap || watch.standardFormat) return items;
	return items.map((item) => ({ ...item, possible_gap: true }));
}
