/* eslint-disable @n8n/community-nodes/no-restricted-globals -- the timers end an idle process, and notice a slow job */
import { MAX_IDLE_MS, MAX_SPARE_MS, SLOW_JOB_MS } from '../limits';
import { ProcessEnded } from './protocol';
import { ReadingProcess } from './readingProcess';

const REGULAR_PROCESSES = 2;

export interface Borrower {
	/** Such a job may have the spare process, at the risk of being displaced from it. */
	isRestartable?: boolean;
	/** It also tells one execution from another. */
	signal?: AbortSignal;
}

export interface Loan {
	child: ReadingProcess;
	giveBack: () => void;
}

interface Claim extends Borrower {
	grant(loan: Loan): void;
}

interface RunningJob extends Borrower {
	child: ReadingProcess;
	isSlow: boolean;
}

/**
 * The reading processes of the whole n8n, lent to the executions in turn. When the regular ones are
 * slow, a spare one serves the jobs of other executions, so that slow files hold up no quick ones.
 */
export class Pool {
	private readonly waiting = new Set<Claim>();
	private readonly regular = new Set<RunningJob>();
	private readonly spare = new Set<RunningJob>();
	private readonly idle: Array<{ child: ReadingProcess; timer: NodeJS.Timeout }> = [];

	borrow({ isRestartable, signal }: Borrower): Promise<Loan> {
		return new Promise((resolve, reject) => {
			signal?.throwIfAborted();
			const leave = (): void => {
				this.waiting.delete(claim);
				reject(signal?.reason as Error);
			};
			const grant = (loan: Loan): void => {
				signal?.removeEventListener('abort', leave);
				resolve(loan);
			};
			const claim = { isRestartable, signal, grant };
			signal?.addEventListener('abort', leave, { once: true });
			this.waiting.add(claim);
			this.grantNext();
		});
	}

	private grantNext(): void {
		const [first] = this.waiting;
		if (!first) return;
		if (this.regular.size < REGULAR_PROCESSES) return this.lend(first, this.regular, SLOW_JOB_MS);
		const regular = [...this.regular];
		if (!regular.every(({ isSlow }) => isSlow)) return;
		const next = [...this.waiting].find(
			({ isRestartable, signal }) => isRestartable && regular.every((job) => job.signal !== signal),
		);
		const [inSpare] = this.spare;
		if (next && !inSpare) this.lend(next, this.spare, MAX_SPARE_MS);
		else if (next && inSpare.isSlow) inSpare.child.end(new ProcessEnded('displaced'));
	}

	private lend(claim: Claim, jobs: Set<RunningJob>, slowAfterMs: number): void {
		// Its execution's other claims go to the back, so that one with many files holds up no other.
		for (const other of [...this.waiting].filter(({ signal }) => signal === claim.signal)) {
			this.waiting.delete(other);
			if (other !== claim) this.waiting.add(other);
		}
		const child = this.takeIdle() ?? new ReadingProcess();
		const job = { signal: claim.signal, child, isSlow: false };
		const watch = setTimeout(() => {
			job.isSlow = true;
			this.grantNext();
		}, slowAfterMs).unref();
		const giveBack = (): void => {
			clearTimeout(watch);
			if (!child.hasEnded)
				this.idle.push({ child, timer: setTimeout(() => child.end(), MAX_IDLE_MS).unref() });
			jobs.delete(job);
			this.grantNext();
		};
		jobs.add(job);
		claim.grant({ child, giveBack });
		this.grantNext();
	}

	/** The one that was used last is taken, so that the others stay idle and end. */
	private takeIdle(): ReadingProcess | undefined {
		for (let last; (last = this.idle.pop());) {
			clearTimeout(last.timer);
			if (!last.child.hasEnded) return last.child;
		}
		return undefined;
	}
}
