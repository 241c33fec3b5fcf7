import type { Client } from '../shared/api/client';
import { asFailure, type Failure } from '../shared/base/failure';
import { SECOND_MS } from '../shared/base/time';

/** The next poll is the retry, so one bad request cannot use up the others' time. */
export const ONE_SHORT_TRY = { maxRetries: 0, timeoutMs: 10 * SECOND_MS };

const MAX_REMEMBERED = 10_000;

/** In memory, because a poll that fails saves nothing. The latest is last. */
const lastTried = new Map<string, number>();
let tries = 0;

function noteTry(key: string): void {
	lastTried.delete(key);
	lastTried.set(key, ++tries);
	const [oldest] = lastTried.keys();
	if (lastTried.size > MAX_REMEMBERED) lastTried.delete(oldest);
}

/**
 * A request for each of several things, within one poll's time. What fails is left for the next
 * poll, where those that have waited longest go first. It fails only when nothing succeeds.
 */
export async function fetchEach<T, R>(
	client: Client,
	subjects: T[],
	keyOf: (subject: T) => string,
	fetch: (subject: T) => Promise<R | undefined>,
): Promise<Map<T, R>> {
	const results = new Map<T, R>();
	const failures: Failure[] = [];
	const rank = (subject: T): number => lastTried.get(keyOf(subject)) ?? 0;
	const attempt = async (subject: T): Promise<void> => {
		try {
			const result = await fetch(subject);
			if (result !== undefined) results.set(subject, result);
		} catch (error) {
			const failure = asFailure(error);
			failures.push(failure);
			if (failure.kind === 'stopped') return;
		}
		noteTry(keyOf(subject));
	};
	await Promise.all(subjects.toSorted((a, b) => rank(a) - rank(b)).map(attempt));
	if (failures.length === 0) return results;
	// With nothing to emit, silence would look like "nothing new".
	if (results.size === 0) throw failures[0];
	client.warn(
		`abuse.ch Trigger leaves ${failures.length} request(s) for the next poll: ${failures[0].message}`,
	);
	return results;
}
