import '../support/loopbackOnly';

import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { pathToFileURL } from 'node:url';

import { npm } from '../support/host/cache';
import { N8n, npmInstall, packTarball, ROOT, type Install } from '../support/host/n8n';
import { chain, ours, webhook } from '../support/host/workflows';
import { Sandbox } from '../support/sandbox/server';
import { checkReportedFiles } from './files';

const NEEDED =
	/^package\/(package\.json|README\.md|CHANGELOG\.md|LICENSE|dist\/(icons\/[\w.]+\.svg|(nodes|credentials)\/[\w/.]+\.js(on)?|node_modules\/@zip\.js\/zip\.js\/[\w.]+))$/;

/** No library comes along unnoticed. */
const INSTALLED = `7z-wasm @embedpdf @kenjiuno @types @virustotal @zone-eu b4a
	bare-events csv-parse dom-serializer domelementtype domhandler domutils
	encoding-japanese entities eventemitter3 events-universal fast-fifo
	graceful-fs htmlparser2 iconv-lite imurmurhash ipaddr.js libbase64 libmime
	libqp lru-cache n8n-nodes-abusech omggif p-map p-queue p-timeout pngjs
	proper-lockfile readline-sync retry safer-buffer signal-exit streamx
	tar-stream text-decoder tldts tldts-core uuid write-file-atomic zod zxing-wasm`.split(/\s+/);

/** On disk. Over half of it is the four engines and zod. */
const MAX_INSTALLED_KB = 45 * 1024;

const INSTALLS: Record<string, Install> = {
	async 'from the tarball'(nodes) {
		const tarball = await packTarball(nodes);
		const files = execFileSync('tar', ['-tzf', tarball], { encoding: 'utf8' }).trim().split('\n');
		assert.deepEqual(
			files.filter((file) => !NEEDED.test(file)),
			[],
		);
		await npmInstall(nodes, tarball);
		const folders = readdirSync(join(nodes, 'node_modules'));
		assert.deepEqual(
			folders.filter((folder) => !folder.startsWith('.')),
			INSTALLED,
		);
	},
	// This installs the last commit, not the working tree.
	'from a git URL': (nodes) => npmInstall(nodes, `git+${pathToFileURL(ROOT)}`),
	// The screen itself takes only what a registry has, so these are its steps after the download.
	async 'as the Community Nodes screen does'(nodes) {
		const folder = join(nodes, 'node_modules', 'n8n-nodes-abusech');
		mkdirSync(folder, { recursive: true });
		execFileSync('tar', ['-xzf', await packTarball(nodes), '-C', folder, '--strip-components=1']);
		const manifest = JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'));
		for (const kind of ['dev', 'peer', 'optional']) delete manifest[`${kind}Dependencies`];
		writeFileSync(join(folder, 'package.json'), JSON.stringify(manifest));
		const flags = ['--bin-links=false', '--install-strategy=shallow', '--package-lock=false'];
		await npm('Installing its libraries', ['install', '--ignore-scripts', ...flags], folder);
	},
};

for (const [way, install] of Object.entries(INSTALLS)) {
	test(`installed ${way}, the package loads in n8n and looks up a value and a file`, async (context) => {
		const [n8n, sandbox] = [new N8n(), await Sandbox.start()];
		context.after(() => Promise.all([n8n.stop(), sandbox.stop()]));
		await n8n.start({ install });
		const modules = join(n8n.folder, '.n8n/nodes/node_modules');
		const kilobytes = parseInt(execFileSync('du', ['-sk', modules], { encoding: 'utf8' }));
		context.diagnostic(`Installed: ${(kilobytes / 1024).toFixed(1)} MB`);
		assert.ok(kilobytes < MAX_INSTALLED_KB);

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
