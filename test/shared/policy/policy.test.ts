import {
	CONTINUE,
	engine,
	engineWith,
	locator,
	pluck,
	sandbox,
} from '../../support/engine/testBed';
import { DAY, hashOf, stamp } from '../../support/sandbox/records';

const LOOK_UP = 'abuseCh.indicator.lookUp';
const daysAgo = (days: number) => stamp(Date.now() - days * DAY);
const hacked = { is_compromised: true, threat_type: 'payload_delivery' };

test.each<[string, Record<string, unknown>, string]>([
	['new.example', { confidence_level: 75, first_seen: daysAgo(89) }, 'listed'],
	['new.example', { confidence_level: 74 }, 'low_confidence'],
	['new.example', { first_seen: daysAgo(91) }, 'too_old'],
	[hashOf('sha256', 'old'), { first_seen: daysAgo(170) }, 'listed'],
	['shop.example', hacked, 'compromised_site'],
	['https://shop.example/', hacked, 'compromised_site'],
	['https://shop.example/a.js', hacked, 'listed'],
	['panel.example', { ...hacked, threat_type: 'botnet_cc' }, 'listed'],
	...[
		'objects.githubusercontent.com',
		'api.telegram.org',
		'cdn.discordapp.com',
		'140.82.121.4:443',
		'149.154.167.220:443',
	].map((value): [string, Record<string, unknown>, string] => [value, {}, 'popular_host']),
	['c2-4711.azurewebsites.net', {}, 'listed'],
	['co.uk', {}, 'public_suffix'],
])('%s with %j is %s in a verdict and in a list', async (value, facts, expected) => {
	sandbox.threatFox.iocs = [
		sandbox.threatFox.add(value, facts),
		sandbox.threatFox.add('a.example'),
	];
	const [{ verdict, reason }] = await engine.json(LOOK_UP, { value, summarize: false });
	const [{ dropped }] = await engine.json('threatFox.ioc.getAll', { output: 'blocklist' });
	expect([verdict, reason, dropped]).toEqual(
		expected === 'listed' ? ['listed', null, {}] : ['related', expected, { [expected]: 1 }],
	);
});

test("a filter overrides each of a list's rules, and records are all shown", async () => {
	sandbox.threatFox.iocs = [];
	sandbox.threatFox.add('google.com');
	sandbox.threatFox.add('shop.example', hacked);
	sandbox.threatFox.add('weak.example', { confidence_level: 25 });
	sandbox.threatFox.add('old.example', { first_seen: daysAgo(120) });
	sandbox.threatFox.add('removed.example');
	sandbox.hunting.remove('removed.example');
	const search = (output: string, filters = {}) =>
		engine.json('threatFox.ioc.getByTag', { tag: locator('c2'), output, filters });
	for (const [filters, domains] of [
		[{}, []],
		[{ excludePopular: false }, ['google.com']],
		[{ excludeCompromisedSites: false }, ['shop.example']],
		[{ minConfidence: 0 }, ['weak.example']],
		[{ maxAgeDays: 0 }, ['old.example']],
		[{ excludeFalsePositives: false }, ['removed.example']],
	])
		expect(await search('blocklist', filters)).toMatchObject([{ domains }]);
	expect(await search('simplified')).toHaveLength(5);
});

test('a list names only the first 100 values that it skips, and counts all', async () => {
	for (let at = 0; at < 120; at++) sandbox.threatFox.add(`10.0.0.${at}:80`);
	const [{ dropped, skipped }] = await engine.json('abuseCh.blocklist.get');
	expect([dropped, skipped]).toMatchObject([{ private: 120 }, { length: 100 }]);
});

test('an old hash does not expire before it reaches a device', async () => {
	const hash = hashOf('sha256', 'old');
	sandbox.threatFox.add(hash, { first_seen: daysAgo(170) });
	const rows = (filters = {}) => engine.json('abuseCh.blocklist.get', { format: 'rows', filters });
	const { expires_at } = (await rows()).find(({ value }) => value === hash)!;
	expect(Date.parse(`${expires_at}`)).toBeGreaterThan(Date.now() + 89 * DAY);
	expect(pluck(await rows({ seenWithinDays: 2 }), 'value')).not.toContain(hash);
});

