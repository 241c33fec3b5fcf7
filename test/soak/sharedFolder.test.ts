import { fork, type ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import {
	chmodSync,
	existsSync,
	mkdtempSync,
	readdirSync,
	readFileSync,
	rmSync,
	symlinkSync,
	writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';

import { manyIocs } from '../support/sandbox/bulk';
import { DAY } from '../support/sandbox/records';
import { html, stall } from '../support/sandbox/replies';
import { Sandbox } from '../support/sandbox/server';
import type { Answer, Question } from './listProcess';

const EXPORT = 'full.json.zip';
/** A fifth of the IOCs, and URLhaus's two. */
const URLS = 402;

const start = () =>
	fork(require.resolve('./listProcess'), { execArgv: ['--import', 'tsx'], env: process.env });
const processes = [start(), start(), start()];
afterAll(() => processes.forEach((child) => child.disconnect()));

let sandbox: Sandbox;
let root: string;
let home: string;
let restarts = 0;

/** Memory is kept by the folder's path, so under another path a process knows only what is on disk. */
function restartAll() {
	home = join(root, `start-${++restarts}`);
	symlinkSync(root, home);
}

beforeEach(async () => {
	sandbox = await Sandbox.start();
	sandbox.threatFox.iocs = manyIocs(2000, 30);
	root = mkdtempSync(join(tmpdir(), 'abusech-folder-'));
	chmodSync(root, 0o755);
	restartAll();
});
afterEach(async () => {
	await sandbox.stop();
	if (existsSync(cache())) chmodSync(cache(), 0o755);
	rmSync(root, { recursive: true });
});

const cache = (name = '') => join(root, '.n8n/abusech-cache', name);
const files = () => readdirSync(cache()).map(cache);
const downloads = () => sandbox.queries.filter((query) => query === EXPORT).length;

function send(child: ChildProcess, question: Partial<Question> = {}) {
	child.send({ home, credential: sandbox.credential, ...question });
}

async function ask(child: ChildProcess, question?: Partial<Question>) {
	send(child, question);
	return (await once(child, 'message'))[0] as Answer;
}

const askAll = (question?: Partial<Question>) =>
	Promise.all(processes.map((child) => ask(child, question)));

/** Gives each process's number of warnings. */
async function expectRightLists(question?: Partial<Question>) {
	const answers = await askAll(question);
	expect(answers.map(({ list, error }) => error ?? list?.count)).toEqual([URLS, URLS, URLS]);
	expect(new Set(answers.map(({ list }) => list?.text)).size).toBe(1);
	return answers.map(({ warnings }) => warnings.length);
}

test('three processes and their restart cost one request for each download', async () => {
	sandbox.latencyMs = 300;
	expect(await expectRightLists()).toEqual([0, 0, 0]);
	restartAll();
	await expectRightLists();
	expect(sandbox.queries.sort()).toEqual([EXPORT, 'get_fplist', 'get_iocs', 'online.json']);

	sandbox.alwaysAnswer(html(503));
	restartAll();
	await expectRightLists({ aheadMs: 6 * DAY });
});

test('they share one failure, and try again a minute later', async () => {
	sandbox.failNext(EXPORT, html(502));
	expect(await askAll()).toMatchObject(
		Array(3).fill({ error: expect.stringContaining('HTTP 502') }),
	);
	expect(downloads()).toBe(1);
	await expectRightLists({ aheadMs: 61_000 });
});

test.each<[string, (file: string) => void]>([
	['cut', (file) => writeFileSync(file, readFileSync(file).subarray(0, 100))],
	['foreign', (file) => writeFileSync(file, 'Some other program wrote this.')],
])('files that are %s cost one download between them', async (_, spoil) => {
	await expectRightLists();
	files().forEach(spoil);
	restartAll();
	expect(Math.max(...(await expectRightLists()))).toBe(1);
	restartAll();
	expect([await expectRightLists(), downloads()]).toEqual([[0, 0, 0], 2]);
});

test.each([
	['a read-only folder', 0o444],
	['unreadable files', 0o000],
])('with %s, each works in memory, with one warning', async (_, mode) => {
	await expectRightLists();
	for (const file of files()) chmodSync(file, mode);
	chmodSync(cache(), 0o555);
	restartAll();
	const question = { hardship: 'noRights', aheadMs: 2 * DAY } as const;
	expect([await expectRightLists(question), await expectRightLists(question)]).toEqual([
		[1, 1, 1],
		[0, 0, 0],
	]);
});

test.each(['fullDisk', 'diskFillsUp'] as const)(
	'%s leaves the last good files',
	async (hardship) => {
		await expectRightLists();
		const before = files().map((file) => readFileSync(file));
		const [first] = processes;
		const { list, warnings } = await ask(first, { hardship, aheadMs: 2 * DAY });
		expect([list?.count, warnings.length]).toEqual([URLS, 1]);
		expect(files().map((file) => readFileSync(file))).toEqual(before);
	},
);

test('a process that is killed while it writes leaves the last good list', async () => {
	await expectRightLists();
	const doomed = start();
	send(doomed, { hardship: 'diesWriting', aheadMs: 2 * DAY });
	await once(doomed, 'exit');
	expect(files().some((file) => /\.gz\.\d+$/.test(file))).toBe(true);
	sandbox.alwaysAnswer(html(503));
	restartAll();
	expect(await expectRightLists({ aheadMs: 2 * DAY })).toEqual([0, 0, 0]);
});

test('a process that is killed while it holds the lock keeps nobody from the first list', async () => {
	sandbox.failNext(EXPORT, stall);
	const doomed = start();
	send(doomed);
	while (downloads() === 0) await delay(20);
	doomed.kill('SIGKILL');
	await once(doomed, 'exit');
	rmSync(join(tmpdir(), `abusech-engine-${doomed.pid}`), { recursive: true });
	expect(files().some((file) => file.endsWith('.lock'))).toBe(true);
	expect(await expectRightLists()).toEqual([0, 0, 0]);
});
