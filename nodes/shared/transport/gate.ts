import type { Failure } from '../base/failure';
import { memoized } from '../base/memoized';
import { HOUR_MS, SECOND_MS } from '../base/time';

export const MAX_OPEN_REQUESTS = 20;
/** A pause up to this long is waited out. Holding an execution open for longer helps nobody. */
export const MAX_WAIT_MS = 60 * SECOND_MS;
/** One absurd Retry-After must not switch a key off until n8n restarts. */
const MAX_PAUSE_MS = HOUR_MS;

/** Exports have an allowance of their own. A pause of the API holds for them too. */
export type Traffic = 'api' | 'export';

export interface Pause {
	/** On the monotonic clock, like `retryAt`. */
	until: number;
	/** When the service asked us to come back, which may be later. */
	retryAt: number;
	tooLongToWait: boolean;
	cause: Failure;
}

export interface Ticket {
	/** Absent when a slot was free at once. */
	granted?: Promise<void>;
	/** Frees the slot, or the place in the queue. */
	release(): void;
}

/** What every execution, poll and dropdown of this process shares for one key and one service. */
export class Gate {
	private open = 0;
	/** A queue for each run, served in rotation, so a large run cannot starve a small one. */
	private readonly queues = new Map<object, Set<() => void>>();
	private readonly pauses = new Map<Traffic, Pause>();

	/** The same gate for the same account. */
	static readonly for = memoized<string, Gate>(() => new Gate());

	enter(run: object): Ticket {
		if (this.open < MAX_OPEN_REQUESTS) {
			this.open++;
			return { release: () => this.handOver() };
		}
		const queue = this.queues.get(run) ?? new Set();
		this.queues.set(run, queue);
		let grant: () => void;
		const granted = new Promise<void>((resolve) => queue.add((grant = resolve)));
		const release = (): void => {
			if (!queue.delete(grant)) this.handOver();
			else if (queue.size === 0) this.queues.delete(run);
		};
		return { granted, release };
	}

	private handOver(): void {
		const [next] = this.queues;
		if (!next) return void this.open--;
		const [run, queue] = next;
		const [grant] = queue;
		queue.delete(grant);
		this.queues.delete(run);
		if (queue.size > 0) this.queues.set(run, queue);
		grant();
	}

	pause(traffic: Traffic, ms: number, cause: Failure): void {
		const now = performance.now();
		const until = now + Math.min(ms, MAX_PAUSE_MS);
		if (until <= (this.pauses.get(traffic)?.until ?? 0)) return;
		this.pauses.set(traffic, { until, retryAt: now + ms, tooLongToWait: ms > MAX_WAIT_MS, cause });
	}

	/** The pause that holds this traffic back now; of two, the one that ends later. */
	pauseFor(traffic: Traffic): Pause | undefined {
		return [this.pauses.get('api'), this.pauses.get(traffic)]
			.filter((pause): pause is Pause => pause !== undefined && pause.until > performance.now())
			.sort((a, b) => b.until - a.until)
			.at(0);
	}
}