describe('Own Domains and Networks', () => {
	const ours = () =>
		engineWith({ ownNetworks: 'Corp[.]example,\r\n203.0.113.0/24; a.vpn.c2.example' });
	const OWN = ['mail.corp.example', 'https://corp.example/a.exe', '203.0.113.9:443'];
	beforeEach(() => OWN.forEach((value) => sandbox.threatFox.add(value)));

	test('are never sent for a verdict', async () => {
		const value = [...OWN, 'ann@corp.example', '9.113.0.203.in-addr.arpa'].join(' ');
		for (const operation of [LOOK_UP, 'threatFox.indicator.lookUp'])
			expect(pluck(await ours().json(operation, { value, summarize: false }), 'verdict')).toEqual(
				Array(5).fill('private'),
			);
		expect(await ours().json('abuseCh.indicator.investigate', { value: OWN[0] })).toMatchObject([
			{ result: { verdict: 'private' } },
		]);
		expect(sandbox.requests).toEqual([]);
	});

	test("are not sent in another site's URL either", async () => {
		for (let at = 0; at < 101; at++) sandbox.urlhaus.add(`http://busy.example/${at}`);
		const value = 'http://busy.example/0?u=ann%40corp.example';
		expect(await ours().json(LOOK_UP, { value })).toMatchObject([{ verdict: 'listed' }]);
		expect(JSON.stringify(sandbox.bodies)).not.toContain('corp');
	});

	test('are never blocked, though a watchlist sees them', async () => {
		const trigger = ours().trigger({ output: 'blocklist', options: { backfillDays: 1 } });
		const lists = [
			await ours().json('abuseCh.blocklist.get', { format: 'rows' }),
			await ours().json('threatFox.ioc.getRecent', { output: 'blocklist' }),
			(await trigger.poll())!,
		];
		for (const items of lists) {
			const blocked = JSON.stringify(items.map((item) => ({ ...item, skipped: [] })));
			expect(blocked).toContain('c2.example');
			expect(blocked).not.toMatch(/corp\.example|203\.0\.113/);
		}
		expect(lists[1]).toMatchObject([{ dropped: { own_network: 3 } }]);
		const filters = { watchlist: 'corp.example 203.0.113.0/24' };
		expect(await ours().json('threatFox.ioc.getRecent', { filters })).toHaveLength(3);
	});

	test('of one credential do not shape the list of another', async () => {
		const parameters = { format: 'domains' };
		expect((await engine.json('abuseCh.blocklist.get', parameters))[0].text).toContain('corp');
		expect((await ours().json('abuseCh.blocklist.get', parameters))[0].text).not.toContain('corp');
	});

	test.each([...OWN, 'https://bad.example/?site=corp.example'])(
		'%s is never submitted',
		async (iocs) => {
			const { error } = await ours().run('threatFox.ioc.submit', {
				...{ threatType: 'botnet_cc', iocType: 'auto', malware: locator('unknown'), iocs },
				options: { allowRisky: true },
			});
			expect(error?.description).toContain('Own Domains and Networks');
			expect(sandbox.requests).toEqual([]);
		},
	);

	test('stop everything when one cannot be read', async () => {
		const { json } = await engineWith({ ownNetworks: 'corp.example, 10.0.0.0/33' }).run(
			LOOK_UP,
			{ value: 'a.example' },
			CONTINUE,
		);
		expect(json).toMatchObject([{ error: expect.stringContaining("'Own Domains and Networks'") }]);
		expect(sandbox.requests).toEqual([]);
	});

	test.each([
		['adblock', ['||c2.example^', '@@||a.vpn.c2.example^', '@@||www.c2.example^']],
		[
			'rpz',
			[
				...['c2', 'vpn.c2'].map((name) => `${name}.example CNAME .`),
				...['a.vpn.c2', 'www.c2'].map((name) => `${name}.example CNAME rpz-passthru.`),
			].flatMap((line) => [line, `*.${line}`]),
		],
	])('and the Allowlist get exceptions in %s', async (format, lines) => {
		const filters = { allowlist: 'www.c2.example, other.example' };
		const [{ text }] = await ours().json('abuseCh.blocklist.get', { format, filters });
		expect(
			String(text)
				.split('\n')
				.filter((line) => line.includes('example')),
		).toEqual(lines);
	});
});
