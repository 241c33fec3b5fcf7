import type { IDataObject } from 'n8n-workflow';

import { advanceClock, engine, itemsOf, pluck, sandbox } from '../support/engine/testBed';
import { MicrosoftSandbox } from '../support/sandbox/microsoft';
import { DAY, HOUR, stamp } from '../support/sandbox/records';
import { html } from '../support/sandbox/replies';
import { bringInStep, pagesOf } from '../support/tenant';

const THREAT_FOX = { services: ['threatfox'] };
const SHA256 = 'cd'.repeat(32);
const names = (count: number, name = 'host') =>
	Array.from({ length: count }, (_, at) => `${name}-${at}.example`);

function only(...values: string[]) {
	sandbox.threatFox.iocs = [];
	for (const value of values.toReversed()) sandbox.threatFox.add(value);
}

const changes = (format: string, held: object[], parameters = {}) =>
	engine.json(
		'abuseCh.blocklist.getChanges',
		{ format, ...THREAT_FOX, ...parameters },
		{ items: held.map((json) => ({ json: json as IDataObject })) },
	);

describe('a group', () => {
	test('gets one answer for all items', async () => {
		only('192.0.2.1:443', '192.0.2.2:443', '192.0.2.3:443', 'a.example');
		const pages = [{ members: [{ ip: '192.0.2.1' }] }, { members: [{ ip: '192.0.2.9' }] }];
		expect(await changes('ips', pages, { heldField: 'members.ip' })).toEqual([
			{
				add: expect.arrayContaining(['192.0.2.2', '192.0.2.3']),
				remove: ['192.0.2.9'],
				unchanged: 1,
				dropped: { other_type: 1 },
				skipped: [],
				sources: ['threatfox'],
			},
		]);
	});

	test.each([
		['ips', ['192.0.2.1:80', '[2001:db8::1]:80'], [' 192.0.2.1/32', '2001:DB8:0::1/128']],
		['ips', ['192.0.2.1:80', '192.0.2.2:80'], '192.0.2.1, 192.0.2.2\r\n'],
		['domains', ['a.example', 'b.example'], ['A.Example.', 'b[.]example']],
		['domains', ['a.example'], ['a.example', 'A.example']],
		['hashes', [SHA256], [SHA256.toUpperCase()]],
		[
			'urls',
			['http://A.example/a,b', 'http://b.example'],
			'http://a.example/a,b\nhttp://b.example/',
		],
	])(
		'of %s that holds %j in its own spelling has nothing to change',
		async (format, iocs, value) => {
			only(...iocs);
			expect(await changes(format, [{ value }])).toMatchObject([
				{ add: [], remove: [], unchanged: iocs.length },
			]);
		},
	);

	test('loses what the list lacks, in the spelling that it holds it in', async () => {
		only('192.0.2.1:80', '[2001:db8::]:80');
		const value = ['192.0.2.9/32', '192.0.2.1/24', '2001:db8::/32'];
		expect(await changes('ips', [{ value }])).toMatchObject([{ remove: value, unchanged: 0 }]);
	});

	test.each([[{ value: [] }], [{ value: '' }], [{ value: null }], [{}]])(
		'that is empty as %j gets the whole list',
		async (json) => {
			only('a.example');
			expect(await changes('domains', [json])).toMatchObject([{ add: ['a.example'], remove: [] }]);
		},
	);

	test.each([
		['domains', { members: [] }, /'Held Field' names no field.*The first has: members/],
		['domains', { value: [{ name: 'a.example' }] }, /must hold text.*members\.address/],
		['defender', { value: ['a.example'] }, /must hold Defender's indicators/],
		['defender', { value: [{ id: '1', indicatorValue: 'a.example' }] }, /each has id, .*title/],
	])('%s with %j is an error before any request', async (format, json, message) => {
		await expect(changes(format, [json])).rejects.toThrow(message);
		expect(sandbox.requests).toEqual([]);
	});

	test('loses over half of 100 or more only when that is allowed', async () => {
		only(...names(50));
		const removed = async (held: string[], options = {}) =>
			(await changes('domains', pluck(itemsOf(held), 'json') as object[], { options }))[0].remove;
		expect(await removed(names(100))).toHaveLength(50);
		expect(await removed(names(99, 'other'))).toHaveLength(99);
		await expect(removed(names(101))).rejects.toThrow(/Allow Large Removal.*51 of 101/);
		expect(await removed(names(101), { allowLargeRemoval: true })).toHaveLength(51);
	});

	test('is told of an old copy', async () => {
		await changes('domains', [{}]);
		advanceClock(HOUR);
		sandbox.alwaysAnswer(html());
		expect(await changes('domains', [{}])).toMatchObject([
			{ add: ['c2.example'], complete: false, caveat: expect.any(String) },
		]);
	});
});

describe('Defender', () => {
	let microsoft: MicrosoftSandbox;
	beforeEach(async () => void (microsoft = await MicrosoftSandbox.start()));
	afterEach(() => microsoft.stop());

	const step = async (parameters = {}) =>
		(await bringInStep(engine, microsoft, { ...THREAT_FOX, ...parameters })).map(
			({ change, count }) => `${change} ${count}`,
		);
	const held = (key = 'indicatorValue') => pluck(microsoft.defender.indicators, key)?.sort();
	const putOwn = (indicatorValue: string, title = 'Our own') =>
		microsoft.defender.put({ indicatorValue, indicatorType: 'DomainName', action: 'Block', title });
	/** The service goes on gaining records that no list of these tests takes. */
	function pass(ms: number) {
		advanceClock(ms);
		sandbox.threatFox.add(`192.0.2.99:${sandbox.threatFox.iocs.length}`, { confidence_level: 0 });
	}

	test('gets deletes before imports, 500 a request, and then no request', async () => {
		only(...names(1200));
		expect(await step()).toEqual(['import 500', 'import 500', 'import 200']);
		for (const name of names(501)) sandbox.hunting.remove(name);
		sandbox.threatFox.add('new.example');
		pass(HOUR);
		expect(await step()).toEqual(['delete 500', 'delete 1', 'import 1']);
		expect(held()).toEqual([...names(1200).slice(501), 'new.example'].sort());
		pass(DAY);
		expect(await step()).toEqual([]);
	});

	test("leaves the tenant's own alone, and repeats none of them", async () => {
		only('a.example', 'b.example', 'c.example');
		await step();
		putOwn('A.example');
		putOwn('own.example', 'Not from abuse.ch: a test');
		const [request] = await bringInStep(engine, microsoft, THREAT_FOX);
		expect(request).toMatchObject({ change: 'delete', count: 1, dropped: { held_by_others: 1 } });
		expect(held()).toEqual(['A.example', 'b.example', 'c.example', 'own.example']);
	});

	test("fills only the room that the tenant's own leave, over several pages", async () => {
		only(...names(10));
		for (const name of names(14_996, 'own')) putOwn(name);
		expect([await step(), await step()]).toEqual([['import 4'], []]);
		expect(pluck(await pagesOf(microsoft), 'json')).toMatchObject([
			{ value: { length: 10_000 } },
			{ value: { length: 5000 } },
		]);
	});

	test('replaces ours when the action differs, which is no large removal', async () => {
		only(...names(120), SHA256);
		await step();
		const action = 'BlockAndRemediate';
		expect([await step({ action }), await step({ action })]).toEqual([
			['delete 121', 'import 121'],
			[],
		]);
		expect(held('action')).toEqual([...Array(120).fill('Block'), action]);
		await expect(step({ filters: { iocTypes: ['sha256_hash'] } })).rejects.toThrow('120 of 121');
	});

	test('renews what was seen again, and a hash, in the week before they would expire', async () => {
		only('seen.example', 'fading.example', SHA256);
		const parameters = { maxAgeDays: 20 };
		await step(parameters);
		pass(10 * DAY);
		sandbox.threatFox.iocs[2].last_seen = stamp(Date.now()) as never;
		expect(await step(parameters)).toEqual([]);
		pass(4 * DAY);
		expect([await step(parameters), await step(parameters)]).toEqual([['import 2'], []]);
		pass(7 * DAY);
		expect(held()).toEqual([SHA256, 'seen.example']);
	});

	test('takes pages that overlap', async () => {
		only('a.example');
		await step();
		const [{ json }] = await pagesOf(microsoft);
		expect(await changes('defender', [json, json])).toEqual([]);
	});
});
