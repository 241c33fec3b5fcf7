import { randomBytes } from 'node:crypto';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';

import { builtIn, ours } from '../../support/host/workflows';
import { compare, target } from './measure';
import { CONCURRENCY, type Rig } from './rig';

const MB = 1024 * 1024;

export async function files(rig: Rig) {
	const { n8n, sandbox } = rig;
	const content = randomBytes(50 * MB);
	for (let at = 0; at < 40; at++)
		writeFileSync(
			join(n8n.folder, `files/${at < 20 ? 'a' : 'b'}${at}.bin`),
			content.fill(at, 0, 8),
		);
	// The request log would otherwise hold every upload.
	sandbox.fault = (request) => void sandbox.requests.splice(-1, 1, { ...request, parts: [] });

	const read = (count: number) =>
		builtIn('Read', 'readWriteFile', 1, {
			fileSelector: join(n8n.folder, count === 20 ? 'files/a*' : 'files/*'),
		});
	const scan = (maxConcurrency: number) =>
		ours('Scan', 'yaraify.file.scan', { wait: false, options: { maxConcurrency } });
	const bodyParameters = {
		parameters: [{ parameterType: 'formBinaryData', name: 'file', inputDataFieldName: 'data' }],
	};
	const byHand = rig.httpRequest(sandbox.credential.scanBaseUrl, {
		contentType: 'multipart-form-data',
		bodyParameters,
	});
	// Memory that a process has taken stays with it, so each run gets a new one.
	const afresh = (run: Awaited<ReturnType<Rig['workflow']>>, count: number) => () =>
		n8n.restart().then(() => run({}, count));

	const result = await compare('Files of 50 MB, one run each', 1, {
		'HTTP Request, 20 files': afresh(await rig.workflow('query_status', read(20), byHand), 20),
		'20 files, concurrency 2': afresh(await rig.workflow('task_id', read(20), scan(2)), 20),
		'20 files': afresh(await rig.workflow('task_id', read(20), scan(CONCURRENCY)), 20),
		'40 files': afresh(await rig.workflow('task_id', read(40), scan(CONCURRENCY)), 40),
	});
	target(
		'Rise in memory with 40 files, times 20',
		result['40 files'].riseMb! / result['20 files'].riseMb!,
		'under',
		1.3,
	);
}
