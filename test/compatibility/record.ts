// Writes what this version stores, offers and documents into a folder of its own.
// At a release, run `npm run build && npx tsx test/compatibility/record.ts`.
import '../support/loopbackOnly';
import { removeUserFolder } from '../support/engine/environment';

import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

import type { INodeTypeDescription } from 'n8n-workflow';

import { version } from '../../package.json';
import { Engine } from '../support/engine/engine';
import { nodeTypes, packageNodes } from '../support/engine/nodeTypes';
import { example, exampleNames } from '../support/host/workflows';
import { Sandbox } from '../support/sandbox/server';
import { everySetting } from './everySetting';
import { offeredNames } from './names';
import { outputKeys } from './outputKeys';
import { savedLines, workflowText } from './saved';
import { storedStates } from './states';

const DOCS = join(__dirname, '../../docs');

async function inNewSandbox<T>(work: (engine: Engine, sandbox: Sandbox) => Promise<T>) {
	const sandbox = await Sandbox.start();
	return await work(new Engine(sandbox.credential), sandbox).finally(() => sandbox.stop());
}

/** The keys of which the manual shows every step as code. */
function documented(lines: string[]) {
	const pages = readdirSync(DOCS).filter((name) => name.endsWith('.md'));
	const manual = pages.map((page) => readFileSync(join(DOCS, page), 'utf8')).join('\n');
	const code = manual.match(/```[^]*?```|`[^`]+`/g)!.join(' ');
	const words = new Set(code.match(/\w+/g));
	const stepsOf = (line: string) => line.split(' gives ')[1].match(/\w+/g)!;
	return lines.filter((line) => stepsOf(line).every((step) => words.has(step)));
}

function addedTo(file: string, lines: string[]) {
	const earlier = new Set(savedLines(file));
	return lines.filter((line) => !earlier.has(line)).join('\n');
}

async function main() {
	const types = packageNodes().map(
		({ description }) => nodeTypes.getByName(description.name).description as INodeTypeDescription,
	);
	const files = [
		['names.txt', addedTo('names.txt', offeredNames())],
		['keys.txt', addedTo('keys.txt', documented(await inNewSandbox(outputKeys)))],
		['states.json', JSON.stringify(await inNewSandbox(storedStates), null, '\t')],
		['workflows/every-setting.json', workflowText(everySetting(types), types)],
		...exampleNames.map((name) => [`workflows/${name}.json`, workflowText(example(name), types)]),
	];
	const folder = join(__dirname, version);
	mkdirSync(folder);
	mkdirSync(join(folder, 'workflows'));
	for (const [name, content] of files) writeFileSync(join(folder, name), `${content}\n`);
}

void main().finally(removeUserFolder);
