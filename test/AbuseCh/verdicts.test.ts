import { storedFile } from '../support/engine/engine';
import {
	advanceClock,
	CONTINUE,
	EACH,
	engine,
	engineWith,
	itemsOf,
	pluck,
	sandbox,
} from '../support/engine/testBed';
import { DAY, hashOf, SAMPLE_SHA256, stamp } from '../support/sandbox/records';
import { html, says } from '../support/sandbox/replies';
import { LOOK_UP, lookUpResults, runLookUp } from './perIndicator';

const lookUp = (value: unknown, options = {}, more = {}) =>
	lookUpResults({ value: EACH, options, ...more }, { items: itemsOf([value]) });
const WITH_YARAIFY = { services: ['threatfox', 'yaraify'] };
const searches = () => sandbox.bodies.filter(({ query }) => query !== 'get_fplist');

describe.each(['service', 'recentFeed', 'fullExport'])('verdicts with searchIn %s', (searchIn) => {
	beforeEach(() => {
		for (const value of [
			'!z!.bad.example',
			'deep.sub.parent.example',
			'http://198.51.100.4/x',
			'[2001:DB8:0::1]:443',
			'boss@mail.example',
			'https://root.example/',
			'https://query.example/a?id=1',
			'xn--bcher-kva.example',
		]) {
			sandbox.threatFox.add(value);
		}
	});

	test.each([
		['192.0.2.1', 'listed', ['192.0.2.1:443'], []],
		['192.0.2.1:443', 'listed', ['192.0.2.1:443'], []],
		['192.0.2.1:80', 'related', [], ['192.0.2.1:443']],
		['::ffff:192.0.2.1', 'listed', ['192.0.2.1:443'], []],
		['https://192.0.2.1/any', 'listed', ['192.0.2.1:443'], []],
		['http://192.0.2.1/any', 'related', [], ['192.0.2.1:443']],
		['198.51.100.4', 'listed', ['http://198.51.100.4/x'], []],
		['198.51.100.4:80', 'listed', ['http://198.51.100.4/x'], []],
		['198.51.100.4:22', 'related', [], ['http://198.51.100.4/x']],
		['https://files.example/u/a.exe?id=4', 'listed', ['https://files.example/u/a.exe'], []],
		['https://query.example/a?id=2', 'related', [], ['https://query.example/a?id=1']],
		['https://query.example/a', 'related', [], ['https://query.example/a?id=1']],
		['root.example', 'listed', ['https://root.example/'], []],
		['https://root.example/any?a', 'listed', ['https://root.example/'], []],
		['https://root.example:8443/any', 'related', [], ['https://root.example/']],
		['a.root.example', 'not_listed', [], []],
		['files.example', 'related', [], ['https://files.example/u/a.exe']],
		['HXXPS://Files[.]Example:443/u/a.exe#top', 'listed', ['https://files.example/u/a.exe'], []],
		['files.example/u/a.exe', 'listed', ['https://files.example/u/a.exe'], []],
		['https://files.example/u/A.exe', 'related', [], ['https://files.example/u/a.exe']],
		['https://c2.example/login', 'listed', ['c2.example'], []],
		['www.c2.example', 'listed', ['c2.example'], []],
		['mail.c2.example', 'listed', ['c2.example'], []],
		['https://a.b.c2.example/x', 'listed', ['c2.example'], []],
		['sibling.sub.parent.example', 'not_listed', [], []],
		['https://bank.example@files.example/u/a.exe', 'listed', ['https://files.example/u/a.exe'], []],
		['a.files.example', 'not_listed', [], []],
		['http://files.example/u/a.exe', 'listed', ['https://files.example/u/a.exe'], []],
		['https://files.example/%75/%61.exe', 'listed', ['https://files.example/u/a.exe'], []],
		['https://files.example/u%2Fa.exe', 'related', [], ['https://files.example/u/a.exe']],
		['parent.example', 'related', [], ['deep.sub.parent.example']],
		['bad.example', 'related', [], ['!z!.bad.example']],
		['Bücher.example', 'listed', ['xn--bcher-kva.example'], []],
		['Boss@Mail.example', 'listed', ['boss@mail.example'], []],
		['other@mail.example', 'not_listed', [], []],
		['any@c2.example', 'related', [], ['c2.example']],
		['AB'.repeat(32), 'listed', ['ab'.repeat(32)], []],
		['ab'.repeat(16), 'not_listed', [], []],
	])('%s is %s', async (value, verdict, matches, related) => {
		const [result] = await lookUp(value, { searchIn });
		expect([result.verdict, pluck(result.matches, 'ioc'), pluck(result.related, 'ioc')]).toEqual([
			verdict,
			matches,
			related,
		]);
		expect(result.found).toBe(verdict === 'listed');
	});

	test('an IPv6 address is listed on any port', async () => {
		sandbox.threatFox.add('[2001:db8::2]:443');
		expect(
			pluck(
				await lookUp('2001:DB8:0:0:0:0:0:2, [2001:db8::2]:443, 2001:db8::20', { searchIn }),
				'verdict',
			),
		).toEqual(['listed', 'listed', 'not_listed']);
	});
});

