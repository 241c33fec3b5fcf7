import { HOUR_MS } from '../shared/base/time';
import type { SearchResult, Watch } from './event';
import { TEXT_IDS } from './idCodec';
import { COMPLETE, ONLY_SEARCH, type State } from './state';

/**
 * Which unseen records of a search are new.
 * - `pending`: the search has not answered yet. Only records of `time` or later are new.
 * - `dated`: it has, but an answer can be short. So what is far older than `time` is not new.
 * - `complete`: all are new, because no older record is unseen or no time can be trusted.
 */
type Baseline = { kind: 'pending' | 'dated'; time: number } | { kind: 'complete' };

function keyOf({ search }: SearchResult<unknown>): string {
	return search === undefined ? ONLY_SEARCH : TEXT_IDS.keyOf(search);
}

export function baselineOf(state: State | undefined, result: SearchResult<unknown>): Baseline {
	const { baselines = {}, pending = {} } = state ?? {};
	const key = keyOf(result);
	if (!(key in baselines))
		return { kind: 'pending', time: pending[key] ?? result.newSince ?? Infinity };
	const time = baselines[key];
	return time === COMPLETE || time > Date.now() ? { kind: 'complete' } : { kind: 'dated', time };
}

export function isAfter<R>(baseline: Baseline, record: R, watch: Watch<R>): boolean {
	if (baseline.kind === 'complete') return true;
	const time = Date.parse(watch.timeOf(record) ?? '');
	if (baseline.kind === 'pending') return time >= baseline.time;
	return Number.isNaN(time) || time >= baseline.time - (watch.latenessMs ?? HOUR_MS);
}

/** A search that is no longer made is forgotten. No search at all may be a fault, and changes nothing. */
export function nextBaselines(
	state: State | undefined,
	results: Array<SearchResult<unknown>>,
	now: number,
): Pick<State, 'baselines' | 'pending'> {
	const { baselines = {}, pending = {} } = (results.length === 0 && state) || {};
	for (const result of results) {
		const baseline = baselineOf(state, result);
		const isComplete = baseline.kind === 'complete' || result.status === 'complete';
		const staysPending = baseline.kind === 'pending' && result.status === 'failed';
		(staysPending ? pending : baselines)[keyOf(result)] = isComplete
			? COMPLETE
			: Math.min(baseline.time, now);
	}
	return { baselines, pending };
}
