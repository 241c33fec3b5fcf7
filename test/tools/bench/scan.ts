import { randomBytes } from 'node:crypto';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';

import { builtIn, ours, type WorkflowNode } from '../../support/host/workflows';
import { compare, target } from './measure';
import type { Rig } from './rig';

const MB = 1024 * 1024;

export async function files(rig: Rig) {
	const { n8n, sandbox } = rig;
	const content = randomBytes(50 * MB);
	for (let at = 0; at < 20; at++)
		writeFileSync(join(n8n.folder, `files/${at}.bin`), content.fill(at, 0, 8));
	// The request log would otherwise hold every upload.
	sandbox.fault = (request) => void sandbox.requests.splice(-1, 1, { ...request, parts: [] });

	const fileSelector = join(n8n.folder, 'files/*.bin');
	const read = builtIn('Read', 'readWriteFile', 1, { fileSelector });
	const scan = ours('Scan', 'yaraify.file.scan', { wait: false });
	const bodyParameters = {
		parameters: [{ parameterType: 'formBinaryData', name: 'file', inputDataFieldName: 'data' }],
	};
	const byHand = rig.httpRequest(sandbox.credential.scanBaseUrl, {
		contentType: 'multipart-form-data',
		bodyParameters,
	});
	// Memory that a process has taken stays with it, so each run gets a new one.
	const afresh = async (key: string, node: WorkflowNode) => {
		const run = await rig.workflow(key, read, node);
		return () => n8n.restart().then(() => run({}, 20));
	};

	const result = await compare('20 files of 50 MB, one run each', 1, {
		'HTTP Request': await afresh('query_status', byHand),
		Scan: await afresh('task_id', scan),
	});
	const share = result.Scan.riseMb! / result['HTTP Request'].riseMb!;
	target("Rise in memory, times HTTP Request's", share, 'under', 0.5);
}
