import { lookUpResults } from '../AbuseCh/perIndicator';
import { logLines } from '../support/engine/engine';
import {
	advanceClock,
	CONTINUE,
	engine,
	engineWith,
	jumpWallClock,
	pluck,
	sandbox,
	stopClock,
	until,
	warnings,
} from '../support/engine/testBed';
import { freePort } from '../support/host/processes';
import { manyIocs } from '../support/sandbox/bulk';
import { AUTH_KEY, DAY, HOUR, stamp } from '../support/sandbox/records';
import {
	bytes,
	cutBody,
	html,
	json,
	reset,
	says,
	stall,
	tooManyRequests,
	type Reply,
} from '../support/sandbox/replies';
import { ThreatFoxService } from '../support/sandbox/threatFox';
import { zipOf } from '../support/sandbox/zip';

const GET_ALL = 'threatFox.ioc.getAll';
const EXPORT = 'full.json.zip';
const FIVE_MINUTES = 300_000;
/** These tests are about the copy, so the policy keeps all. */
const ANY = { minConfidence: 0, maxAgeDays: 0 };
const filters = { ...ANY, excludeCompromisedSites: false };
const pull = async (output = 'list') =>
	(await engine.json(GET_ALL, { output, listFormat: 'domains', filters }))[0];
const domains = async () =>
	String((await pull()).text)
		.trim()
		.split('\n');
const lookUp = (value: string) =>
	lookUpResults({ value, options: { ...ANY, searchIn: 'fullExport' } });
const downloads = () => sandbox.queries.filter((query) => query === EXPORT).length;
const ALL = ['c2.example', 'myfiles.example', 'old.example'];

beforeEach(
	() =>
		void sandbox.threatFox.add('old.example', {
			first_seen: stamp(Date.now() - 150 * DAY),
			tags: ['a b', 'c'],
		}),
);

/** Time passes while the copy is in use and ThreatFox gains IOCs, as it always does. */
function pass(ms: number) {
	advanceClock(ms);
	sandbox.threatFox.add(`192.0.2.99:${sandbox.threatFox.iocs.length}`, {
		first_seen: stamp(Date.now()),
	});
}

async function exportOf(count: number, change: (at: number) => object = () => ({})) {
	const iocs = manyIocs(count, 100).map((ioc, at) => ({ ...ioc, ...change(at) }));
	return bytes(await Object.assign(new ThreatFoxService(), { iocs }).fullExport());
}

test("an export's record is the same IOC as the API's, and Raw has the API's names", async () => {
	const filters = { watchlist: 'old.example' };
	const fields = ['malware_alias', 'last_seen', 'reference', 'reporter'];
	for (const output of ['simplified', 'fields'])
		expect(await engine.json(GET_ALL, { filters, output, fields })).toEqual(
			(
				await engine.json('threatFox.ioc.search', { searchTerm: 'old.example', output, fields })
			).map((ioc) => ({ ...ioc, watched_host: 'old.example' })),
		);
	const [raw] = await engine.json(GET_ALL, { filters, output: 'raw' });
	expect(sandbox.threatFox.iocs.at(-1)).toMatchObject(raw);
});

test('one copy serves lists and Look Up, several at once, and no value is sent', async () => {
	const [list, results] = await Promise.all([
		domains(),
		lookUp('old.example a.old.example new.example'),
		domains(),
	]);
	expect([list, pluck(results, 'verdict')]).toEqual([ALL, ['listed', 'listed', 'not_listed']]);
	await domains();
	expect(sandbox.queries.toSorted()).toEqual([EXPORT, 'get_fplist', 'get_iocs']);
});

