import type { IDataObject, IPollFunctions } from 'n8n-workflow';

import type { Client } from '../shared/api/client';
import { sha256 } from '../shared/base/digest';
import { rowCount } from '../shared/base/records';
import { emptySince, hasBaseline, sinceBaseline, withBaselines } from './baselines';
import type { Batch, Prepared, Watch } from './event';
import { SeenSet } from './seen';
import type { State } from './state';
import { StateStore } from './stateStore';

const SAMPLE_SIZE = 5;

function distinct<R>(watch: Watch<R>, records: R[]): R[] {
	return [...new Map(records.map((record) => [watch.idOf(record), record])).values()];
}

async function itemsOf<R>(prepared: Prepared<R>, records: R[]): Promise<IDataObject[]> {
	const ready = records.filter((record) => !prepared.postponed?.has(record));
	return ready.length === 0 ? [] : await prepared.toItems(ready);
}

/** A manual test: a few recent items, and the state is left alone. */
export async function sampleItems<R>(client: Client, watch: Watch<R>): Promise<IDataObject[]> {
	const batches = await watch.fetch(client, { sinceMs: Infinity });
	const records = distinct(
		watch,
		batches.flatMap((batch) => batch.records),
	);
	const sample =
		(await watch.sample?.(client, records, SAMPLE_SIZE)) ?? records.slice(-SAMPLE_SIZE);
	if (sample.length === 0) return [];
	return await itemsOf(await watch.prepare(client, sample, { unreadable: [] }), sample);
}

/** The saved state as it is at one moment. Overlapping polls change it whenever this one waits. */
class Memory<R> {
	readonly seen: SeenSet;
	/** A saved time in the future counts as unknown. */
	readonly lastGoodPoll: number | undefined;

	constructor(
		readonly state: State | undefined,
		private readonly watch: Watch<R>,
	) {
		this.seen = new SeenSet(this.state?.buckets ?? [], watch.retention);
		const time = this.state?.lastGoodPoll ?? Infinity;
		this.lastGoodPoll = time <= Date.now() ? time : undefined;
	}

	readonly isSeen = (record: R): boolean => this.seen.has(this.watch.idOf(record));

	unseen(records: R[]): R[] {
		return records.filter((record) => !this.isSeen(record));
	}
}

function gapReason<R>(
	watch: Watch<R>,
	memory: Memory<R>,
	batches: Array<Batch<R>>,
): string | undefined {
	const { state, lastGoodPoll, isSeen } = memory;
	const { windowMs = Infinity, cap = Infinity } = watch;
	if (lastGoodPoll !== undefined && Date.now() - lastGoodPoll > windowMs)
		return `the last good poll, at ${new Date(lastGoodPoll).toISOString()}, is further back than the service reaches`;
	const allNew = batches.filter(
		(batch) => hasBaseline(state, batch) && !batch.records.some(isSeen),
	);
	if (allNew.some((batch) => rowCount(batch) >= cap))
		return `the answer is at the service's maximum of ${cap} and all of it is new`;
	const lostTrack = lastGoodPoll === undefined && allNew.length > 0 && windowMs < Infinity;
	return lostTrack
		? 'the clock was set back, and nothing in the answer was seen before'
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
	const name = `The trigger "${host.getNode().name}" (${event})`;
	const scope = sha256(`${event} ${watch.subject ?? ''}`).slice(0, 16);
	const store = new StateStore(host, scope, watch.retention.codec);
	const recall = (): Memory<R> => new Memory(store.load(), watch);

	let memory = recall();
	const batches = await watch.fetch(client, {
		sinceMs: started - (memory.lastGoodPoll ?? -Infinity),
		isSeen: memory.state && memory.isSeen,
	});
	const records = batches.flatMap((batch) => batch.records);
	if (records.length === 0 && watch.neverEmpty) {
		client.warn(`${name} got an empty answer, which proves nothing. The next poll asks again.`);
		return [];
	}

	memory = recall();
	const { state } = memory;
	const gap = gapReason(watch, memory, batches);
	const candidates = state
		? batches.flatMap((batch) => sinceBaseline(state, batch, watch))
		: (watch.backfill?.(records, started) ?? []);
	let fresh = distinct(watch, memory.unseen(candidates));

	let items: IDataObject[] = [];
	let postponed = new Set<string>();
	if (fresh.length > 0) {
		const prepared = await watch.prepare(client, fresh, {
			unreadable: batches.flatMap((batch) => batch.unreadable),
			emptySince: emptySince(state, batches[0]),
		});
		postponed = new Set([...(prepared.postponed ?? [])].map((record) => watch.idOf(record)));
		for (let built = -1; built !== fresh.length; fresh = memory.unseen(fresh)) {
			items = await itemsOf(prepared, fresh);
			built = fresh.length;
			memory = recall();
		}
	}

	const starting = batches.filter((batch) => !hasBaseline(memory.state, batch));
	if (starting.length > 0) {
		const count = starting.reduce((sum, batch) => sum + batch.records.length, 0);
		host.logger.info(
			`${name} took a baseline of ${count} records, and emits what comes after them`,
		);
	}
	const handled = records.map((record) => watch.idOf(record)).filter((id) => !postponed.has(id));
	const baselines = withBaselines(memory.state, batches, started);
	// A search that failed or came back empty will list its records again, so there is room for each.
	const room = 2 * (watch.cap ?? 0) * Object.keys(baselines).length;
	store.save({
		lastGoodPoll: Math.max(started, memory.lastGoodPoll ?? 0),
		buckets: memory.seen.with(handled, started, room),
		baselines,
	});
	if (!gap) return items;
	client.warn(`${name} may have missed something: ${gap}`);
	return items.map((item) => ({ ...item, possible_gap: true }));
}
