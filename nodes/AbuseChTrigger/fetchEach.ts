// eslint-disable-next-line @n8n/community-nodes/no-restricted-imports -- it is a dependency
import { LRUCache } from 'lru-cache';

import { asFailure, bulletList } from '../shared/base/failure';
import { SECOND_MS } from '../shared/base/time';
import type { Poll } from './event';

/** The next poll is the retry, so one bad request cannot use up the others' time. */
export const ONE_SHORT_TRY = { maxRetries: 0, timeoutMs: 10 * SECOND_MS };

/** The turn in which each subject was last tried. It is in memory, since n8n saves no failed poll. */
const lastTried = new LRUCache<string, number>({ max: 10_000 });
let tries = 0;

/**
 * Sends a request for each subject, and gives the results in the subjects' order. A subject that
 * fails is reported by name and left for the next poll, where those that waited longest go first.
 */
export async function fetchEach<T, R>(
	poll: Pick<Poll<unknown>, 'client' | 'failure'>,
	subjects: T[],
	nameOf: (subject: T) => string,
	fetch: (subject: T) => Promise<R | undefined>,
): Promise<R[]> {
	const results = new Map<T, R | undefined>();
	const failed: string[] = [];
	const rank = (subject: T): number => lastTried.get(nameOf(subject)) ?? 0;
	const attempt = async (subject: T): Promise<void> => {
		try {
			results.set(subject, await fetch(subject));
		} catch (error) {
			const failure = asFailure(error);
			// Running out of time is no fault of this subject, as long as the poll got somewhere.
			const isOutOfTime = poll.client.session.signal.deadline - performance.now() < SECOND_MS;
			if (!isOutOfTime || results.size === 0) {
				poll.failure ??= failure;
				failed.push(nameOf(subject));
			}
			if (failure.kind === 'stopped') return;
		}
		lastTried.set(nameOf(subject), ++tries);
	};
	await Promise.all(subjects.toSorted((a, b) => rank(a) - rank(b)).map(attempt));
	poll.failure &&= poll.failure.amend({}, `The next poll asks again for:${bulletList(failed)}`);
	return subjects.flatMap((subject) => results.get(subject) ?? []);
}
