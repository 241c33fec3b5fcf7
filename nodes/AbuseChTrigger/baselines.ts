import { HOUR_MS } from '../shared/base/time';
import type { Batch, Watch } from './event';
import { TEXT_IDS } from './idCodec';
import type { State } from './state';

/** A file can be listed a while after the service saw it. */
const LATENESS_MS = HOUR_MS;

type Baselines = NonNullable<State['baselines']>;

const ONLY_SEARCH = 'all';

function keyOf({ search }: Batch<unknown>): string {
	return search === undefined ? ONLY_SEARCH : TEXT_IDS.keyOf(search);
}

function baselinesIn(state: State | undefined): Partial<Baselines> {
	return state ? (state.baselines ?? { [ONLY_SEARCH]: 0 }) : {};
}

export function hasBaseline(state: State | undefined, batch: Batch<unknown>): boolean {
	return baselinesIn(state)[keyOf(batch)] !== undefined;
}

/** A time in the future counts as unknown. */
export function emptySince(state: State | undefined, batch: Batch<unknown>): number | undefined {
	const time = baselinesIn(state)[keyOf(batch)];
	return time && time <= Date.now() ? time : undefined;
}

/** An empty baseline may have been true, or a fault that hid what is old. */
export function predates(time: number | undefined, lastSeen: string | null | undefined): boolean {
	return time !== undefined && Date.parse(lastSeen ?? '') < time - LATENESS_MS;
}

/** The records of a batch that came after its baseline, seen or not. */
export function sinceBaseline<R>(state: State | undefined, batch: Batch<R>, watch: Watch<R>): R[] {
	if (!hasBaseline(state, batch)) {
		// n8n saves no silent poll, so a restart can forget a baseline. It would have been taken by then.
		const createdAt = Date.parse(batch.createdAt ?? '');
		const isLater = (record: R): boolean =>
			Date.parse(watch.lastSeenOf?.(record) ?? '') > createdAt + LATENESS_MS;
		return createdAt > (state?.lastGoodPoll ?? Infinity) - LATENESS_MS
			? batch.records.filter(isLater)
			: [];
	}
	const time = emptySince(state, batch);
	return time
		? batch.records.filter((record) => !predates(time, watch.lastSeenOf?.(record)))
		: batch.records;
}

export function withBaselines(
	state: State | undefined,
	batches: Array<Batch<unknown>>,
	now: number,
): Baselines {
	const next = { ...baselinesIn(state) } as Baselines;
	for (const batch of batches) {
		const emptyAt = batch.confirmedEmpty ? 0 : (next[keyOf(batch)] ?? now);
		next[keyOf(batch)] = batch.records.length > 0 ? 0 : emptyAt;
	}
	return next;
}
