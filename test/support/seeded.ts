import fc from 'fast-check';

fc.configureGlobal({ seed: 20260101, numRuns: 300 });

export { fc };

/** A repeatable stream of numbers from 0 up to 1. */
export function seededRandom(seed: number) {
	return () => {
		seed = (Math.imul(seed, 1664525) + 1013904223) >>> 0;
		return seed / 2 ** 32;
	};
}