test('a result sums up its matches', async () => {
	sandbox.threatFox.iocs = [];
	sandbox.threatFox.add('192.0.2.9:80', {
		first_seen: '2026-01-02 00:00:00 UTC',
		last_seen: '2026-02-01 00:00:00 UTC',
		confidence_level: 100,
	});
	sandbox.threatFox.add('192.0.2.9:81', {
		first_seen: '2026-01-01 00:00:00 UTC',
		malware: 'elf.tinmoth',
		tags: ['elf', 'c2'],
	});
	expect(await lookUp('192.0.2.9', { maxAgeDays: 0 })).toEqual([
		{
			indicator: '192.0.2.9',
			direction: null,
			asset: null,
			defanged: '192[.]0[.]2[.]9',
			host: '192.0.2.9',
			type: 'ip',
			verdict: 'listed',
			found: true,
			malware: ['elf.tinmoth', 'win.paperkite'],
			threat_types: ['botnet_cc'],
			confidence_level: 100,
			first_seen: '2026-01-01T00:00:00.000Z',
			last_seen: '2026-02-01T00:00:00.000Z',
			tags: ['elf', 'c2'],
			matches: [
				expect.objectContaining({ host: '192.0.2.9' }),
				expect.objectContaining({ ioc: '192.0.2.9:80' }),
			],
			related: [],
			related_count: 0,
			listed_by: ['threatfox'],
			found_in: [],
			target: null,
			false_positive: null,
			reason: null,
			sources: ['threatfox'],
			is_compromised: false,
			errors: [],
		},
	]);
});

describe('what is sent', () => {
	test('one query a host, whatever its port, path or mailbox', async () => {
		await lookUp([
			'https://www.c2.example/secret?token=1',
			'c2.example:8080',
			'ceo@c2.example',
			'192.0.2.1:1',
			'192.0.2.1',
		]);
		expect(searches()).toEqual(
			['c2.example', '192.0.2.1'].map((term) => ({
				query: 'search_ioc',
				search_term: term,
				exact_match: false,
			})),
		);
	});

	test('two queries for an MD5 or SHA256, one for another hash', async () => {
		const [sample] = await lookUp([SAMPLE_SHA256, 'c'.repeat(40)]);
		expect(sample).toMatchObject({ verdict: 'listed', matches: [{ ioc: '192.0.2.1:443' }] });
		expect(pluck(searches(), 'query')?.sort()).toEqual(['search_hash', 'search_ioc', 'search_ioc']);
	});

	test('the recent feed is one request for all items, and holds no value', async () => {
		const items = itemsOf(['c2.example', SAMPLE_SHA256, 'a.example']);
		const json = await lookUpResults(
			{ source: 'field', fieldName: 'value', options: { searchIn: 'recentFeed' } },
			{ items },
		);
		expect(pluck(json, 'verdict')).toEqual(['listed', 'not_listed', 'not_listed']);
		expect(searches()).toEqual([{ query: 'get_iocs', days: 7 }]);
	});

	test('nothing for private hosts or the allowlist', async () => {
		const values = [
			'10.0.0.5',
			'172.31.0.1:80',
			'fe80::1%eth0',
			'::1',
			'http://2130706433/',
			'http://intranet/a',
			'nas.local',
			'dc1.corp',
			'router.home',
			'a.localdomain',
			'wiki.intranet',
			'me@db.internal',
			'tv.home.arpa',
			'5.0.0.10.in-addr.arpa',
			'https://a.Corp.example/x',
			'198.51.100.77',
			'[2001:db8:1::5]:80',
		];
		const allowlist = '# ours\r\n198.51.100.0/24,*.CORP[.]example; 203.0.113.0/24 2001:db8:1::/48';
		expect(pluck(await lookUp(values, { allowlist }), 'verdict')).toEqual(
			values.map(() => 'private'),
		);
		expect(sandbox.requests).toEqual([]);
		expect(
			pluck(await lookUp('notcorp.example 198.51.101.1 172.32.0.1', { allowlist }), 'verdict'),
		).toEqual(Array(3).fill('not_listed'));
	});

	test.each([
		'corp.example, 10.0.0.0/33',
		'corp.example:8080',
		'={{ $json.missing }}',
		'={{ [$json.missing] }}',
	])('nothing with the allowlist %s', async (allowlist) => {
		await expect(lookUp('a.example', { allowlist })).rejects.toThrow("'Allowlist'");
		expect(sandbox.requests).toEqual([]);
	});
});

