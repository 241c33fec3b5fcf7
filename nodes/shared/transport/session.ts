import type { Timeout } from './exchange';
import type { IHttpRequestOptions } from 'n8n-workflow';
// eslint-disable-next-line @n8n/community-nodes/no-restricted-imports -- it is a dependency
import PQueue from 'p-queue';

import { asFailure, type Failure } from '../base/failure';
import { exchange, type HttpHelper, type HttpRequest, type HttpResponse } from './exchange';
import { MAX_OPEN_REQUESTS, type Gate, type Traffic } from './gate';
import { MAX_RETRIES, nextStep, withRetryTime } from './retry';
import { StopSignal } from './stopSignal';

export const DEFAULT_CONCURRENCY = 5;
/** After so many requests in a row have timed out on every try, the rest of the run would too. */
const MAX_UNANSWERED = 5;
const NO_SLOT = `It was not sent, as this key already had ${MAX_OPEN_REQUESTS} requests open.`;

export type RequestOptions = Pick<
	IHttpRequestOptions,
	'proxy' | 'skipSslCertificateValidation' | 'timeout'
>;

export interface SessionSettings {
	maxConcurrency?: number;
	/** Stop-on-error mode: the first failure ends the node, so nothing more should be sent. */
	stopOnFailure?: boolean;
	/** How long all requests and retries together may take. */
	budgetMs?: number;
	cancelSignal?: AbortSignal;
	/** The user's Request Options. */
	requestOptions?: RequestOptions;
	/** It works for several runs, so one user's short timeout does not apply. */
	background?: boolean;
}

/** How many more requests may be sent, and what those past them fail with. */
export interface Quota {
	requests: number;
	refusal: Failure;
}

export interface RequestLimits {
	maxRetries?: number;
	timeoutMs?: number;
	/** On the monotonic clock. */
	deadline?: number;
	/** Failures that the caller deals with itself. They are not retried and do not stop the run. */
	isExpected?: (failure: Failure) => boolean;
}

export interface Call<T> extends RequestLimits {
	/** Its name, for messages. */
	service: string;
	gate: Gate;
	traffic: Traffic;
	helper: HttpHelper;
	request: HttpRequest;
	timeoutMs: number;
	write: boolean;
	/** Turns the answer into a result, or throws the `Failure` that decides about a retry. */
	read(response: HttpResponse): T | Promise<T>;
}

type Attempt<T> = { result: T } | { failure: Failure; retryInMs: number };

/** All requests of one node run or poll: it bounds, shares, retries and stops them. */
export class Session {
	readonly signal: StopSignal;
	/** Held while a file may be in memory, which is longer than its request is open. */
	private readonly fileSlots: PQueue;
	private readonly requestSlots: PQueue;
	private readonly branches = new Map<object, Session>();
	private readonly shared = new Map<string | object, Promise<unknown>>();
	private unanswered = 0;

	constructor(
		private readonly settings: SessionSettings,
		private readonly limited?: { run: Session; quota: Quota },
	) {
		const { cancelSignal, budgetMs = Infinity, maxConcurrency = DEFAULT_CONCURRENCY } = settings;
		const { run } = limited ?? {};
		this.signal = run?.signal ?? new StopSignal(cancelSignal, performance.now() + budgetMs);
		this.requestSlots = run?.requestSlots ?? new PQueue({ concurrency: maxConcurrency });
		this.fileSlots = run?.fileSlots ?? new PQueue({ concurrency: maxConcurrency });
	}

	/**
	 * Sends through this run's slots, but only so many requests, its branches' and retries included.
	 * It shares answers only within itself, so one item's limit never costs another an answer.
	 */
	limitedTo(quota: Quota): Session {
		return new Session(this.settings, { run: this, quota });
	}

	/** The same for all runs whose requests take the same way to a service. */
	get route(): string {
		const { proxy, skipSslCertificateValidation } = this.settings.requestOptions ?? {};
		return JSON.stringify([proxy, Boolean(skipSslCertificateValidation)]);
	}

	/** For a download that other runs share: this run's proxy, but not its end. */
	background(cancelSignal?: AbortSignal): Session {
		const { requestOptions } = this.settings;
		return new Session({ requestOptions, cancelSignal, background: true });
	}

	/** For one of several services in a run. It has slots of its own, and ends with the run but not the reverse. */
	branch(key: object): Session {
		const { run, quota } = this.limited ?? {};
		let branch = this.branches.get(key);
		if (branch) return branch;
		if (run && quota) branch = run.branch(key).limitedTo(quota);
		else {
			branch = new Session({ ...this.settings, stopOnFailure: false });
			this.signal.passOnTo(branch.signal);
		}
		this.branches.set(key, branch);
		return branch;
	}

	/** Waits for such a download. It counts as one of this run's requests, with this run's timeout. */
	async join<T>(service: string, download: () => Promise<T>): Promise<T> {
		this.requireQuota();
		return await this.requestSlots.add(() => {
			this.signal.throwIfStopped();
			return this.signal.waitFor(download(), {
				service,
				ms: this.settings.requestOptions?.timeout || Infinity,
			});
		});
	}

