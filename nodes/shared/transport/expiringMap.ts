import { Stopwatch } from '../base/stopwatch';

interface Entry<T> {
	value: T;
	age: Stopwatch;
	timer: AbortSignal;
}

/** Lets each value go when its time is up, even if nobody asks again. */
export class ExpiringMap<T> {
	private readonly entries = new Map<string, Entry<T>>();

	constructor(private readonly lifetimeMs: number) {}

	get(key: string): T | undefined {
		const entry = this.entries.get(key);
		return entry && entry.age.elapsedMs < this.lifetimeMs ? entry.value : undefined;
	}

	set(key: string, value: T): void {
		this.entries.set(key, { value, age: new Stopwatch(), timer: this.evictLater(key) });
	}

	delete(key: string): void {
		this.entries.delete(key);
	}

	/** A method of its own, so that the timer holds the key and not the value. It keeps no process alive. */
	private evictLater(key: string): AbortSignal {
		const timer = AbortSignal.timeout(this.lifetimeMs);
		timer.addEventListener('abort', () => {
			if (this.entries.get(key)?.timer === timer) this.entries.delete(key);
		});
		return timer;
	}
}
