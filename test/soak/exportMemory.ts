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
	let aheadMs = 0;
	const realNow = performance.now.bind(performance);
	performance.now = () => realNow() + aheadMs;

	const sandbox = await Sandbox.start();
	const engine = new Engine(sandbox.credential);
	// Loads the libraries and their source maps, which are no part of the copy.
	await engine.json('abuseCh.indicator.lookUp', { ...THREATFOX_ALONE, value: 'a.b.example' });
	await engine.json('yaraify.rule.downloadAll');
	const before = await usedMb();

	/** What the copy and its index hold, and what is left once their time is up. */
	async function useCopy() {
		await engine.json('abuseCh.indicator.lookUp', {
			...THREATFOX_ALONE,
			value: 'a.example',
			options: { searchIn: 'fullExport' },
		});
		await engine.json('threatFox.ioc.getAll', { output: 'list', listFormat: 'domains' });
		sandbox.threatFox.iocs = [];
		const heldMb = (await usedMb()) - before;
		aheadMs += 8 * DAY;
		for (const wake of [...timers.values()]) wake();
		return { heldMb, afterExpiryMb: (await usedMb()) - before };
	}

	sandbox.threatFox.iocs = manyIocs(115_000, 85);
	const downloaded = await useCopy();
	// Only the monotonic clock has moved, so the copy on disk is still fresh.
	const loaded = await useCopy();
	console.log(
		JSON.stringify({
			heldMb: Math.max(downloaded.heldMb, loaded.heldMb),
			afterExpiryMb: Math.max(downloaded.afterExpiryMb, loaded.afterExpiryMb),
		}),
	);
	await sandbox.stop();
}

void main().finally(removeUserFolder);