	async send<T>(call: Call<T>): Promise<T> {
		this.requireQuota();
		const earlier: Failure[] = [];
		for (;;) {
			// A retry goes first, so a lasting throttle is found out before the whole queue has hit it.
			const attempt = await this.requestSlots.add(() => this.throughGate(call, earlier), {
				priority: earlier.length,
			});
			if ('result' in attempt) return attempt.result;
			earlier.push(attempt.failure);
			await this.signal.sleep(attempt.retryInMs);
		}
	}

	/** Runs `work` once per key. A result that `keep` turns down is shared only while in flight. */
	share<T>(
		key: string | object,
		work: () => Promise<T>,
		keep?: (result: T) => boolean,
	): Promise<T> {
		let pending = this.shared.get(key) as Promise<T> | undefined;
		if (!pending) {
			pending = work().then((result) => {
				if (keep && !keep(result)) this.shared.delete(key);
				return result;
			});
			this.shared.set(key, pending);
		}
		return pending;
	}

	withFileInMemory<T>(work: () => Promise<T>): Promise<T> {
		return this.fileSlots.add(() => {
			this.signal.throwIfStopped();
			return work();
		});
	}

	private takeFromQuota(): boolean {
		return !this.limited || this.limited.quota.requests-- > 0;
	}

	private requireQuota(): void {
		if (this.limited && !this.takeFromQuota()) throw this.limited.quota.refusal;
	}

	private timeLeftMs({ deadline = Infinity }: RequestLimits): number {
		return Math.min(this.signal.deadline, deadline) - performance.now();
	}

	/** How long the call must still wait. Throws when it must not be sent at all. */
	private holdMs(call: Call<unknown>): number {
		this.signal.throwIfStopped();
		const pause = call.gate.pauseFor(call.traffic);
		if (!pause) return 0;
		const now = performance.now();
		if (!pause.tooLongToWait && pause.until - now < this.timeLeftMs(call)) return pause.until - now;
		const cause = pause.cause.amend(
			{ outcome: 'not_sent' },
			'That was an earlier request; this one was not sent.',
		);
		throw withRetryTime(cause, pause.retryAt - now);
	}

	private async throughGate<T>(call: Call<T>, earlier: Failure[]): Promise<Attempt<T>> {
		// Also before queueing, since what must fail should fail at once.
		this.holdMs(call);
		const ticket = call.gate.enter(this.requestSlots);
		try {
			const late = await (ticket.granted &&
				this.signal.waitFor(ticket.granted, this.timeoutOf(call)).catch(asFailure));
			if (late) {
				this.signal.throwIfStopped();
				return this.afterFailure(call, earlier, late.amend({ outcome: 'not_sent' }, NO_SLOT));
			}
			for (let ms = this.holdMs(call); ms > 0; ms = this.holdMs(call)) await this.signal.sleep(ms);
			return await this.tryOnce(call, earlier);
		} finally {
			ticket.release();
		}
	}

	private timeoutOf(call: Call<unknown>): Timeout {
		const { requestOptions, background } = this.settings;
		const chosen = requestOptions?.timeout || call.timeoutMs;
		const allowed = background ? Math.max(chosen, call.timeoutMs) : chosen;
		const ms = Math.ceil(Math.min(allowed, Math.max(1, this.timeLeftMs(call))));
		return { service: call.service, ms };
	}

	private async tryOnce<T>(call: Call<T>, earlier: Failure[]): Promise<Attempt<T>> {
		const { requestOptions, cancelSignal } = this.settings;
		let response: HttpResponse | undefined;
		try {
			const request = { ...requestOptions, ...call.request };
			response = await exchange(call.helper, request, this.timeoutOf(call), cancelSignal);
			this.unanswered = 0;
			return { result: await call.read(response) };
		} catch (error) {
			return this.afterFailure(call, earlier, asFailure(error), response?.retryAfter);
		}
	}

	/** Decides while it still holds its slots, so the next request already sees a pause or a stop. */
	private afterFailure(
		call: Call<unknown>,
		earlier: Failure[],
		failure: Failure,
		retryAfter?: string,
	): Attempt<never> {
		// An expected failure is not retried, so with no request left each one is final.
		const expected = call.isExpected?.(failure) || !this.takeFromQuota();
		const maxRetries = expected ? 0 : (call.maxRetries ?? MAX_RETRIES);
		const [{ write }, timeLeftMs] = [call, this.timeLeftMs(call)];
		const step = nextStep({ failure, earlier, write, maxRetries, retryAfter, timeLeftMs });
		// A ban is about the account, whichever request learns of it.
		const traffic = failure.kind === 'banned' ? 'api' : call.traffic;
		if (step.pauseMs > 0) call.gate.pause(traffic, step.pauseMs, failure);
		if (step.action === 'retry') return { failure, retryInMs: step.delayMs };
		const timedOut = [...earlier, failure].every(({ details }) => details.code === 'timeout');
		const hangs = timedOut && ++this.unanswered >= MAX_UNANSWERED;
		if (step.stopRun || (!expected && (hangs || this.settings.stopOnFailure)))
			this.signal.stop(step.failure);
		throw step.failure;
	}
}
