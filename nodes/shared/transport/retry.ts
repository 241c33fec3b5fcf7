import type { Failure } from '../failure';
import { SECOND_MS } from '../time';

export const MAX_RETRIES = 3;
const FIRST_BACKOFF_MS = 500;
const NEVER_CONNECTED = ['ECONNREFUSED', 'ENOTFOUND', 'EAI_AGAIN'];
const MAX_RETRY_AFTER_MS = 60 * SECOND_MS;

export interface FailedTry {
	failure: Failure;
	write: boolean;
	/** What went wrong in the tries before this one. */
	earlier: Failure[];
	retriesAllowed: number;
	retryAfter: string | undefined;
	now: number;
	/** No try may start after this time. */
	deadline: number;
}

export type NextStep = { pauseRunMs?: number } & (
	{ action: 'retry'; delayMs: number } | { action: 'fail'; failure: Failure; stopRun: boolean }
);

function parseRetryAfter(header: string | undefined, now: number): number | undefined {
	if (header === undefined) return undefined;
	const waitMs = /^\d+(\.\d+)?$/.test(header) ? +header * SECOND_MS : Date.parse(header) - now;
	return Number.isNaN(new Date(now + waitMs).getTime()) ? undefined : Math.max(0, waitMs);
}

export function nextStep(failed: FailedTry): NextStep {
	const { failure, earlier, now } = failed;
	const throttled = failure.kind === 'throttled';

	// Every other request would be refused too, and would count against the key.
	if (failure.kind === 'key') return { action: 'fail', failure, stopRun: true };
	// The same request would get the same answer.
	if (!throttled && failure.kind !== 'transient')
		return { action: 'fail', failure, stopRun: false };
	// Only a throttle proves that a write was not carried out.
	if (failed.write && !throttled) {
		if (NEVER_CONNECTED.includes(String(failure.details.code)))
			return { action: 'fail', failure, stopRun: false };
		const advice =
			'It was not sent again: it may have been carried out, so check before repeating it.';
		return {
			action: 'fail',
			failure: failure.amend({ outcome: 'unknown' }, advice),
			stopRun: false,
		};
	}

	const askedMs = parseRetryAfter(failed.retryAfter, now);
	// Holding an execution open that long helps nobody.
	if (askedMs !== undefined && askedMs > MAX_RETRY_AFTER_MS) {
		const time = new Date(now + askedMs).toISOString();
		const advice = `The service asks you to come back in ${Math.ceil(askedMs / SECOND_MS)} s, at ${time}.`;
		return { action: 'fail', failure: failure.amend({ retry_at: time }, advice), stopRun: true };
	}

	const backoffMs = FIRST_BACKOFF_MS * 2 ** earlier.length * (1 + Math.random() / 2);
	const delayMs = Math.max(askedMs ?? 0, backoffMs);
	// A throttle is about the key, not about this request, so the whole run waits.
	const pauseRunMs = throttled || askedMs !== undefined ? delayMs : 0;
	const outOfTime = now + delayMs >= failed.deadline;
	if (earlier.length < failed.retriesAllowed && !outOfTime)
		return { action: 'retry', delayMs: delayMs - pauseRunMs, pauseRunMs };
	// A throttle that outlasts every try is the last warning before a block. One among other faults is not.
	const stopRun =
		(throttled && earlier.every(({ kind }) => kind === 'throttled')) ||
		(pauseRunMs > 0 && outOfTime);
	return { action: 'fail', failure, stopRun, pauseRunMs };
}