describe('false positives', () => {
	test('a removal on one port shows for the address', async () => {
		expect(await lookUp('192.0.2.7')).toMatchObject([
			{
				verdict: 'false_positive',
				found: false,
				false_positive: { removal_id: '1', entry_value: '192.0.2.7:443', host: '192.0.2.7' },
			},
		]);
	});

	test.each([
		['the same value, seen before it', '192.0.2.7:443', -2 * DAY, 'false_positive'],
		['the same value, seen after it', '192.0.2.7:443', 0, 'listed'],
		['another port', '192.0.2.7:80', -2 * DAY, 'listed'],
	])('with an IOC of %s', async (_, value, age, verdict) => {
		sandbox.threatFox.add(value, { first_seen: stamp(Date.now() + age) });
		expect(await lookUp('192.0.2.7')).toMatchObject([
			{ verdict, false_positive: { removal_id: '1' } },
		]);
	});

	test("a domain's removal clears a URL only of that domain's IOC", async () => {
		sandbox.hunting.remove('c2.example');
		sandbox.hunting.remove('files.example');
		expect(
			pluck(
				await lookUp('https://c2.example/a https://files.example/u/a.exe https://files.example/b'),
				'verdict',
			),
		).toEqual(['false_positive', 'listed', 'related']);
	});

	test('the list is kept for 5 minutes, and not fetched when the check is off', async () => {
		const fetches = () => sandbox.queries.filter((query) => query === 'get_fplist').length;
		expect(pluck(await lookUp('192.0.2.7', { checkFalsePositives: false }), 'verdict')).toEqual([
			'not_listed',
		]);
		expect(fetches()).toBe(0);
		await Promise.all([lookUp('a.example b.example'), lookUp('c.example')]);
		expect(fetches()).toBe(1);
		advanceClock(301_000);
		const { error } = await engineWith({ authKey: 'another' }).run(LOOK_UP, {
			value: 'a.example',
		});
		expect(error?.message).toBe('Hunting refused the Auth-Key');
		await lookUp('a.example');
		expect(fetches()).toBe(3);
	});
});

describe('with YARAify', () => {
	test.each([
		['paper-kite-marker, and more', 'listed'],
		['packed-marker', 'related'],
		['nothing special', 'not_listed'],
	])('a file with %s is %s', async (content, verdict) => {
		sandbox.yaraify.scan(content);
		expect(await lookUp(hashOf('sha1', content), {}, WITH_YARAIFY)).toMatchObject([
			{ verdict, yaraify: { found: true, task_status: 'processed' } },
		]);
	});

	test('YARA rules alone make it related', async () => {
		sandbox.yaraify.scan('paper-kite-marker!', 'a', { clamav_scan: 0 });
		expect(
			pluck(await lookUp(hashOf('md5', 'paper-kite-marker!'), {}, WITH_YARAIFY), 'verdict'),
		).toEqual(['related']);
	});

	test('only hashes go to YARAify', async () => {
		expect(
			pluck(await lookUp(['c2.example', 'f'.repeat(40)], {}, WITH_YARAIFY), 'yaraify'),
		).toEqual([null, { found: false }]);
		expect(sandbox.queries.filter((query) => query === 'lookup_hash')).toHaveLength(1);
	});
});

