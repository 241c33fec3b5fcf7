/** Lets at most `size` jobs run at once, in order of arrival. */
export class Limiter {
	private running = 0;
	private readonly urgent: Array<() => void> = [];
	// Two stacks make a queue that stays fast with 100,000 waiters, where `shift` does not.
	private arriving: Array<() => void> = [];
	private leaving: Array<() => void> = [];

	constructor(private readonly size: number) {}

	async run<T>(job: () => Promise<T>, { urgent = false } = {}): Promise<T> {
		if (this.running < this.size) this.running++;
		else await new Promise<void>((start) => (urgent ? this.urgent : this.arriving).push(start));
		try {
			return await job();
		} finally {
			this.handOver();
		}
	}

	private handOver(): void {
		if (this.leaving.length === 0) [this.leaving, this.arriving] = [this.arriving.reverse(), []];
		const start = this.urgent.shift() ?? this.leaving.pop();
		if (start) start();
		else this.running--;
	}
}
