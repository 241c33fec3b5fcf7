import {
	advanceClock,
	engine,
	engineWith,
	pluck,
	sandbox,
	warnings,
} from '../../support/engine/testBed';
import { manyIocs } from '../../support/sandbox/bulk';
import { DAY, stamp } from '../../support/sandbox/records';
import { html, json, stall } from '../../support/sandbox/replies';

const SIX_MINUTES = 360_000;
const URL = 'http://198.51.100.77:8080/bin.sh';

const list = async (format: string, parameters = {}) =>
	(await engine.json('abuseCh.blocklist.get', { format, minEntries: 0, ...parameters }))[0];
const lookUp = async (value: string, searchIn = 'fullExport') => {
	const parameters = { value, summarize: true, options: { searchIn } };
	return (await engine.json('abuseCh.indicator.lookUp', parameters))[0];
};
const hunt = async (log: string) => {
	const data = { data: Buffer.from(log).toString('base64'), mimeType: 'text/plain' };
	return (
		await engine.json('abuseCh.log.hunt', {}, { items: [{ json: {}, binary: { data } }] })
	)[0];
};
const stale = (words: string) => ({ caveat: expect.stringContaining(words), complete: false });

afterEach(() => jest.restoreAllMocks());

test.each([
	['fails', html(502)],
	['stalls', stall],
])('when URLhaus %s after a good download, lists, verdicts and hunts serve', async (_, reply) => {
	const { text } = await list('urls');
	advanceClock(SIX_MINUTES);
	await list('domains');
	sandbox.alwaysAnswer(reply, 'online.json');
	const { timeout } = AbortSignal;
	jest.spyOn(AbortSignal, 'timeout').mockImplementation((ms) => timeout(ms <= 4000 ? 50 : ms));
	const old = stale("URLhaus's online list is 1 h old");
	expect(await list('urls')).toMatchObject({ text, ...old });
	expect(await lookUp(URL)).toMatchObject({ verdict: 'listed', ...old });
	expect(await hunt(`GET ${URL}`)).toMatchObject({ verdict: 'listed', ...old });
	expect(await engine.json('urlhaus.url.getAll')).toMatchObject([old, old]);
	expect(await list('domains')).not.toHaveProperty('caveat');
});

test.each([
	['domains', {}],
	['hashes', {}],
	['ips', { iocTypes: ['ip:port'] }],
	['rows', { threatTypes: ['botnet_cc'] }],
])('URLhaus adds nothing to %s with the filters %j, and is not asked', async (format, filters) => {
	sandbox.alwaysAnswer(html(), 'online.json');
	expect(await list(format, { filters })).not.toHaveProperty('caveat');
	expect(sandbox.queries).not.toContain('online.json');
});

test('an old false-positive list still counts, and shows in every verdict', async () => {
	sandbox.hunting.remove('c2.example');
	await lookUp('a.example', 'service');
	advanceClock(SIX_MINUTES);
	sandbox.alwaysAnswer(html(), 'get_fplist');
	const old = stale('removals of false positives may be missing');
	for (const searchIn of ['service', 'recentFeed', 'fullExport'])
		expect(await lookUp('c2.example', searchIn)).toMatchObject({
			verdict: 'false_positive',
			...old,
		});
	const { caveat } = await hunt('nothing here');
	expect(String(caveat).match(/removals/g)).toHaveLength(1);
});

test('the rules archive and the recent feed outlast an outage too', async () => {
	const rules = () => engine.json('yaraify.rule.downloadAll', { extract: true });
	const [before] = await Promise.all([rules(), lookUp('c2.example', 'recentFeed')]);
	advanceClock(6 * DAY);
	sandbox.alwaysAnswer(html());
	expect(await rules()).toEqual(before.map((rule) => ({ ...rule, ...stale('archive is 145 h') })));
	expect(await lookUp('c2.example', 'recentFeed')).toMatchObject({
		verdict: 'listed',
		...stale('recent feed is 145 h'),
	});
	advanceClock(DAY);
	await expect(rules()).rejects.toThrow('HTML page');
});