describe('failures', () => {
	test.each(['search_ioc', 'search_hash', 'get_fplist', 'lookup_hash'])(
		'when %s fails and nothing is listed, there is no verdict',
		async (query) => {
			sandbox.alwaysAnswer(html(), query);
			const { json } = await runLookUp(
				{ value: 'f'.repeat(64), ...WITH_YARAIFY, options: { onlyFound: true } },
				CONTINUE,
			);
			expect(json).toEqual([
				{
					error: expect.stringContaining('cannot be read'),
					details: expect.objectContaining({ indicator: 'f'.repeat(64) }),
				},
			]);
		},
	);

	test('an empty recent feed gives no verdict', async () => {
		sandbox.alwaysAnswer(says('no_result'), 'get_iocs');
		await expect(lookUp('c2.example', { searchIn: 'recentFeed' })).rejects.toThrow(
			'came back empty',
		);
	});

	test('a bad value costs the others nothing, and keeps its place', async () => {
		sandbox.fault = ({ body }) =>
			body.search_term === 'refused.example' ? says('illegal_search_term') : undefined;
		const { json } = await runLookUp(
			{ value: 'c2.example, not an indicator, refused.example, a.example, c2.example' },
			CONTINUE,
		);
		expect(json.map((item) => item.verdict ?? item.error)).toEqual([
			'listed',
			"'Value' holds something that is not an indicator",
			'ThreatFox refused the request',
			'not_listed',
			'listed',
		]);
	});

	test('in stop-on-error mode it stops the list before any request', async () => {
		await expect(lookUp('c2.example, setup.exe')).rejects.toThrow(
			'.exe, which is not a top-level domain',
		);
		expect(sandbox.requests).toEqual([]);
	});

	test.each([
		[{ source: 'field', fieldName: 'other' }, 'a', 'missing from the item'],
		[{ source: 'field', fieldName: 'constructor' }, 'a', 'missing from the item'],
		[{ source: 'field', fieldName: 'value' }, ' ', 'field that is empty'],
		[{ source: 'field', fieldName: 'value' }, null, 'field that is empty'],
		[{ source: 'field', fieldName: 'value' }, { ip: '192.0.2.1' }, 'must be text or a list'],
		[{ value: EACH }, ' , ', "'Value' must not be empty"],
		[{ source: 'text', text: EACH }, undefined, "'Text' has no value"],
	])('%j on %j names the cause', async (parameters, value, message) => {
		expect((await runLookUp(parameters, { items: itemsOf([value]) })).error?.message).toContain(
			message,
		);
	});
});

describe('sources and output', () => {
	const json = {
		a: { b: 'c2.example' },
		'flat.key': '192.0.2.1',
		rows: [{ ip: '192.0.2.15' }, {}, { ip: ['a.example'] }],
		url: 'https://a.example/?to=b.example,c.example',
	};

	test.each([
		['a.b', ['c2.example']],
		['flat.key', ['192.0.2.1']],
		['rows[0].ip', ['192.0.2.15']],
		['rows.ip', ['192.0.2.15', 'a.example']],
		['url', [json.url]],
	])('the field %s', async (fieldName, indicators) => {
		expect(
			pluck(
				await lookUpResults({ source: 'field', fieldName }, { items: [{ json }] }),
				'indicator',
			),
		).toEqual(indicators);
	});

	test('each indicator of a text is linked to its input', async () => {
		const { items } = await runLookUp(
			{ source: 'text', text: EACH },
			{ items: itemsOf(['', 'c2[.]example, c2.example and 192.0.2.1', 'a.example']) },
		);
		expect(items.map(({ json, pairedItem }) => [json.indicator, pairedItem])).toEqual([
			['c2.example', { item: 1 }],
			['192.0.2.1', { item: 1 }],
			['a.example', { item: 2 }],
		]);
	});

	test('Only Found keeps listed items', async () => {
		expect(
			pluck(await lookUp('files.example, c2.example, 10.0.0.1', { onlyFound: true }), 'indicator'),
		).toEqual(['c2.example']);
	});

	test('Output Field keeps the item and its binary, and leaves the input alone', async () => {
		const binary = { data: await storedFile('x') };
		const items = itemsOf(['c2.example', ['a.example', 'nope'], [], ['nope']]).map(({ json }) => ({
			json: { ...json, intel: { kept: 1 } },
			binary,
		}));
		const result = await runLookUp(
			{ value: EACH, options: { outputField: 'intel.fox' } },
			{ items, onError: 'continueErrorOutput' },
		);
		expect(result.items).toMatchObject([
			{ json: { value: 'c2.example', intel: { kept: 1, fox: { verdict: 'listed' } } }, binary },
			{ json: { intel: { fox: [{ verdict: 'not_listed' }, { error: expect.any(String) }] } } },
			{ json: { intel: { fox: [] } } },
		]);
		expect(pluck(result.errorItems, 'pairedItem')).toEqual([{ item: 3 }]);
		expect(items[0].json.intel).toEqual({ kept: 1 });
	});

	test('Extract gives each indicator once, without a request', async () => {
		const items = itemsOf([
			{ subject: 'see BAD[.]example', body: ['bad.example', '192.0.2.7:443'] },
		]);
		expect(await engine.json('abuseCh.indicator.extract', { text: EACH }, { items })).toEqual([
			{ indicator: 'bad.example', defanged: 'bad[.]example', type: 'domain' },
			{ indicator: '192.0.2.7:443', defanged: '192[.]0[.]2[.]7:443', type: 'ip:port' },
		]);
		expect(sandbox.requests).toEqual([]);
	});
});
