import type { Client } from '../api/client';
import { asFailure, type Failure } from '../base/failure';
import { Stopwatch } from '../base/stopwatch';
import { HOUR_MS } from '../base/time';
import { withRetryTime } from '../transport/retry';
import { Session } from '../transport/session';
import { editionOf, type Edition } from './edition';
import type { Download, Downloaded } from './table';
import { waitAfter, type Wait } from './waits';

interface Attempt {
	route: string;
	started: Stopwatch;
	waiters: number;
	controller: AbortController;
	failure: Promise<Failure | undefined>;
}

export interface Held<T> {
	edition: Edition<T>;
	age: Stopwatch;
}

/** A key that no longer works must be noticed, so an old copy does not hide that. */
export const isOutage = ({ kind }: Failure): boolean =>
	!['key', 'banned', 'stopped'].includes(kind);

/** Keeps one download for all runs. One attempt runs at a time, and each run can give up on it alone. */
export class Keeper<T> {
	private last?: Held<T>;
	private attempt?: Attempt;
	/** By route, since one workflow's broken proxy says nothing about the service. */
	private readonly waits = new Map<string, Wait & { since: Stopwatch }>();

	/** The last good edition, if it is younger than this. */
	within(ms: number): Held<T> | undefined {
		return this.last && this.last.age.elapsedMs < ms ? this.last : undefined;
	}

	/** Gives the reason why there is no fresh edition. With an older one, it waits `patienceMs` at most. */
	async refresh(
		client: Client,
		download: Download<T>,
		patienceMs: number,
	): Promise<Failure | undefined> {
		const { session } = client;
		const { route } = session;
		while (!this.within(download.refreshMs)) {
			const earlier = this.failureOn(route);
			if (earlier) return earlier;
			session.signal.throwIfStopped();
			const attempt = (this.attempt ??= this.start(client, download));
			const failure = await this.waitFor(attempt, client.session, download, patienceMs);
			if (!failure) break;
			// An attempt that was given up, or went another way, says nothing about this run's.
			if (attempt.route === route && failure.kind !== 'stopped')
				return this.failureOn(route) ?? failure;
		}
		return undefined;
	}

	/** Throws unless the list can replace the last one. */
	accept(download: Download<T>, list: Downloaded<T>, fetchedAt: number): void {
		const last = this.within(Math.max(download.lifeMs, 25 * HOUR_MS));
		const edition = editionOf(download, list, fetchedAt, last?.edition);
		this.last = { edition, age: new Stopwatch(fetchedAt) };
		this.waits.clear();
	}

	private async waitFor(
		attempt: Attempt,
		session: Session,
		{ service: { name }, lifeMs, isRationed }: Download<T>,
		patienceMs: number,
	): Attempt['failure'] {
		const { failure, started, controller } = attempt;
		// Later runs do not wait all over again for an attempt that has stalled.
		if (this.within(lifeMs))
			return await session.signal.waitFor(
				failure,
				{ service: name, ms: patienceMs },
				started.elapsedMs,
			);
		attempt.waiters++;
		try {
			return await session.join(name, () => failure);
		} finally {
			// A first download that nobody waits for is given up, unless that would waste the allowance.
			if (--attempt.waiters === 0 && !isRationed) controller.abort();
		}
	}

	private failureOn(route: string): Failure | undefined {
		const wait = this.waits.get(route);
		const leftMs = wait ? wait.ms - wait.since.elapsedMs : 0;
		if (!wait || leftMs <= 0) return undefined;
		return wait.failure.details.retry_at ? wait.failure : withRetryTime(wait.failure, leftMs);
	}

	private start(client: Client, download: Download<T>): Attempt {
		const { route } = client.session;
		const remember = (error: unknown): Failure => {
			const wait = waitAfter(asFailure(error), download, Boolean(this.within(download.lifeMs)));
			if (isOutage(wait.failure)) this.waits.set(route, { ...wait, since: new Stopwatch() });
			return wait.failure;
		};
		const [before, fetchedAt, controller] = [this.last, Date.now(), new AbortController()];
		const limits = download.isRationed ? { maxRetries: 0 } : {};
		const failure = download
			.fetch(client.through(client.session.background(controller.signal)), limits)
			// What was accepted meanwhile is newer.
			.then((list) => void (this.last === before && this.accept(download, list, fetchedAt)))
			.catch(remember)
			.finally(() => (this.attempt = undefined));
		return { route, started: new Stopwatch(), waiters: 0, controller, failure };
	}
}
