import { setTimeout as delay } from 'node:timers/promises';

import type { IDataObject } from 'n8n-workflow';

import { Sandbox } from '../sandbox/server';
import { releaseClock, skipSleeps, takeClock } from './clock';
import { downloadsEnded } from './downloads';
import { Engine, logLines } from './engine';
import { removeUserFolder } from './environment';

// Importing this file gives each test a new sandbox, an engine that points at it, and a clock.

export { advanceClock, jumpWallClock, restartClock, stopClock, useRealSleeps } from './clock';

export let sandbox: Sandbox;
export let engine: Engine;

beforeEach(async () => {
	takeClock();
	logLines.length = 0;
	sandbox = await Sandbox.start();
	engine = new Engine(sandbox.credential);
});

afterEach(async () => {
	await sandbox.stop();
	skipSleeps();
	await downloadsEnded();
	releaseClock();
});

afterAll(removeUserFolder);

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
