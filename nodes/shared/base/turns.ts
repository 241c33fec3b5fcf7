// eslint-disable-next-line @n8n/community-nodes/no-restricted-imports -- it is a dependency
import pMap from 'p-map';

// n8n has one thread, so long work shares it in turns. The clock is one for the whole process:
// a thousand short loops in a row would freeze n8n as surely as one long one.

/** A request needs the thread several times, and waits for a turn to end each time. */
const TURN_MS = 5;
/** Reading the clock costs as much as a cheap step does. */
const STEPS_BETWEEN_CHECKS = 16;
/** Bounds the burst of work when the one answer that they all wait for arrives. */
const MAX_PENDING = 1000;

let turnEnd = 0;
let dispatching = false;
const waiting: Array<() => void> = [];

export function turnIsOver(): boolean {
	return performance.now() >= turnEnd;
}

async function dispatch(): Promise<void> {
	dispatching = true;
	while (waiting.length > 0) {
		// eslint-disable-next-line @n8n/community-nodes/no-restricted-globals -- n8n's `sleep` would idle for a millisecond in each turn
		await new Promise((resolve) => setImmediate(resolve));
		turnEnd = performance.now() + TURN_MS;
		do {
			waiting.shift()?.();
			// Lets the caller that was woken run, before the clock is read again.
			await Promise.resolve();
		} while (waiting.length > 0 && !turnIsOver());
	}
	dispatching = false;
}

/** Lets the event loop turn. Callers resume in order: `if (turnIsOver()) await nextTurn()`. */
export function nextTurn(): Promise<void> {
	return new Promise((resume) => {
		waiting.push(resume);
		if (!dispatching) void dispatch();
	});
}

/** For steps of microseconds. `step` returns `false` to stop early. */
export async function forEachInTurns<T>(
	values: Iterable<T>,
	step: (value: T) => unknown,
): Promise<void> {
	let steps = 0;
	for (const value of values) {
		if (steps++ % STEPS_BETWEEN_CHECKS === 0 && turnIsOver()) await nextTurn();
		if (step(value) === false) return;
	}
}

export async function mapInTurns<T, R>(values: Iterable<T>, step: (value: T) => R): Promise<R[]> {
	const results: R[] = [];
	await forEachInTurns(values, (value) => results.push(step(value)));
	return results;
}

/**
 * For steps that wait. Results keep their order. After a rejection nothing more is started, and it
 * is thrown once the steps under way have ended.
 */
export async function mapConcurrently<T, R>(
	values: readonly T[],
	step: (value: T) => Promise<R>,
): Promise<R[]> {
	// Most rows hold one value, for which the machinery would cost more than the step.
	if (values.length === 1) return [await step(values[0])];
	const errors: unknown[] = [];
	async function* inTurns(): AsyncGenerator<T> {
		for (const value of values) {
			if (turnIsOver()) await nextTurn();
			if (errors.length > 0) return;
			yield value;
		}
	}
	const attempt = (value: T): Promise<R | void> =>
		step(value).catch((error) => void errors.push(error));
	const results = await pMap(inTurns(), attempt, { concurrency: MAX_PENDING });
	if (errors.length > 0) throw errors[0];
	return results as R[];
}
