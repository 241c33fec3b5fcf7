import '../../support/loopbackOnly';
import { removeUserFolder } from '../../support/engine/environment';

import { mkdirSync } from 'node:fs';
import { cpus, totalmem } from 'node:os';
import { join } from 'node:path';

import { N8n } from '../../support/host/n8n';
import { Sandbox } from '../../support/sandbox/server';
import { blocklist, changes, restart } from './blocklist';
import { alert } from './alert';
import { extract, mail } from './content';
import { fullExport, poll, week } from './feeds';
import { hunt, runBudget } from './hunt';
import { distinct, rows } from './lookups';
import { myRules } from './myRules';
import { LATENCY_MS, Rig } from './rig';
import { files } from './scan';
import { yara } from './yara';

const JOBS = {
	// These run in this process, so they come before the other jobs have filled its heap.
	poll,
	myRules,
	rows,
	alert,
	distinct,
	week,
	fullExport,
	blocklist,
	changes,
	restart,
	extract,
	mail,
	hunt,
	runBudget,
	yara,
	files,
};

async function main() {
	const asked = process.argv.slice(2);
	const jobs = Object.entries(JOBS).filter(([name]) => asked.length === 0 || asked.includes(name));
	if (jobs.length < asked.length) throw new Error(`The jobs are: ${Object.keys(JOBS).join(', ')}`);

	const [n8n, sandbox] = [new N8n(), await Sandbox.start()];
	try {
		const readable = join(n8n.folder, 'files');
		mkdirSync(readable);
		await n8n.start({ env: { N8N_RESTRICT_FILE_ACCESS_TO: readable } });
		await n8n.api.useCredential(sandbox.credential);
		sandbox.latencyMs = LATENCY_MS;
		console.log(
			`\n${cpus().length} cores (${cpus()[0].model}), ${Math.round(totalmem() / 2 ** 30)} GB`,
		);
		const rig = new Rig(n8n, sandbox);
		for (const [, job] of jobs) {
			sandbox.failNext();
			await job(rig);
		}
	} finally {
		await Promise.all([n8n.stop(), sandbox.stop()]);
		removeUserFolder();
	}
}

void main();
