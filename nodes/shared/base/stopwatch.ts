/** The monotonic clock stands still while the machine sleeps, and the wall clock can be set back. */
export class Stopwatch {
	private readonly monotonicStart: number;

	constructor(private readonly wallStart = Date.now()) {
		this.monotonicStart = performance.now() - (Date.now() - wallStart);
	}

	/** By whichever clock has run further, so nothing passes as newer than it is. */
	get elapsedMs(): number {
		return Math.max(performance.now() - this.monotonicStart, Date.now() - this.wallStart);
	}
}
