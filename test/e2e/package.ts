import '../support/loopbackOnly';

import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { pathToFileURL } from 'node:url';

import { N8n, packTarball, ROOT } from '../support/host/n8n';
import { chain, ours, webhook } from '../support/host/workflows';
import { Sandbox } from '../support/sandbox/server';
import { checkReportedFiles } from './files';

const NEEDED =
	/^package\/(package\.json|README\.md|LICENSE|dist\/(icons\/[\w.]+\.svg|(nodes|credentials)\/[\w/.]+\.js(on)?))$/;

/** No library comes along unnoticed. */
const INSTALLED = `@kenjiuno @zip.js @zone-eu dom-serializer domelementtype domhandler domutils
	encoding-japanese entities htmlparser2 iconv-lite libbase64 libmime libqp n8n-nodes-abusech
	safer-buffer tldts tldts-core zod`.split(/\s+/);

const SOURCES: Record<string, (n8n: N8n) => Promise<string>> = {
	async 'the tarball'(n8n) {
		const tarball = await packTarball(n8n.folder);
		const files = execFileSync('tar', ['-tzf', tarball], { encoding: 'utf8' }).trim().split('\n');
		assert.deepEqual(
			files.filter((file) => !NEEDED.test(file)),
			[],
		);
		return tarball;
	},
	// This installs the last commit, not the working tree.
	'a git URL': async () => `git+${pathToFileURL(ROOT)}`,
};

for (const [name, sourceFor] of Object.entries(SOURCES)) {
	test(`installed from ${name}, the package loads in n8n and looks up a value and a file`, async (context) => {
		const [n8n, sandbox] = [new N8n(), await Sandbox.start()];
		context.after(() => Promise.all([n8n.stop(), sandbox.stop()]));
		await n8n.start({ source: await sourceFor(n8n) });
		const modules = join(n8n.folder, '.n8n/nodes/node_modules');
		assert.deepEqual(
			readdirSync(modules).filter((folder) => !folder.startsWith('.')),
			INSTALLED,
		);
		context.diagnostic(
			`Installed, in KB: ${execFileSync('du', ['-sk', modules], { encoding: 'utf8' })}`,
		);

		await n8n.api.useCredential(sandbox.credential);
		await n8n.api.activate(
			chain(
				'Lookup',
				webhook('lookup'),
				ours('Look Up', 'abuseCh.indicator.lookUp', { value: 'c2[.]example' }),
			),
		);
		const { verdict } = (await (await n8n.api.post('/webhook/lookup', {})).json()) as {
			verdict: string;
		};
		assert.equal(verdict, 'listed');
		await checkReportedFiles(n8n.api);
	});
}
