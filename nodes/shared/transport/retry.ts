import type { Failure, FailureKind } from '../base/failure';
import { MINUTE_MS, SECOND_MS } from '../base/time';
import { MAX_WAIT_MS } from './gate';

export const MAX_RETRIES = 3;
const FIRST_BACKOFF_MS = 500;
const BAN_PAUSE_MS = 5 * MINUTE_MS;
const NEVER_CONNECTED = ['ECONNREFUSED', 'ENOTFOUND', 'EAI_AGAIN'];
const REFUSALS: FailureKind[] = ['refused', 'key', 'banned', 'throttled'];

export interface FailedTry {
	failure: Failure;
	write: boolean;
	/** What went wrong in the tries before this one. */
	earlier: Failure[];
	maxRetries: number;
	retryAfter: string | undefined;
	/** No try may start later than this from now. */
	timeLeftMs: number;
}

/** `pauseMs` holds for everyone who uses the key with this service. */
export type NextStep = { pauseMs: number } & (
	{ action: 'retry'; delayMs: number } | { action: 'fail'; failure: Failure; stopRun: boolean }
);

function parseRetryAfter(header: string | undefined): number | undefined {
	if (header === undefined) return undefined;
	// One of HTTP's three date forms names no zone, and means UTC like the others.
	const date = /(GMT|UTC|Z|[+-]\d{4})$/.test(header) ? header : `${header} GMT`;
	const waitMs = /^\d+(\.\d+)?$/.test(header) ? +header * SECOND_MS : Date.parse(date) - Date.now();
	return Number.isNaN(new Date(Date.now() + waitMs).getTime()) ? undefined : Math.max(0, waitMs);
}

export function withRetryTime(failure: Failure, waitMs: number): Failure {
	const time = new Date(Math.round((Date.now() + waitMs) / SECOND_MS) * SECOND_MS).toISOString();
	const advice = `Come back in ${Math.ceil(waitMs / SECOND_MS)} s, at ${time}.`;
	return failure.amend({ retry_at: time }, advice);
}

/** The service cannot have seen the request. */
export function neverArrived({ details }: Failure): boolean {
	return details.outcome === 'not_sent' || NEVER_CONNECTED.includes(String(details.code));
}

/** A write is known to have failed only if the service refused it or was never reached. */
function withOutcome(failure: Failure): Failure {
	const unknown = !REFUSALS.includes(failure.kind) && !neverArrived(failure);
	const advice =
		'It was not sent again: it may have been carried out, so check before repeating it.';
	return unknown ? failure.amend({ outcome: 'unknown' }, advice) : failure;
}

export function nextStep(failed: FailedTry): NextStep {
	const { earlier, write } = failed;
	const failure = write ? withOutcome(failed.failure) : failed.failure;
	const throttled = failure.kind === 'throttled';
	const askedMs = parseRetryAfter(failed.retryAfter);
	const fail = (pauseMs: number, stopRun: boolean): NextStep => ({
		action: 'fail',
		failure: askedMs || pauseMs > MAX_WAIT_MS ? withRetryTime(failure, pauseMs) : failure,
		pauseMs,
		stopRun,
	});

	// Every other request would be refused too, and would count against the key.
	if (failure.kind === 'banned') return fail(Math.max(askedMs ?? 0, BAN_PAUSE_MS), true);
	if (failure.kind === 'key') return fail(askedMs ?? 0, true);
	if (askedMs !== undefined && askedMs > MAX_WAIT_MS) return fail(askedMs, true);
	// The same request would get the same answer, and only a throttle says that a write may go again.
	if (!throttled && (write || failure.kind !== 'transient')) return fail(askedMs ?? 0, false);

	const backoffMs = FIRST_BACKOFF_MS * 2 ** earlier.length * (1 + Math.random() / 2);
	const delayMs = Math.max(askedMs ?? 0, backoffMs);
	// A throttle is about the key, not about this request, so everyone waits.
	const pauseMs = throttled || askedMs !== undefined ? delayMs : 0;
	if (earlier.length < failed.maxRetries && delayMs < failed.timeLeftMs)
		return { action: 'retry', delayMs: delayMs - pauseMs, pauseMs };
	// A throttle that outlasts every try is the last warning before a block. A stray one is not.
	return fail(pauseMs, throttled && earlier.every(({ kind }) => kind === 'throttled'));
}
