/* eslint-disable @n8n/community-nodes/no-restricted-globals -- the timer ends an idle process */
import { MAX_IDLE_MS } from '../limits';
import { ReadingProcess } from './readingProcess';

const MAX_PROCESSES = 2;

interface Claim {
	isLong: boolean;
	/** It also tells one execution from another. */
	signal?: AbortSignal;
	grant(): void;
}

/** The reading processes of the whole n8n, lent to the executions in turn. */
export class Pool {
	private readonly waiting = new Set<Claim>();
	private readonly granted = new Set<Claim>();
	private readonly idle: Array<{ child: ReadingProcess; timer: NodeJS.Timeout }> = [];

	/** Long jobs share one process, so that the other is always there for mails. */
	async borrow(
		isLong: boolean,
		signal?: AbortSignal,
	): Promise<{ child: ReadingProcess; giveBack: () => void }> {
		const claim = await this.claim(isLong, signal);
		const child = this.takeIdle() ?? new ReadingProcess();
		const giveBack = (): void => {
			if (!child.hasEnded)
				this.idle.push({ child, timer: setTimeout(() => child.end(), MAX_IDLE_MS).unref() });
			this.granted.delete(claim);
			this.grantNext();
		};
		return { child, giveBack };
	}

	private claim(isLong: boolean, signal?: AbortSignal): Promise<Claim> {
		return new Promise((resolve, reject) => {
			signal?.throwIfAborted();
			const leave = (): void => {
				this.waiting.delete(claim);
				reject(signal?.reason as Error);
			};
			const grant = (): void => {
				signal?.removeEventListener('abort', leave);
				resolve(claim);
			};
			const claim = { isLong, signal, grant };
			signal?.addEventListener('abort', leave, { once: true });
			this.waiting.add(claim);
			this.grantNext();
		});
	}

	private grantNext(): void {
		if (this.granted.size === MAX_PROCESSES) return;
		const hasLong = [...this.granted].some(({ isLong }) => isLong);
		const next = [...this.waiting].find(({ isLong }) => !(isLong && hasLong));
		if (!next) return;
		// Its execution's other claims go to the back, so that one with many files holds up no other.
		for (const claim of [...this.waiting].filter(({ signal }) => signal === next.signal)) {
			this.waiting.delete(claim);
			if (claim !== next) this.waiting.add(claim);
		}
		this.granted.add(next);
		next.grant();
		this.grantNext();
	}

	/** The one used last, so that a second one gets to end. */
	private takeIdle(): ReadingProcess | undefined {
		for (let last; (last = this.idle.pop());) {
			clearTimeout(last.timer);
			if (!last.child.hasEnded) return last.child;
		}
		return undefined;
	}
}
