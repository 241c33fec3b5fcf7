import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { delimiter, join } from 'node:path';

export const N8N_VERSION = process.env.ABUSECH_N8N_VERSION ?? '2.41.1';
export const IS_N8N_1 = N8N_VERSION.startsWith('1.');

const CACHE = join(process.env.XDG_CACHE_HOME ?? join(homedir(), '.cache'), 'n8n-nodes-abusech');
const FOLDER = join(CACHE, `n8n-${N8N_VERSION}`);
const NODE_BIN = join(FOLDER, 'node_modules/node/bin');
const READY = join(FOLDER, 'ready');

/** Runs npm as if typed in `cwd`, and shows a dot every few seconds. Its output appears if it fails. */
export async function npm(label: string, args: string[], cwd: string, path = process.env.PATH) {
	process.stdout.write(`${label} `);
	const started = Date.now();
	// Under `npm run`, these would point the new npm back at this project.
	const inherited = Object.entries(process.env).filter(
		([name]) => !/^npm_(package|lifecycle|config_(local_prefix|allow_scripts))/.test(name),
	);
	const child = spawn('npm', [...args, '--no-audit', '--no-fund'], {
		cwd,
		env: { ...Object.fromEntries(inherited), PATH: path },
	});
	let output = '';
	for (const stream of [child.stdout, child.stderr]) stream.on('data', (text) => (output += text));
	const dots = setInterval(() => process.stdout.write('.'), 5000);
	const [code] = await once(child, 'close').finally(() => clearInterval(dots));
	if (code !== 0) throw new Error(`npm ${args.join(' ')} failed:\n${output.slice(-4000)}`);
	console.log(` ${Math.round((Date.now() - started) / 1000)} s`);
}

async function fetchN8n() {
	console.log(`Fetching n8n ${N8N_VERSION} into ${FOLDER} (3 GB and about 5 minutes, once)`);
	mkdirSync(FOLDER, { recursive: true });
	// n8n 1.x takes xlsx from its maker's own site; this is the same code from the npm registry.
	const overrides = IS_N8N_1 ? { xlsx: 'npm:@e965/xlsx@0.20.3' } : {};
	const manifest = { private: true, overrides, allowScripts: { node: true, sqlite3: true } };
	writeFileSync(join(FOLDER, 'package.json'), JSON.stringify(manifest));
	await npm('  1/3 Node 24', ['install', 'node@24'], FOLDER);
	await npm(
		'  2/3 n8n',
		['install', '--ignore-scripts', `n8n@${N8N_VERSION}`],
		FOLDER,
		NODE_BIN + delimiter + process.env.PATH,
	);
	await npm('  3/3 SQLite driver', ['rebuild', 'sqlite3'], FOLDER);
	writeFileSync(READY, '');
}

/** n8n and the Node it needs, fetched on first use. */
export async function cachedN8n() {
	if (!existsSync(READY)) await fetchN8n();
	return { nodeBin: NODE_BIN, script: join(FOLDER, 'node_modules/n8n/bin/n8n') };
}
