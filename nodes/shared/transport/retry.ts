import { UNREADABLE_ANSWER, type Failure } from '../failure';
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
	maxRetries: number;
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

function giveUp(failure: Failure): NextStep & { action: 'fail' } {
	return { action: 'fail', failure, stopRun: false };
}

/** A write is known to have failed only if the service refused it or was never reached. */
function withOutcome(failure: Failure): Failure {
	const code = String(failure.details.code);
	const unknown =
		failure.kind === 'transient' ? !NEVER_CONNECTED.includes(code) : code === UNREADABLE_ANSWER;
	const advice =
		'It was not sent again: it may have been carried out, so check before repeating it.';
	return unknown ? failure.amend({ outcome: 'unknown' }, advice) : failure;
}

export function nextStep(failed: FailedTry): NextStep {
	const { failure, earlier, now } = failed;
	const throttled = failure.kind === 'throttled';

	// Every other request would be refused too, and would count against the key.
	if (failure.kind === 'key') return { ...giveUp(failure), stopRun: true };
	// Only a throttle says that a write may be sent again.
	if (failed.write && !throttled) return giveUp(withOutcome(failure));
	// The same request would get the same answer.
	if (!throttled && failure.kind !== 'transient') return giveUp(failure);

	const askedMs = parseRetryAfter(failed.retryAfter, now);
	// Holding an execution open that long helps nobody.
	if (askedMs !== undefined && askedMs > MAX_RETRY_AFTER_MS) {
		const time = new Date(now + askedMs).toISOString();
		const advice = `The service asks you to come back in ${Math.ceil(askedMs / SECOND_MS)} s, at ${time}.`;
		return { ...giveUp(failure.amend({ retry_at: time }, advice)), stopRun: true };
	}

	const backoffMs = FIRST_BACKOFF_MS * 2 ** earlier.length * (1 + Math.random() / 2);
	const delayMs = Math.max(askedMs ?? 0, backoffMs);
	// A throttle is about the key, not about this request, so the whole run waits.
	const pauseRunMs = throttled || askedMs !== undefined ? delayMs : 0;
	const outOfTime = now + delayMs >= failed.deadline;
	if (earlier.length < failed.maxRetries && !outOfTime)
		return { action: 'retry', delayMs: delayMs - pauseRunMs, pauseRunMs };
	// A throttle that outlasts every try is the last warning before a block. A stray one is not.
	const stopRun =
		(throttled && earlier.every(({ kind }) => kind === 'throttled')) ||
		(pauseRunMs > 0 && outOfTime);
	return { action: 'fail', failure, stopRun, pauseRunMs };
}
