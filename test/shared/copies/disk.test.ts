import {
	mkdirSync,
	mkdtempSync,
	readdirSync,
	readFileSync,
	rmSync,
	symlinkSync,
	utimesSync,
	writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { gunzipSync, gzipSync } from 'node:zlib';

import { userFolder } from '../../support/engine/environment';
import {
	advanceClock,
	engine,
	engineWith,
	jumpWallClock,
	pluck,
	sandbox,
	warnings,
} from '../../support/engine/testBed';
import { AUTH_KEY, DAY, HOUR } from '../../support/sandbox/records';
import { html, tooManyRequests } from '../../support/sandbox/replies';

const EXPORT = 'full.json.zip';
let home: string;
const cache = (name = '') => join(home, '.n8n/abusech-cache', name);
const fileOf = (row: string, ending = '.gz') =>
	cache(readdirSync(cache()).find((name) => name.startsWith(row) && name.endsWith(ending)));

/** Memory is kept by the folder's path, so under another path the nodes know only what is on disk. */
function newProcess() {
	const link = join(mkdtempSync(join(userFolder, 'process-')), 'home');
	symlinkSync(home, link, 'junction');
	const use = () => void (process.env.N8N_USER_FOLDER = link);
	use();
	return use;
}

beforeEach(() => {
	home = mkdtempSync(join(userFolder, 'home-'));
	newProcess();
});
afterEach(() => void (process.env.N8N_USER_FOLDER = userFolder));

let lists = 0;
/** Another allowlist makes it another list, which has to be built. */
const rows = (through = engine) =>
	through.json('abuseCh.blocklist.get', {
		format: 'rows',
		filters: { allowlist: `unlisted-${++lists}.example` },
	});
const values = async (through = engine) => pluck(await rows(through), 'value');
const downloads = () => sandbox.queries.filter((query) => query === EXPORT).length;

test('after a restart, the same list costs no request', async () => {
	const before = await rows();
	newProcess();
	sandbox.requests = [];
	expect([await rows(), sandbox.queries, warnings()]).toEqual([before, [], []]);
});

test('with every service down, a restart has the last list, its top-up and its removals', async () => {
	await rows();
	sandbox.threatFox.add('new.example');
	sandbox.hunting.remove('c2.example');
	advanceClock(HOUR);
	const [before, rules] = [await values(), await engine.run('yaraify.rule.downloadAll')];
	expect([before?.includes('new.example'), before?.includes('c2.example')]).toEqual([true, false]);
	advanceClock(2 * DAY);
	sandbox.alwaysAnswer(html(503));
	newProcess();
	const after = await rows();
	expect([pluck(after, 'value'), after[0].complete]).toEqual([before, false]);
	expect(await engine.json('yaraify.rule.downloadAll')).toMatchObject(rules.json);
	advanceClock(5 * DAY);
	newProcess();
	await expect(rows()).rejects.toThrow('HTTP 503');
});

test('processes share a failed attempt, and then the download of one of them', async () => {
	sandbox.failNext(EXPORT, html(502));
	const first = newProcess();
	await expect(rows()).rejects.toThrow('HTTP 502');
	newProcess();
	await expect(rows()).rejects.toThrow(/HTTP 502.*Come back/);
	advanceClock(60_000);
	const list = await values();
	first();
	expect([await values(), downloads()]).toEqual([list, 2]);
});

test("one account's spent allowance holds no other back", async () => {
	sandbox.failNext(EXPORT, tooManyRequests());
	await expect(
		engineWith({ authKey: 'another-key' }).json('threatFox.ioc.getAll'),
	).rejects.toThrow();
	expect(await values()).toContain('c2.example');
});

test("a trigger's new removal reaches the other processes at once", async () => {
	const worker = newProcess();
	await rows();
	newProcess();
	const trigger = engine.trigger({ event: 'newFalsePositive' });
	await trigger.poll();
	sandbox.hunting.remove('c2.example');
	await trigger.poll();
	worker();
	expect(await values()).not.toContain('c2.example');
});

test("no file holds the key or a proxy's password, and each address has its own", async () => {
	sandbox.threatFox.add(`https://a.example/${AUTH_KEY}`);
	sandbox.fault = ({ path }) => (path.startsWith('http') ? html(502) : undefined);
	const proxy = sandbox.url.replace('//', '//user:proxy-password@');
	await engine.run('threatFox.ioc.getAll', { requestOptions: { proxy } });
	const everything = () =>
		readdirSync(cache())
			.filter((name) => !name.endsWith('.lock'))
			.map((name) => [name, readFileSync(cache(name))] as const)
			.map(([name, bytes]) => `${name} ${name.endsWith('.gz') ? gunzipSync(bytes) : bytes}`)
			.join();
	const afterFailure = everything();
	await rows();
	await rows(engineWith({ iocBaseUrl: `${sandbox.url}/threatfox/sandbox-999` }));
	expect([afterFailure, everything()]).toEqual([
		expect.stringContaining('HTTP 502'),
		expect.stringContaining('a.example/[secret]'),
	]);
	expect(afterFailure + everything()).not.toMatch(new RegExp(`${AUTH_KEY}|proxy-password`));
	expect(everything().match(/threatfox-export-\w+\.jsonl\.gz/g)).toHaveLength(2);
});

test.each<[string, (file: string) => void]>([
	['cut', (file) => writeFileSync(file, readFileSync(file).subarray(0, -9))],
	['empty', (file) => writeFileSync(file, '')],
	['damaged', (file) => writeFileSync(file, readFileSync(file).fill(7, 200, 210))],
	['of another program', (file) => writeFileSync(file, gzipSync('null\n'))],
	["another download's", (file) => writeFileSync(file, readFileSync(fileOf('urlhaus')))],
	['a folder', (file) => (rmSync(file), mkdirSync(file))],
])('a file that is %s costs one download and one warning', async (_, spoil) => {
	const before = await values();
	spoil(fileOf('threatfox-export'));
	newProcess();
	expect([await values(), await values(), downloads()]).toEqual([before, before, 2]);
	expect(warnings()).toEqual([expect.stringContaining('work goes on in memory')]);
});

test('a damaged record of failures holds nothing back', async () => {
	sandbox.failNext(EXPORT, html(502));
	await expect(rows()).rejects.toThrow('HTTP 502');
	writeFileSync(fileOf('threatfox-export', '.json'), '{"a": {"waitMs": 1e99}}');
	newProcess();
	expect(await values()).toContain('c2.example');
});

test('where the folder cannot be made, memory serves through an outage', async () => {
	writeFileSync(join(home, '.n8n'), '');
	const before = await values();
	expect(warnings()).toHaveLength(1);
	advanceClock(2 * DAY);
	sandbox.alwaysAnswer(html());
	expect(await values()).toEqual(before);
});

test('a copy from a clock that was ahead serves, but not as a fresh one', async () => {
	jumpWallClock(30 * DAY);
	sandbox.clientClockErrorMs = 30 * DAY;
	await rows();
	jumpWallClock(-30 * DAY);
	sandbox.clientClockErrorMs = 0;
	sandbox.alwaysAnswer(html());
	newProcess();
	expect((await rows())[0].caveat).toContain("ThreatFox's export is");
});

test('what a killed writer left behind is removed', async () => {
	await rows();
	const leftover = `${fileOf('threatfox-export')}.12345`;
	writeFileSync(leftover, 'half');
	utimesSync(leftover, 0, 0);
	advanceClock(DAY);
	await rows();
	expect(readdirSync(cache()).filter((name) => !name.endsWith('.gz'))).toEqual([]);
});
