const MAX_GAP_MS = 4;
/** Of an even spread. The rest is slack, so that the gaps never bound the rate. */
const SHARE = 0.8;

/**
 * Keeps the requests of a run a few milliseconds apart. Those that start together are answered
 * together, and then wait for one another on n8n's one thread, round after round.
 */
export class Stagger {
	private fastestMs: number | undefined;
	private lastStart = -Infinity;

	constructor(private readonly concurrency: number) {}

	/** Books the next start, and tells how long it is until then. */
	nextDelayMs(): number {
		const gapMs = Math.min(MAX_GAP_MS, (SHARE * (this.fastestMs ?? 0)) / this.concurrency);
		const now = performance.now();
		this.lastStart = Math.max(now, this.lastStart + gapMs);
		return Math.floor(this.lastStart - now);
	}

	noteDuration(ms: number): void {
		this.fastestMs = Math.min(ms, this.fastestMs ?? ms);
	}
}
