import type { IDataObject, IPollFunctions } from 'n8n-workflow';

import type { Client } from '../shared/api/client';
import { sha256 } from '../shared/digest';
import type { Prepared, Watch } from './event';
import { SeenSet } from './seen';
import { loadState, saveState, type State } from './state';

const SAMPLE_SIZE = 5;

/** A manual test: a few recent items, and the state is left alone. */
export async function sampleItems<R>(
	host: IPollFunctions,
	client: Client,
	watch: Watch<R>,
): Promise<IDataObject[]> {
	const records = await watch.fetch(client, Infinity);
	const sample =
		(await watch.sample?.(client, records, SAMPLE_SIZE)) ?? records.slice(-SAMPLE_SIZE);
	return sample.length === 0
		? []
		: itemsOf(await watch.prepare(client, sample, host.logger), sample);
}

function itemsOf<R>(prepared: Prepared<R>, records: R[]): IDataObject[] {
	const ready = records.filter((record) => !prepared.postponed?.has(record));
	return ready.length === 0 ? [] : prepared.toItems(ready);
}

function gapReason<R>(
	watch: Watch<R>,
	state: State,
	now: number,
	listed: number,
	unseen: number,
): string | undefined {
	if (now - state.lastGoodPoll > (watch.windowMs ?? Infinity)) {
		return `the last good poll, at ${new Date(state.lastGoodPoll).toISOString()}, is further back than the service reaches`;
	}
	const allNewAndFull = listed >= (watch.cap ?? Infinity) && unseen === listed;
	return allNewAndFull
		? `the answer is at the service's maximum of ${watch.cap} and all of it is new`
		: undefined;
}

/**
 * A scheduled poll. Nothing is stored before the last `await`, so a failure changes nothing. After
 * it the state is read again, merged and stored in one step, so polls that overlap repeat nothing.
 */
export async function newItems<R>(
	host: IPollFunctions,
	client: Client,
	event: string,
	watch: Watch<R>,
): Promise<IDataObject[]> {
	const started = Date.now();
	const scope = sha256(`${event} ${watch.subject ?? ''}`).slice(0, 16);
	const load = (): State | undefined => loadState(host.getWorkflowStaticData('node'), scope);
	const seenIn = (state: State | undefined): SeenSet =>
		new SeenSet(state?.buckets ?? [], watch.retention);

	const answer = await watch.fetch(client, started - (load()?.lastGoodPoll ?? -Infinity));
	if (answer.length === 0 && watch.neverEmpty) return [];
	const records = [...new Map(answer.map((record) => [watch.idOf(record), record])).values()];

	let state = load();
	let seen = seenIn(state);
	const unseenOf = (some: R[]): R[] => some.filter((record) => !seen.has(watch.idOf(record)));
	const fresh = state ? unseenOf(records) : (watch.backfill?.(records, started) ?? []);
	const gap = state && gapReason(watch, state, started, records.length, fresh.length);

	let items: IDataObject[] = [];
	let postponed: Set<R> | undefined;
	if (fresh.length > 0) {
		const prepared = await watch.prepare(client, fresh, host.logger);
		state = load();
		seen = seenIn(state);
		items = itemsOf(prepared, unseenOf(fresh));
		postponed = prepared.postponed;
	}

	const handled = records
		.filter((record) => !postponed?.has(record))
		.map((record) => watch.idOf(record));
	saveState(host.getWorkflowStaticData('node'), {
		scope,
		lastGoodPoll: Math.max(started, state?.lastGoodPoll ?? 0),
		buckets: seen.with(handled, started),
	});
	if (!gap) return items;
	host.logger.warn(`abuse.ch Trigger (${event}) may have missed something: ${gap}`);
	return items.map((item) => ({ ...item, possible_gap: true }));
}
