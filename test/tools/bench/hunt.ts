import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import { createReadStream, createWriteStream, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { promisify } from 'node:util';
import { createGzip } from 'node:zlib';

import { listedIocs, proxyLines } from '../../AbuseCh/log/proxyLog';
import { builtIn, ours } from '../../support/host/workflows';
import { bytes, ok } from '../../support/sandbox/replies';
import { ThreatFoxService } from '../../support/sandbox/threatFox';
import { compare, target, timed } from './measure';
import { ROUNDS, type Rig } from './rig';

const MB = 1024 * 1024;
/** One line in so many is a hit. */
const PERIOD = 1000;

/** Writes a log of just that size, plain and gzipped, and gives its number of hits. */
async function writeLog(path: string, size: number, urls: string[]) {
	let lines = 0;
	function* blocks(): Generator<string, void, void> {
		let block = '';
		for (const line of proxyLines(urls, PERIOD)) {
			if ((size -= line.length) < 0) return yield block;
			block += line;
			if (++lines % 1000 > 0) continue;
			yield block;
			block = '';
		}
	}
	await pipeline(blocks, createWriteStream(path));
	await pipeline(createReadStream(path), createGzip(), createWriteStream(`${path}.gz`));
	return Math.floor(lines / PERIOD);
}

export async function hunt(rig: Rig) {
	const { n8n, sandbox } = rig;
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

	const values = service.iocs.map(({ ioc }) => ioc);
	const urls = values.filter((value) => value.includes('://'));
	const [patterns, log] = ['iocs.txt', 'proxy.log'].map((name) => join(n8n.folder, 'files', name));
	writeFileSync(patterns, `${values.join('\n')}\n`);
	const huntIn = (fileSelector: string) =>
		rig.workflow(
			'line_number',
			builtIn('Read', 'readWriteFile', 1, { fileSelector }),
			ours('Hunt', 'abuseCh.log.hunt', { summarize: false }),
		);
	const [plain, gzipped] = [await huntIn(log), await huntIn(`${log}.gz`)];
	// The C locale is grep's fastest.
	const grep = () =>
		promisify(execFile)('grep', ['-n', '-F', '-f', patterns, log], {
			env: { ...process.env, LC_ALL: 'C' },
		});

	const measure = async (megabytes: number, first?: true) => {
		const hits = await writeLog(log, megabytes * MB, urls);
		if (first) await plain({}, hits);
		const result = await compare(
			`Hunt in ${megabytes} MB against 115,000 IOCs`,
			megabytes > 100 ? 1 : ROUNDS,
			{
				'grep -F -f': () =>
					timed(sandbox, async () =>
						assert.equal((await grep()).stdout.split('\n').length - 1, hits),
					),
				Hunt: () => plain({}, hits),
				'Hunt, gzipped': () => gzipped({}, hits),
			},
		);
		const runs = [result.Hunt, result['Hunt, gzipped']];
		target('Hunt, times grep', result.Hunt.seconds / result['grep -F -f'].seconds, 'under', 1.5);
		target('Freeze in s', Math.max(...runs.map((run) => run.freezeSeconds!)), 'under', 0.3);
		return Math.max(...runs.map((run) => run.peakMb!));
	};
	const [usualPeak, largePeak] = [await measure(100, true), await measure(500)];
	target(
		'Peak memory with the reading process, 500 MB times 100 MB',
		largePeak / usualPeak,
		'under',
		1.1,
	);

	await n8n.api.useCredential(sandbox.credential);
	for (const path of [patterns, log, `${log}.gz`]) rmSync(path);
}
