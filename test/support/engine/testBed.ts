import { setTimeout as delay } from 'node:timers/promises';

import type { IDataObject } from 'n8n-workflow';

import { Sandbox } from '../sandbox/server';
import { Engine, logLines } from './engine';
import { downloadsEnded } from './downloads';
import { removeUserFolder } from './environment';

// Importing this file gives each test a new sandbox, an engine that points at it, and a clock.

export let sandbox: Sandbox;
export let engine: Engine;

const realNow = Date.now;
const realSetTimeout = setTimeout;
const realMonotonic = performance.now.bind(performance);
let ahead = 0;
/** It runs on from test to test, since the nodes keep times of their own. */
let monotonicAhead = 0;

export function advanceClock(ms: number) {
	ahead += ms;
	monotonicAhead += ms;
}

/** Sets only the wall clock, as a wrong time server would. No time passes. */
export const jumpWallClock = (ms: number) => void (ahead += ms);

let stoppedAt: { wall: number; monotonic: number } | undefined;

/**
 * For the rest of the test, only sleeps and `advanceClock` move the clock. The nodes then take
 * turns and meet deadlines at the same points, however busy the machine is.
 */
export function stopClock() {
	// With fractions, a rounding error would decide whether a pause has just ended.
	stoppedAt = { wall: realNow(), monotonic: Math.ceil(realMonotonic()) };
}

export const restartClock = () => void (stoppedAt = undefined);

performance.now = () => (stoppedAt?.monotonic ?? realMonotonic()) + monotonicAhead;

/** A short sleep ends at once and moves the clock on, so backoffs and waits take no real time. */
function skipSleep(wake: (...args: unknown[]) => void, ms = 0, ...args: unknown[]) {
	if (ms <= 0 || ms > 200) return realSetTimeout(wake, ms, ...args);
	const due = performance.now() + ms;
	return realSetTimeout(() => {
		advanceClock(Math.max(0, Math.ceil(due - performance.now())));
		wake(...args);
	}, 1);
}

export const useRealSleeps = () => void (global.setTimeout = realSetTimeout);

beforeEach(async () => {
	ahead = 0;
	Date.now = () => (stoppedAt?.wall ?? realNow()) + ahead;
	global.setTimeout = skipSleep as typeof setTimeout;
	logLines.length = 0;
	sandbox = await Sandbox.start();
	engine = new Engine(sandbox.credential);
});

afterEach(async () => {
	await sandbox.stop();
	global.setTimeout = skipSleep as typeof setTimeout;
	await downloadsEnded();
	Date.now = realNow;
	restartClock();
	useRealSleeps();
});

afterAll(() => {
	// The worker's next test file gets the same `performance`.
	performance.now = realMonotonic;
	removeUserFolder();
});

export const engineWith = (credential: IDataObject) =>
	new Engine({ ...sandbox.credential, ...credential });

export const itemsOf = (values: unknown[]) =>
	values.map((value) => ({ json: { value } as IDataObject }));

/** For a parameter that takes its value from `itemsOf`. */
export const EACH = '={{ $json.value }}';
export const CONTINUE = { onError: 'continueRegularOutput' } as const;

export const locator = (value: string, mode = 'name') => ({ __rl: true, mode, value });

export const pluck = (items: unknown, key: string) =>
	(items as IDataObject[] | null)?.map((item) => item[key]);

export const warnings = () => logLines.filter((line) => line.startsWith('warn'));

export async function until(condition: () => unknown) {
	while (!condition()) await delay(5);
}
