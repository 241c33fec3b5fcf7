// Writes what this version offers, gives and stores into a folder of its own. Run it at a release.
import '../support/loopbackOnly';
import { removeUserFolder } from '../support/engine/environment';

import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

import { version } from '../../package.json';
import { Engine } from '../support/engine/engine';
import { Sandbox } from '../support/sandbox/server';
import { offeredNames } from './names';
import { outputKeys } from './outputKeys';
import { storedStates } from './states';

async function inNewSandbox<T>(work: (engine: Engine, sandbox: Sandbox) => Promise<T>) {
	const sandbox = await Sandbox.start();
	return await work(new Engine(sandbox.credential), sandbox).finally(() => sandbox.stop());
}

async function main() {
	const files = {
		'names.txt': offeredNames().join('\n'),
		'keys.txt': (await inNewSandbox(outputKeys)).join('\n'),
		'states.json': JSON.stringify(await inNewSandbox(storedStates), null, '\t'),
	};
	const folder = join(__dirname, version);
	mkdirSync(folder);
	for (const [name, content] of Object.entries(files))
		writeFileSync(join(folder, name), `${content}\n`);
}

void main().finally(removeUserFolder);
