// Run in a process of its own with --expose-gc, so that what it holds can be measured.
import '../support/loopbackOnly';
import { removeUserFolder } from '../support/engine/environment';

import { setTimeout as delay } from 'node:timers/promises';

import { Engine } from '../support/engine/engine';
import { THREATFOX_ALONE } from '../support/lookUp';
import { manyIocs } from '../support/sandbox/bulk';
import { DAY } from '../support/sandbox/records';
import { Sandbox } from '../support/sandbox/server';

async function usedMb() {
	await delay(100);
	gc!();
	gc!();
	const { heapUsed, arrayBuffers } = process.memoryUsage();
	return (heapUsed + arrayBuffers) / 2 ** 20;
}

async function main() {
	// The copies' long timers end when this says so.
	const timers = new Map<unknown, () => void>();
	const { setTimeout: realSetTimeout, clearTimeout: realClearTimeout } = global;
	global.setTimeout = ((wake: () => void, ms = 0, ...args: []) => {
		const timer = realSetTimeout(wake, ms, ...args);
		if (ms > 4 * 60_000) timers.set(timer, wake);
		return timer;
	}) as typeof setTimeout;
	global.clearTimeout = (timer) => (timers.delete(timer), realClearTimeout(timer));

	const sandbox = await Sandbox.start();
	const engine = new Engine(sandbox.credential);
	// Loads the libraries and their source maps, which are no part of the copy.
	await engine.json('abuseCh.indicator.lookUp', { ...THREATFOX_ALONE, value: 'a.b.example' });
	await engine.json('yaraify.rule.downloadAll');
	const before = await usedMb();

	sandbox.threatFox.iocs = manyIocs(115_000, 85);
	await engine.json('abuseCh.indicator.lookUp', {
		...THREATFOX_ALONE,
		value: 'a.example',
		options: { searchIn: 'fullExport' },
	});
	await engine.json('threatFox.ioc.getAll', { output: 'list', listFormat: 'domains' });
	sandbox.threatFox.iocs = [];
	const heldMb = (await usedMb()) - before;

	const later = performance.now() + 8 * DAY;
	performance.now = () => later;
	for (const wake of [...timers.values()]) wake();
	console.log(JSON.stringify({ heldMb, afterExpiryMb: (await usedMb()) - before }));
	await sandbox.stop();
}

void main().finally(removeUserFolder);