describe('the guards', () => {
	const urlCount = async () => {
		advanceClock(SIX_MINUTES);
		const { count, caveat } = await list('urls', { services: ['urlhaus'] });
		return [count, caveat];
	};
	const OLD = expect.stringContaining('online list is');
	beforeEach(() => {
		sandbox.urlhaus.urls = [];
		for (let at = 0; at < 64; at++) sandbox.urlhaus.add(`http://host-${at}.example/a`);
	});

	test('an online list that halves again and again is measured against the largest', async () => {
		const counts = [];
		for (const size of [64, 32, 16, 8]) {
			sandbox.urlhaus.urls.length = size;
			counts.push(await urlCount());
		}
		expect(counts).toEqual([
			[64, undefined],
			[32, undefined],
			[32, OLD],
			[32, OLD],
		]);
		advanceClock(7 * DAY);
		sandbox.urlhaus.add('http://new.example/a');
		expect(await urlCount()).toEqual([9, undefined]);
	});

	const ageAll = () => {
		for (const { record } of sandbox.urlhaus.urls)
			record.date_added = stamp(Date.now() - 400 * DAY);
	};

	test('an online list whose dates are 400 days old does not replace the copy', async () => {
		await urlCount();
		ageAll();
		sandbox.urlhaus.urls.pop();
		expect(await urlCount()).toEqual([64, OLD]);
		expect(warnings().join()).toContain('URLhaus sent an outdated export');
	});

	test('with no copy, such a list serves and says so', async () => {
		ageAll();
		const quiet = expect.stringContaining('has no record of the last 9601 h');
		expect([await urlCount(), await urlCount()]).toEqual(Array(2).fill([64, quiet]));
	});

	test('a false-positive list that falls from 500 to 1 unblocks and blocks nothing', async () => {
		for (let at = 0; at < 498; at++) sandbox.hunting.remove(`removed-${at}.example`);
		sandbox.hunting.remove('c2.example');
		const trigger = engine.trigger({ event: 'newFalsePositive' });
		await trigger.poll();
		const { text } = await list('domains');
		sandbox.alwaysAnswer(json({ 501: sandbox.hunting.removals[1] }), 'get_fplist');
		expect(pluck(await trigger.poll(), 'removal_id')).toEqual(['501']);
		advanceClock(SIX_MINUTES);
		expect(await list('domains')).toMatchObject({ text, ...stale('their list is 1 h old') });
		expect(text).not.toContain('c2.example');
	});

	const withoutValues = <T>(rows: T[], key: string) =>
		rows.forEach((row, at) => at % 25 < 12 && Object.assign(row as object, { [key]: 5 }));

	test.each([
		[
			"ThreatFox's export has lost 48 of",
			() => withoutValues((sandbox.threatFox.iocs = manyIocs(100, 80)), 'ioc'),
		],
		[
			"URLhaus's online list has lost 36 of",
			() => {
				for (let at = 0; at < 11; at++) sandbox.urlhaus.add(`http://more.example/${at}`);
				withoutValues(pluck(sandbox.urlhaus.urls, 'record')!, 'url');
			},
		],
		[
			'The false-positive list has lost 12 of',
			() => {
				for (let at = 0; at < 24; at++) sandbox.hunting.remove(`removed-${at}.example`);
				withoutValues(sandbox.hunting.removals, 'entry_value');
			},
		],
	])('with 48%% of a first download unreadable: %s its rows', async (words, spoil) => {
		spoil();
		expect(await lookUp('host-0.example')).toMatchObject(stale(words));
		expect(await list('urls')).toMatchObject(stale(words));
	});
});

test.each([
	['abuseCh.blocklist.get', { format: 'domains', minEntries: 0 }],
	['threatFox.ioc.getAll', { output: 'list', listFormat: 'domains', minEntries: 0 }],
])("%s keeps a list apart for each credential's own networks", async (operation, parameters) => {
	const blocks = async (ownNetworks: string) =>
		String((await engineWith({ ownNetworks }).json(operation, parameters))[0].text).includes('c2.');
	expect([await blocks(''), await blocks('c2.example'), await blocks('')]).toEqual([
		true,
		false,
		true,
	]);
});
