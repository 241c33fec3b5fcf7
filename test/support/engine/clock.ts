// All the test files of a Jest worker share `Date`, `performance` and `setTimeout` with n8n, and with
// whatever an earlier test left running. So the monotonic clock never goes back, and only the test
// that has the clock can move it.

const realNow = Date.now;
const realSetTimeout = setTimeout;
const realMonotonic: () => number = Object.getPrototypeOf(performance).now.bind(performance);

let ahead = 0;
/** It runs on from test to test, and from the worker's last file. */
let monotonicAhead = Math.ceil(performance.now() - realMonotonic());
let stoppedAt: { wall: number; monotonic: number } | undefined;
let owner: object | undefined;

performance.now = () => (stoppedAt?.monotonic ?? realMonotonic()) + monotonicAhead;

/** The test that started the calling work, which Jest follows through promises and timers. */
const callingTest = (): object | undefined => expect.getState().currentTestIdentity!();
const callerOwnsClock = () => owner !== undefined && callingTest() === owner;

export function advanceClock(ms: number) {
	if (ms < 0) throw new Error('Time does not go back. Use jumpWallClock.');
	if (!callerOwnsClock()) return;
	ahead += ms;
	monotonicAhead += ms;
}

/** Sets only the wall clock, as a wrong time server would. No time passes. */
export function jumpWallClock(ms: number) {
	if (callerOwnsClock()) ahead += ms;
}

/**
 * For the rest of the test, only sleeps and `advanceClock` move the clock. The nodes then take
 * turns and meet deadlines at the same points, however busy the machine is.
 */
export function stopClock() {
	// With fractions, a rounding error would decide whether a pause has just ended.
	stoppedAt = { wall: realNow(), monotonic: Math.ceil(realMonotonic()) };
}

export function restartClock() {
	// The time at which it stopped was rounded up.
	if (stoppedAt && realMonotonic() < stoppedAt.monotonic) monotonicAhead++;
	stoppedAt = undefined;
}

/** A short sleep ends at once and moves the clock on, so backoffs and waits take no real time. */
function skipSleep(wake: (...args: unknown[]) => void, ms = 0, ...args: unknown[]) {
	if (ms <= 0 || ms > 200 || !callerOwnsClock()) return realSetTimeout(wake, ms, ...args);
	const due = performance.now() + ms;
	return realSetTimeout(() => {
		advanceClock(Math.max(0, Math.ceil(due - performance.now())));
		wake(...args);
	}, 1);
}

export const skipSleeps = () => void (global.setTimeout = skipSleep as typeof setTimeout);
export const useRealSleeps = () => void (global.setTimeout = realSetTimeout);

export function takeClock() {
	owner = callingTest();
	ahead = 0;
	Date.now = () => (stoppedAt?.wall ?? realNow()) + ahead;
	skipSleeps();
}

export function releaseClock() {
	owner = undefined;
	Date.now = realNow;
	restartClock();
	useRealSleeps();
}
