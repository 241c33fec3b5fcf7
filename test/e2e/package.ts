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

const NEEDED =
	/^package\/(package\.json|README\.md|LICENSE|dist\/(icons\/[\w.]+\.svg|(nodes|credentials)\/[\w/.]+\.js(on)?))$/;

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
	test(`installed from ${name}, the package loads in n8n and runs a lookup`, async (context) => {
		const [n8n, sandbox] = [new N8n(), await Sandbox.start()];
		context.after(() => Promise.all([n8n.stop(), sandbox.stop()]));
		await n8n.start({ source: await sourceFor(n8n) });
		const installed = readdirSync(join(n8n.folder, '.n8n/nodes/node_modules')).filter(
			(folder) => !folder.startsWith('.'),
		);
		assert.deepEqual(installed, [
			'@zip.js',
			'n8n-nodes-abusech',
			'postal-mime',
			'tldts',
			'tldts-core',
			'zod',
		]);

		await n8n.api.useCredential(sandbox.credential);
		await n8n.api.activate(
			chain(
				'Lookup',
				webhook('lookup'),
				ours('Look Up', 'threatFox.indicator.lookUp', { value: 'c2[.]example' }),
			),
		);
		const { verdict } = (await (await n8n.api.post('/webhook/lookup', {})).json()) as {
			verdict: string;
		};
		assert.equal(verdict, 'listed');
	});
}
