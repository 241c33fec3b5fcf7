import { once } from 'node:events';
import { setTimeout as delay } from 'node:timers/promises';
import { Worker } from 'node:worker_threads';

import type { N8n } from '../../support/host/n8n';
import type { Sandbox } from '../../support/sandbox/server';

export interface Sample {
	seconds: number;
	requests: number;
	peakOpen: number;
	freezeSeconds?: number;
	peakMb?: number;
	riseMb?: number;
}

const MAX_SETTLE_MS = 1500;
let settleMs = MAX_SETTLE_MS;

// In a thread of its own, so that a busy sandbox is not taken for a frozen n8n.
const PROBE = `
const { parentPort, workerData: { url, pid } } = require('node:worker_threads');
const { readFileSync } = require('node:fs');
// A process may end between two reads.
const proc = (id, file) => { try { return readFileSync('/proc/' + id + '/' + file, 'utf8'); } catch { return ''; } };
const resident = (id) => /VmRSS:\\s*(\\d+)/.exec(proc(id, 'status'))?.[1] / 1024;
const readers = () => proc(pid, 'task/' + pid + '/children').split(' ').filter((id) => proc(id, 'cmdline').includes('files/process/child'));
const memory = () => readers().reduce((sum, id) => sum + (resident(id) || 0), resident(pid));
const startMb = memory();
let peakMb = startMb, freezeMs = 0, running = true;
setInterval(() => (peakMb = Math.max(peakMb, memory())), 20);
parentPort.on('message', () => (running = false));
const ask = () => fetch(url).then((response) => response.text(), () => undefined);
ask().then(async () => {
	parentPort.postMessage('ready');
	while (running) {
		const started = performance.now();
		await ask();
		freezeMs = Math.max(freezeMs, performance.now() - started);
		await new Promise((resolve) => setTimeout(resolve, 50));
	}
	parentPort.postMessage({ freezeSeconds: freezeMs / 1000, peakMb, riseMb: peakMb - startMb });
});`;

export async function timed(sandbox: Sandbox, work: () => Promise<unknown>): Promise<Sample> {
	Object.assign(sandbox, { requests: [], peakOpen: 0 });
	const started = performance.now();
	await work();
	return {
		seconds: (performance.now() - started) / 1000,
		requests: sandbox.requests.length,
		peakOpen: sandbox.peakOpen,
	};
}

/** Also watches n8n's health check and, on Linux, its resident memory with that of its reading processes. */
export async function watched(
	n8n: N8n,
	sandbox: Sandbox,
	work: () => Promise<unknown>,
): Promise<Sample> {
	// Or this run would pay for cleaning up after the one before it.
	await delay(settleMs);
	const probe = new Worker(PROBE, {
		eval: true,
		execArgv: [],
		workerData: { url: `${n8n.api.url}/healthz`, pid: n8n.main.pid },
	});
	try {
		await once(probe, 'message');
		const sample = await timed(sandbox, work);
		settleMs = Math.min(MAX_SETTLE_MS, 500 * sample.seconds);
		probe.postMessage('stop');
		return { ...sample, ...(await once(probe, 'message'))[0] };
	} finally {
		await probe.terminate();
	}
}

const median = (values: number[]) => values.toSorted((a, b) => a - b)[values.length >> 1];

/** A user meets the worst freeze, so no median hides it. */
function summary(runs: Sample[]) {
	const entries = (Object.keys(runs[0]) as Array<keyof Sample>).map((key) => {
		const values = runs.map((run) => run[key]!);
		return [key, key === 'freezeSeconds' ? Math.max(...values) : median(values)];
	});
	return Object.fromEntries(entries) as Sample;
}

/** Runs the contenders in turns, prints a row for each, and gives those. */
export async function compare<Name extends string>(
	title: string,
	rounds: number,
	contenders: Record<Name, () => Promise<Sample>>,
) {
	console.log(
		`\n### ${title}\n\n| | Time (s) | Requests | Peak open | Longest freeze (s) | Peak memory (MB) | Rise (MB) |\n${'|---'.repeat(7)}|`,
	);
	const names = Object.keys(contenders) as Name[];
	const samples = names.map((): Sample[] => []);
	for (let round = 0; round < rounds; round++) {
		for (const [at, name] of names.entries()) samples[at].push(await contenders[name]());
	}
	const rows = samples.map(summary);
	for (const [
		at,
		{ seconds, requests, peakOpen, freezeSeconds, peakMb, riseMb },
	] of rows.entries()) {
		const cells = [
			names[at],
			seconds.toFixed(2),
			requests,
			peakOpen,
			freezeSeconds?.toFixed(2),
			peakMb?.toFixed(0),
			riseMb?.toFixed(0),
		];
		console.log(`| ${cells.join(' | ')} |`);
	}
	console.log();
	return Object.fromEntries(names.map((name, at) => [name, rows[at]])) as Record<Name, Sample>;
}

export function target(
	what: string,
	value: number,
	relation: 'at least' | 'under' | 'exactly',
	bound: number,
) {
	const met = { 'at least': value >= bound, under: value < bound, exactly: value === bound }[
		relation
	];
	console.log(
		`- ${what}: ${+value.toFixed(2)} (target ${relation} ${bound}: ${met ? 'met' : '**missed**'})`,
	);
}

/** The targets that every job has: for its freeze, and for ten times its size. */
export function tenfold(
	names: string[],
	usual: Record<string, Sample>,
	larger: Record<string, Sample>,
) {
	for (const name of names) {
		target(`${name}, freeze in s`, usual[name].freezeSeconds!, 'under', 0.3);
		target(
			`${name}, tenfold, times the time`,
			larger[name].seconds / usual[name].seconds,
			'under',
			12,
		);
		target(`${name}, tenfold, freeze in s`, larger[name].freezeSeconds!, 'under', 1.5);
	}
}