test('it is topped up every 5 minutes, leaves out removals, and is downloaded once a day', async () => {
	await lookUp('a.example');
	sandbox.threatFox.add('new.example');
	sandbox.threatFox.iocs[2].confidence_level = 10;
	sandbox.hunting.remove('old.example');
	expect(pluck(await lookUp('new.example'), 'verdict')).toEqual(['not_listed']);
	pass(FIVE_MINUTES);
	expect(await domains()).toEqual(['c2.example', 'myfiles.example', 'new.example']);
	expect(await lookUp('new.example c2.example')).toMatchObject([
		{ verdict: 'listed' },
		{ matches: [{ confidence_level: 10 }] },
	]);
	pass(23 * HOUR);
	await domains();
	expect([downloads(), sandbox.bodies.findLast(({ days }) => days)?.days]).toEqual([1, 2]);
	sandbox.threatFox.iocs.splice(2, 1);
	pass(HOUR);
	expect([await domains(), downloads()]).toEqual([['myfiles.example', 'new.example'], 2]);
});

test('what a later node does to an item does not reach the copy', async () => {
	const first = () => engine.json(GET_ALL, { output: 'raw', limit: 1 });
	((await first())[0].tags as string[]).push('changed');
	expect(pluck(await first(), 'tags')).toEqual([['a b', 'c']]);
});

describe.each<[string, () => Reply | Promise<Reply>]>([
	['nothing', () => bytes('')],
	['no records', async () => bytes(await zipOf([['full.json', '{}']]))],
	['half a zip', async () => bytes((await sandbox.threatFox.fullExport()).subarray(0, 300))],
	[
		'half the JSON',
		async () => bytes(await zipOf([['full.json', '{"1": [{"ioc_value": "a.example"}],']])),
	],
	['a broken connection', () => cutBody],
	['a reset', () => reset],
	['HTML', () => html()],
	['a server error', () => html(503)],
	['a refusal', () => says('no_results')],
	['records without a type', () => exportOf(20, () => ({ ioc_type: null }))],
])('an export of %s', (_, reply) => {
	test('is an error without a copy, and is not tried again for a minute', async () => {
		sandbox.failNext(EXPORT, await reply());
		await expect(domains()).rejects.toThrow('Come back in');
		pass(30_000);
		await expect(lookUp('a.example')).rejects.toThrow('Come back in');
		expect(await engine.json('threatFox.ioc.getRecent')).not.toEqual([]);
		pass(30_000);
		expect([await domains(), downloads()]).toEqual([ALL, 2]);
	});

	test('does not replace a good copy', async () => {
		await domains();
		sandbox.alwaysAnswer(await reply(), EXPORT);
		for (const hours of [13, 13, 0.5]) {
			pass(hours * HOUR);
			expect(await domains()).toEqual(ALL);
		}
		expect([downloads(), warnings()[0]]).toEqual([
			2,
			expect.stringContaining('export is 27 h old'),
		]);
	});
});

test('a copy serves for 7 days, also when the whole service is down, and no longer', async () => {
	await domains();
	sandbox.alwaysAnswer(html());
	for (let day = 0; day < 8; day++) {
		pass(20 * HOUR);
		expect(await domains()).toEqual(ALL);
	}
	expect((await pull()).caveat).toMatch(/h old.*may lack the IOCs.*removals of false positives/);
	const parameters = {
		value: 'a.example',
		summarize: true,
		options: { searchIn: 'fullExport', checkFalsePositives: false },
	};
	expect(pluck(await lookUpResults(parameters), 'text')).toEqual([
		expect.stringContaining('may lack the IOCs of the last 161 h'),
	]);
	pass(9 * HOUR);
	await expect(domains()).rejects.toThrow('cannot be read');
});

test.each<[string, () => Promise<Reply>]>([
	['has 3 records', () => exportOf(3)],
	['has just under half', () => exportOf(99)],
	['is 49% unreadable', () => exportOf(200, (at) => (at < 98 ? { ioc: null } : {}))],
	['is 8 days old', () => exportOf(200, () => ({ first_seen: stamp(Date.now() - 8 * DAY) }))],
])('after an export of 200, one that %s is a failed download', async (_, reply) => {
	sandbox.failNext(EXPORT, await exportOf(200), await reply(), await exportOf(100));
	const { count } = await pull();
	pass(DAY);
	expect(await pull()).toMatchObject({ count, caveat: "ThreatFox's export is 25 h old" });
	expect(warnings()).toContainEqual(expect.stringMatching(/sent an (incomplete|outdated) export/));
	pass(HOUR);
	const renewed = await pull();
	expect([renewed.count, renewed.caveat]).toEqual([Number(count) - 40, undefined]);
});

