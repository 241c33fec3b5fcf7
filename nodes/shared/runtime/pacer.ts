import { sleep } from 'n8n-workflow';

const TURN_MS = 40;

/** Runs synchronous jobs in order, and lets the event loop turn every few milliseconds. */
export class Pacer {
	private readonly queue: Array<() => void> = [];
	private draining = false;

	run<T>(job: () => T): Promise<T> {
		return new Promise((resolve) => {
			// The inner promise turns a throw into a rejection.
			this.queue.push(() => resolve(new Promise<T>((settle) => settle(job()))));
			if (!this.draining) void this.drain();
		});
	}

	private async drain(): Promise<void> {
		this.draining = true;
		// n8n's router starts all items in one loop. Nothing of ours should lengthen it.
		await sleep(0);
		let turnStarted = Date.now();
		while (this.queue.length > 0) {
			for (const job of this.queue.splice(0)) {
				job();
				if (Date.now() - turnStarted < TURN_MS) continue;
				await sleep(0);
				turnStarted = Date.now();
			}
		}
		this.draining = false;
	}
}
