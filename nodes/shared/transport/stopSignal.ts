import { sleep } from 'n8n-workflow';

import { cancellation, Failure } from '../base/failure';
import { timeoutFailure, type Timeout } from './exchange';

/** n8n 1.x's `sleep` ignores a signal, so a wait looks up this often. */
const WAIT_SLICE_MS = 200;

/** Whether a run may go on, and waits that end when it may not. All on the monotonic clock. */
export class StopSignal {
	private reason: Failure | undefined;
	private readonly listeners = new Set<() => void>();

	constructor(
		private readonly cancelSignal: AbortSignal | undefined,
		readonly deadline: number,
	) {}

	stop({ message, description, details }: Failure): void {
		// The outcome is that of the write which stopped the run. Those after it are never sent.
		const shared = Object.entries(details).filter(([key]) => key !== 'outcome');
		this.reason ??= new Failure('stopped', message, description, Object.fromEntries(shared));
		for (const listener of this.listeners) listener();
	}

	passOnTo(other: StopSignal): void {
		const stopOther = (): void => this.reason && other.stop(this.reason);
		this.listeners.add(stopOther);
		stopOther();
	}

	private currentReason(timeIsUp = performance.now() >= this.deadline): Failure | undefined {
		if (this.cancelSignal?.aborted) this.reason ??= cancellation();
		if (timeIsUp)
			this.reason ??= new Failure('stopped', 'The time allowed ran out', 'Nothing more was sent.');
		return this.reason;
	}

	throwIfStopped(): void {
		const reason = this.currentReason();
		if (reason) throw reason;
	}

	/** For work that sends nothing, which a refused key does not concern. */
	throwIfCancelled(): void {
		if (this.cancelSignal?.aborted) this.throwIfStopped();
	}

	async sleep(ms: number): Promise<void> {
		const end = performance.now() + ms;
		while (performance.now() < end) {
			this.throwIfStopped();
			await sleep(Math.min(WAIT_SLICE_MS, Math.ceil(end - performance.now())));
		}
	}

	/** Waits for something that others wait for too, and that goes on if this run stops waiting. */
	async waitFor<T>(pending: Promise<T>, timeout: Timeout, spentMs = 0): Promise<T> {
		this.throwIfStopped();
		const timeLeftMs = this.deadline - performance.now();
		const limitMs = Math.max(0, Math.min(timeout.ms - spentMs, timeLeftMs));
		const timer = limitMs < Infinity ? AbortSignal.timeout(Math.ceil(limitMs)) : undefined;
		let giveUp = (): void => undefined;
		const givenUp = new Promise<never>((_, reject) => {
			giveUp = () =>
				reject(
					this.currentReason(timer?.aborted && timeLeftMs <= limitMs) ?? timeoutFailure(timeout),
				);
		});
		const signals = [timer, this.cancelSignal];
		this.listeners.add(giveUp);
		for (const signal of signals) signal?.addEventListener('abort', giveUp);
		try {
			return await Promise.race([pending, givenUp]);
		} finally {
			this.listeners.delete(giveUp);
			for (const signal of signals) signal?.removeEventListener('abort', giveUp);
		}
	}
}