test('an export that has truly shrunk is accepted once the copy is 7 days old', async () => {
	sandbox.failNext(EXPORT, await exportOf(200));
	await pull();
	pass(6 * DAY);
	expect((await domains()).length).toBeGreaterThan(80);
	pass(DAY);
	expect(await domains()).toEqual(ALL);
});

test.each([
	[EXPORT, 'export is 25 h old'],
	['get_iocs', 'may lack the IOCs of the last 1 h'],
	['get_fplist', 'their list is 25 h old'],
])('when %s stalls, the copy serves after 4 s and says how old it is', async (query, caveat) => {
	await domains();
	pass(DAY);
	sandbox.alwaysAnswer(stall, query);
	const { timeout } = AbortSignal;
	const waits = jest
		.spyOn(AbortSignal, 'timeout')
		.mockImplementation((ms) => timeout(ms > 3000 && ms <= 4000 ? 300 : ms));
	const first = await pull();
	advanceClock(4000);
	const [blocklist, stix] = [await pull('blocklist'), await pull('stix')];
	waits.mockRestore();
	expect(first).toMatchObject({ count: 3, caveat: expect.stringContaining(caveat) });
	expect([blocklist.caveat, stix.caveat]).toEqual([first.caveat, undefined]);
	expect(sandbox.queries.filter((asked) => asked === query)).toHaveLength(2);
});

describe('a top-up covers the gap', () => {
	const addMissed = () =>
		sandbox.threatFox.add('missed.example', { first_seen: stamp(Date.now() - 2 * DAY) });
	const agedBy = (days: number) =>
		exportOf(5, () => ({ first_seen: stamp(Date.now() - days * DAY) }));

	test('after an export whose newest IOC is 3 days old', async () => {
		sandbox.failNext(EXPORT, await agedBy(3));
		addMissed();
		expect(await domains()).toContain('missed.example');
	});

	test('after the machine has slept for 3 days', async () => {
		await domains();
		jumpWallClock(3 * DAY);
		addMissed();
		sandbox.alwaysAnswer(html(), EXPORT);
		expect(await domains()).toContain('missed.example');
	});

	test('or the result says that it could not', async () => {
		sandbox.failNext(EXPORT, await agedBy(9));
		expect((await pull()).caveat).toMatch(/has no record of the last 217 h/);
	});
});

test('a false-positive list serves for 7 days at most', async () => {
	await domains();
	sandbox.alwaysAnswer(html(), 'get_fplist');
	pass(6 * DAY);
	expect((await pull()).caveat).toContain('their list is 145 h old');
	pass(DAY);
	await expect(pull()).rejects.toThrow('Hunting sent an answer that cannot be read');
});

test("one workflow's broken proxy holds no other back", async () => {
	// The sandbox stands in for the proxy, which is asked for whole addresses.
	sandbox.fault = ({ path }) => (path.startsWith('http') ? html(502) : undefined);
	const proxied = () => engine.json(GET_ALL, { requestOptions: { proxy: sandbox.url } });
	await expect(proxied()).rejects.toThrow('HTTP 502');
	await expect(proxied()).rejects.toThrow('Come back in');
	const viaProxy = sandbox.requests.filter(({ path }) => path.endsWith(EXPORT));
	expect([viaProxy.length, await domains()]).toEqual([1, ALL]);
});

test('with no copy, the gaps between tries grow from a minute to six hours', async () => {
	stopClock();
	sandbox.alwaysAnswer(html(502), EXPORT);
	for (const [at, minutes] of [1, 10, 60, 360, 360].entries()) {
		await expect(pull()).rejects.toThrow(`Come back in ${minutes * 60} s`);
		advanceClock(minutes * 60_000 - 1000);
		await expect(pull()).rejects.toThrow('HTTP 502');
		expect(downloads()).toBe(at + 1);
		advanceClock(1000);
	}
});

