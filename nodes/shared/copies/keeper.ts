// eslint-disable-next-line @n8n/community-nodes/no-restricted-imports -- the copies lie on disk
import { basename } from 'node:path';

import type { Client } from '../api/client';
import { asFailure, type Failure } from '../base/failure';
import { Stopwatch } from '../base/stopwatch';
import { MINUTE_MS } from '../base/time';
import type { Session } from '../transport/session';
import { editionOf, type Edition } from './edition';
import { decodeEdition, encodeEdition } from './encoding';
import { FailedAttempts, isOutage, routeOf } from './failedAttempts';
import { SharedFile, withLock } from './files';
import { LIFE_MS, type Download, type Downloaded } from './table';

/** How far the clocks of two machines that share the folder may differ. */
const CLOCK_SKEW_MS = MINUTE_MS;

interface Attempt {
	route: string;
	started: Stopwatch;
	waiters: number;
	controller: AbortController;
	failure: Promise<Failure | undefined>;
}

/**
 * Keeps one download for all runs, in memory and on disk. Among the processes that share the folder,
 * one attempt runs at a time, and each run can give up on it alone.
 */
export class Keeper<T> {
	private last?: { edition: Edition<T>; age: Stopwatch };
	private attempt?: Attempt;
	private loading = Promise.resolve();
	private readonly file: SharedFile;
	private readonly failures: FailedAttempts;

	constructor(private readonly path: string) {
		this.file = new SharedFile(`${path}.jsonl.gz`);
		this.failures = new FailedAttempts(path);
	}

	/** The last good edition, if it is younger than this. */
	within(ms: number): Keeper<T>['last'] {
		return this.last && this.last.age.elapsedMs < ms ? this.last : undefined;
	}

	/** Takes over what another process has written, or this one before a restart. */
	load(client: Client, { refreshMs }: Download<T>): Promise<void> {
		return (this.loading = this.loading.then(async () => {
			const decode = (bytes: Buffer): Promise<Edition<T>> =>
				decodeEdition(basename(this.path), bytes);
			const edition = await this.file.readNew(client, decode);
			if (!edition || edition.id === this.last?.edition.id) return;
			// An edition from the future has an unknown age. It can serve, but not as a fresh one.
			const isDated = edition.fetchedAt <= Date.now() + CLOCK_SKEW_MS;
			const age = new Stopwatch(isDated ? edition.fetchedAt : Date.now() - refreshMs);
			if (this.within(age.elapsedMs)) return;
			this.last = { edition, age };
			this.failures.forget();
		}));
	}

	/** Gives the reason why there is no fresh edition. With an older one, it waits `patienceMs` at most. */
	async refresh(
		client: Client,
		download: Download<T>,
		patienceMs: number,
	): Promise<Failure | undefined> {
		const route = routeOf(client, download);
		while (!this.within(download.refreshMs)) {
			const earlier = this.failures.on(route);
			if (earlier) return earlier;
			client.session.signal.throwIfStopped();
			const attempt = (this.attempt ??= this.start(client, download));
			const failure = await this.waitFor(attempt, client.session, download, patienceMs);
			if (!failure) break;
			// An attempt that was given up, or went another way, says nothing about this run's.
			if (attempt.route === route && failure.kind !== 'stopped')
				return this.failures.on(route) ?? failure;
		}
		return undefined;
	}

	/** Throws unless the list can replace the last one. */
	async accept(
		client: Client,
		download: Download<T>,
		list: Downloaded<T>,
		fetchedAt: number,
	): Promise<void> {
		const edition = editionOf(download, list, fetchedAt, this.within(LIFE_MS)?.edition);
		this.last = { edition, age: new Stopwatch(fetchedAt) };
		await this.file.write(client, () => encodeEdition(basename(this.path), edition));
		await this.failures.clear(client);
	}

	private async waitFor(
		attempt: Attempt,
		session: Session,
		{ service: { name }, isRationed }: Download<T>,
		patienceMs: number,
	): Attempt['failure'] {
		const { failure, started, controller } = attempt;
		const timeout = { service: name, ms: patienceMs };
		// Later runs do not wait all over again for an attempt that has stalled.
		if (this.within(LIFE_MS))
			return await session.signal.waitFor(failure, timeout, started.elapsedMs);
		attempt.waiters++;
		try {
			return await session.join(name, () => failure);
		} finally {
			// A first download that nobody waits for is given up, unless that would waste the allowance.
			if (--attempt.waiters === 0 && !isRationed) controller.abort();
		}
	}

	private start(client: Client, download: Download<T>): Attempt {
		const controller = new AbortController();
		const background = client.through(client.session.background(controller.signal));
		const failure = withLock(background, this.path, () => this.fetch(background, download))
			.catch(asFailure)
			.finally(() => (this.attempt = undefined));
		const route = routeOf(client, download);
		return { route, started: new Stopwatch(), waiters: 0, controller, failure };
	}

	/** The process that held the lock before may have fetched it, or failed to. */
	private async fetch(client: Client, download: Download<T>): Attempt['failure'] {
		await this.load(client, download);
		if (this.within(download.refreshMs)) return undefined;
		await this.failures.load(client);
		const earlier = this.failures.on(routeOf(client, download));
		if (earlier) return earlier;

		const [before, fetchedAt] = [this.last, Date.now()];
		const hasCopy = this.within(LIFE_MS) !== undefined;
		// While a copy can serve, the usual retries would only make every run wait.
		const maxRetries = download.isRationed ? 0 : hasCopy ? 1 : undefined;
		try {
			const list = await download.fetch(client, { maxRetries });
			// What was accepted meanwhile is newer.
			if (this.last === before) await this.accept(client, download, list, fetchedAt);
			return undefined;
		} catch (error) {
			const failure = asFailure(error);
			if (isOutage(failure)) await this.failures.add(client, download, failure, hasCopy);
			return failure;
		}
	}
}
