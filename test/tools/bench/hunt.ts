import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import { appendFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { gzipSync } from 'node:zlib';

import { listedIocs, proxyLines } from '../../AbuseCh/log/proxyLog';
import { BEACON, VENDOR_EVENTS } from '../../AbuseCh/log/vendorEvents';
import { builtIn, chain, ours, webhook } from '../../support/host/workflows';
import { bytes, ok } from '../../support/sandbox/replies';
import { ThreatFoxService } from '../../support/sandbox/threatFox';
import { logRows } from './lookups';
import { compare, target, timed, watched } from './measure';
import { CONCURRENCY, LATENCY_MS, ROUNDS, type Rig } from './rig';

const MB = 1024 * 1024;
/** In the usual log, one line in so many is a hit. */
const PERIOD = 1000;

/** Whole lines of at most that size, and their number. */
function logOf(lines: Iterable<string>, size: number) {
	const log = Buffer.alloc(size);
	let [length, count] = [0, 0];
	for (const line of lines) {
		if (length + line.length > size) break;
		length += log.write(line, length);
		count++;
	}
	return { log: log.subarray(0, length), count };
}

/** A header, and endless rows that all hit in their first and last cell. */
function* wideRows(endpoint: string) {
	const [address, port] = endpoint.split(':');
	const others = Array.from({ length: 5998 }, (_, at) => at);
	yield `dst,${others.map((at) => `field_${at}`).join()},dpt\n`;
	for (;;) yield `${address},${others.join()},${port}\n`;
}

/** Serves an export of 115,000 IOCs while `work` runs. */
async function withExport({ n8n, sandbox }: Rig, work: (values: string[]) => Promise<void>) {
	const service = Object.assign(new ThreatFoxService(), { iocs: listedIocs(115_000) });
	const answers = {
		'full.json.zip': bytes(await service.fullExport()),
		get_iocs: ok(service.iocs.slice(-100)),
	};
	sandbox.fault = ({ query }) => answers[query as keyof typeof answers];
	// n8n keeps a copy for each address, and another job's has other IOCs.
	await n8n.api.useCredential({
		...sandbox.credential,
		iocBaseUrl: `${sandbox.url}/threatfox/sandbox-99`,
	});
	await work(service.iocs.map(({ ioc }) => ioc));
	await n8n.api.useCredential(sandbox.credential);
}

async function huntJobs({ n8n, sandbox }: Rig, values: string[]) {
	const urls = values.filter((value) => value.includes('://'));
	const [patterns, path] = ['iocs.txt', 'proxy.log'].map((name) => join(n8n.folder, 'files', name));
	writeFileSync(patterns, `${values.join('\n')}\n`);
	const workflow = chain(
		'Hunt',
		webhook('bench-hunt'),
		builtIn('Read', 'readWriteFile', 1, { fileSelector: '={{ $json.body.file }}' }),
		ours('Hunt', 'abuseCh.log.hunt'),
	);
	await n8n.api.activate({ ...workflow, settings: { saveDataSuccessExecution: 'none' } });
	const huntIn = (file: string, hits: number) =>
		watched(n8n, sandbox, async () => {
			const response = await n8n.api.post('/webhook/bench-hunt', { file });
			const { hit_count, complete } = (await response.json()) as Record<string, unknown>;
			assert.deepEqual({ hit_count, complete }, { hit_count: hits, complete: true });
		});
	const ripgrep = (hits: number) =>
		timed(sandbox, async () => {
			const { stdout } = await promisify(execFile)('rg', ['-n', '-F', '-f', patterns, path]);
			assert.equal(stdout.split('\n').length - 1, hits);
		});

	const { log, count } = logOf(proxyLines(urls, PERIOD), 100 * MB);
	const hits = Math.floor(count / PERIOD);
	writeFileSync(path, log);
	writeFileSync(`${path}.gz`, gzipSync(log, { level: 1 }));
	await compare('The first Hunt, which also downloads and indexes the IOCs', 1, {
		Hunt: () => huntIn(path, hits),
	});
	const usual = await compare('Hunt in 100 MB against 115,000 IOCs', ROUNDS, {
		'rg -F -f': () => ripgrep(hits),
		Hunt: () => huntIn(path, hits),
		'Hunt, gzipped': () => huntIn(`${path}.gz`, hits),
	});
	target('Hunt, times ripgrep', usual.Hunt.seconds / usual['rg -F -f'].seconds, 'under', 1);
	target('Freeze in s', usual.Hunt.freezeSeconds!, 'under', 0.1);

	for (let copies = 1; copies < 5; copies++) appendFileSync(path, log);
	const large = await compare('The same log five times over', 1, {
		'rg -F -f': () => ripgrep(5 * hits),
		Hunt: () => huntIn(path, 5 * hits),
	});
	const fivefold = (name: string, small: typeof usual.Hunt, big: typeof usual.Hunt) => {
		target(`${name}, fivefold, times the time`, big.seconds / small.seconds, 'under', 6);
		target(`${name}, fivefold, times the peak memory`, big.peakMb! / small.peakMb!, 'under', 1.2);
	};
	fivefold('Hunt', usual.Hunt, large.Hunt);

	const events = [VENDOR_EVENTS.Sysmon(BEACON), JSON.stringify(VENDOR_EVENTS.Wazuh(BEACON))];
	writeFileSync(path, logOf(Array(100_000).fill(`${events.join('\n')}\n`), 50 * MB).log);
	await compare('50 MB of Windows events, as XML and as JSON', 1, { Hunt: () => huntIn(path, 0) });

	const endpoint = values.find((value) => /^[\d.]+:\d+$/.test(value))!;
	for (const [name, lines, headers] of [
		['A log in which every line hits', () => proxyLines(urls, 1), 0],
		['Rows of 6,000 columns', () => wideRows(endpoint), 1],
	] as const) {
		const ofSize = (megabytes: number) => () => {
			const written = logOf(lines(), megabytes * MB);
			writeFileSync(path, written.log);
			return huntIn(path, written.count - headers);
		};
		const result = await compare(name, 1, { '4 MB': ofSize(4), '20 MB': ofSize(20) });
		fivefold(name, result['4 MB'], result['20 MB']);
	}
	for (const file of [patterns, path, `${path}.gz`]) rmSync(file);
}

export const hunt = (rig: Rig) => withExport(rig, (values) => huntJobs(rig, values));

/** Asking ThreatFox and URLhaus about a host under another name takes three requests. */
export const runBudget = (rig: Rig) =>
	withExport(rig, async (values) => {
		const listed = values.filter((value) => /^\w+\.example$/.test(value)).slice(0, 100);
		const unlisted = Array.from({ length: 19_900 }, (_, at) => `cdn.site-${at}.example`);
		const rows = logRows([...unlisted, ...listed]);
		const run = await rig.workflow(
			['verdict', 'last_seen'],
			builtIn('Rows', 'splitOut', 1, { fieldToSplitOut: 'body.rows' }),
			ours('Look Up', 'abuseCh.indicator.lookUp', { value: '={{ $json.host }}' }),
		);
		const { 'Look Up': result } = await compare('20,000 distinct hosts with no option set', 1, {
			'Look Up': () => run(rows, 20_000, listed.length),
		});
		// ThreatFox's two requests for each host set the pace, as URLhaus's one runs beside them.
		const floor = (2 * 20_000 * LATENCY_MS) / CONCURRENCY / 1000;
		target('Requests', result.requests, 'under', 1601);
		target('Times faster than asking for each could be', floor / result.seconds, 'at least', 10);
	});