test('a spent allowance lasts until 00:00 UTC, unless the answer says how long', async () => {
	advanceClock(DAY - (Date.now() % DAY) + HOUR);
	sandbox.failNext(EXPORT, tooManyRequests(), tooManyRequests('30'));
	const untilMidnight = /allowance(?!.*Concurrent).*T00:00:00\.000Z/;
	await expect(pull()).rejects.toThrow(untilMidnight);
	pass(22 * HOUR);
	await expect(pull()).rejects.toThrow(untilMidnight);
	pass(HOUR);
	await expect(pull()).rejects.toThrow(/Come back in 3[01] s/);
	pass(31_000);
	expect([await domains(), downloads()]).toEqual([ALL, 3]);
});

test('a download that never connected costs no wait', async () => {
	const closed = engineWith({ iocBaseUrl: `http://127.0.0.1:${await freePort()}` });
	expect((await closed.run(GET_ALL)).error?.description).toMatch(/^ECONNREFUSED(?!.*Come back)/);
});

test('a daily schedule has its copy too', async () => {
	await domains();
	sandbox.alwaysAnswer(html());
	pass(24.01 * HOUR);
	expect(await domains()).toEqual(ALL);
});

test('a key that stops working is an error, copy or not', async () => {
	await domains();
	pass(FIVE_MINUTES);
	sandbox.alwaysAnswer(json({ query_status: 'unknown_auth_key' }, 403));
	await expect(domains()).rejects.toThrow('refused the Auth-Key');
});

test('a download that its run gave up on is finished and used', async () => {
	const zip = await sandbox.threatFox.fullExport();
	let finish: (() => void) | undefined;
	sandbox.alwaysAnswer((response) => (finish = () => bytes(zip)(response)), EXPORT);
	await engine.run(GET_ALL, {}, { cancelWhen: until(() => finish) });
	const next = domains();
	finish!();
	expect([await next, downloads()]).toEqual([ALL, 1]);
});

test('a download that a pause held back costs no further wait', async () => {
	sandbox.failNext(tooManyRequests('120'));
	await engine.run('threatFox.tag.getAll');
	await expect(domains()).rejects.toThrow('limiting');
	pass(120_000);
	expect(await domains()).toEqual(ALL);
});

test.each<[string, (path: string) => Reply]>([
	['a 404', (path) => json({ status: 404, message: `No ${path}` }, 404)],
	['a status', (path) => says(path, path)],
	['a page', (path) => bytes(`<p>${path}</p>`, 403)],
	['a redirect', (path) => bytes(path, 302, { Location: `${sandbox.url}${path}` })],
	['a reset', () => reset],
])('the key in the address is in no error or log after %s', async (_, reply) => {
	sandbox.fault = ({ path }) => reply(path);
	const odd = engineWith({ authKey: 'odd key/+%=1234' });
	const runs = [
		await engine.run(GET_ALL),
		await engine.run('urlhaus.url.getAll', {}, CONTINUE),
		await odd.run(GET_ALL, {}, CONTINUE),
	];
	const everything = JSON.stringify([runs, runs[0].error?.stack, logLines]);
	expect([runs[0].error?.message, runs[1].json[0].error]).toEqual([
		expect.any(String),
		expect.any(String),
	]);
	expect(everything).not.toMatch(new RegExp(`${AUTH_KEY}|odd.{1,3}key`));
});

test('nor is it in an item when a record quotes it', async () => {
	sandbox.threatFox.add(`https://a.example/${AUTH_KEY}`, {
		first_seen: stamp(Date.now() - 9 * DAY),
	});
	expect(pluck(await engine.json(GET_ALL, { limit: 1 }), 'ioc')).toEqual([
		'https://a.example/[secret]',
	]);
});
