import { sleep, type IHttpRequestOptions } from 'n8n-workflow';

import { asFailure, Failure } from '../failure';
import { exchange, type HttpHelper, type HttpResponse } from './exchange';
import { Limiter } from './limiter';
import { MAX_RETRIES, nextStep } from './retry';

export const DEFAULT_CONCURRENCY = 5;
/** n8n 1.x's `sleep` ignores a signal, so a wait looks up this often. */
const WAIT_SLICE_MS = 200;

export interface SessionSettings {
	maxConcurrency?: number;
	/** Stop-on-error mode: the first failure ends the node, so nothing more should be sent. */
	stopOnFailure?: boolean;
	/** When all requests and retries must be over. */
	deadline?: number;
	cancelSignal?: AbortSignal;
	/** The user's Request Options. */
	requestOptions?: Pick<IHttpRequestOptions, 'proxy' | 'skipSslCertificateValidation' | 'timeout'>;
}

export interface RequestLimits {
	retries?: number;
	timeoutMs?: number;
	deadline?: number;
}

export interface Call<T> extends RequestLimits {
	helper: HttpHelper;
	request: IHttpRequestOptions;
	timeoutMs: number;
	write: boolean;
	/** Turns the answer into a result, or throws the `Failure` that decides about a retry. */
	read(response: HttpResponse): T;
}

/** All requests of one node run or poll: it bounds, shares, retries, pauses and stops them. */
export class Session {
	/** Held while a file is in memory, which is longer than its request is open. */
	private readonly fileSlots: Limiter;
	private readonly requestSlots: Limiter;
	private readonly shared = new Map<string, Promise<unknown>>();
	private pausedUntil = 0;
	private stopped: Failure | undefined;

	constructor(private readonly settings: SessionSettings) {
		this.requestSlots = new Limiter(settings.maxConcurrency ?? DEFAULT_CONCURRENCY);
		this.fileSlots = new Limiter(settings.maxConcurrency ?? DEFAULT_CONCURRENCY);
	}

	async send<T>(call: Call<T>): Promise<T> {
		for (const earlier: Failure[] = []; ;) {
			// A retry goes first, so a lasting throttle is found out before the whole queue has hit it.
			const outcome = await this.requestSlots.run(() => this.tryOnce(call, earlier), {
				urgent: earlier.length > 0,
			});
			if ('result' in outcome) return outcome.result;
			earlier.push(outcome.failure);
			await this.wait(outcome.retryInMs);
		}
	}

	/** Runs `work` once per key. A result that `keep` turns down is shared only while in flight. */
	share<T>(key: string, work: () => Promise<T>, keep?: (result: T) => boolean): Promise<T> {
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
		return this.fileSlots.run(() => {
			this.throwIfStopped();
			return work();
		});
	}

	/** Holds no slot, and ends early when the run stops. */
	async wait(ms: number): Promise<void> {
		const end = Date.now() + ms;
		while (Date.now() < end) {
			this.throwIfStopped();
			await sleep(Math.min(WAIT_SLICE_MS, end - Date.now()));
		}
	}

	stop({ message, description, details }: Failure): void {
		this.stopped ??= new Failure('stopped', message, description, details);
	}

	private throwIfStopped(): void {
		if (this.settings.cancelSignal?.aborted) {
			this.stop(new Failure('stopped', 'The execution was cancelled', 'Nothing more was sent.'));
		}
		if (Date.now() >= (this.settings.deadline ?? Infinity)) {
			this.stop(new Failure('stopped', 'The time allowed ran out', 'Nothing more was sent.'));
		}
		if (this.stopped) throw this.stopped;
	}

	/** Decides while it still holds the slot, so the next request already sees a pause or a stop. */
	private async tryOnce<T>(
		call: Call<T>,
		earlier: Failure[],
	): Promise<{ result: T } | { failure: Failure; retryInMs: number }> {
		const { requestOptions, cancelSignal, stopOnFailure } = this.settings;
		const deadline = Math.min(this.settings.deadline ?? Infinity, call.deadline ?? Infinity);
		while (Date.now() < this.pausedUntil) await this.wait(this.pausedUntil - Date.now());
		this.throwIfStopped();
		const timeLeft = Math.max(1, deadline - Date.now());

		let response: HttpResponse | undefined;
		try {
			const timeoutMs = Math.ceil(Math.min(requestOptions?.timeout || call.timeoutMs, timeLeft));
			const request = { ...requestOptions, ...call.request };
			response = await exchange(call.helper, request, timeoutMs, cancelSignal);
			return { result: call.read(response) };
		} catch (error) {
			const [failure, now] = [asFailure(error), Date.now()];
			const step = nextStep({
				failure,
				earlier,
				write: call.write,
				maxRetries: call.retries ?? MAX_RETRIES,
				retryAfter: response?.retryAfter,
				now,
				deadline,
			});
			if (step.pauseRunMs) this.pausedUntil = Math.max(this.pausedUntil, now + step.pauseRunMs);
			if (step.action === 'retry') return { failure, retryInMs: step.delayMs };
			if (step.stopRun || stopOnFailure) this.stop(step.failure);
			throw step.failure;
		}
	}
}
