import { logLines } from '../support/engine/engine';
import {
	advanceClock,
	warnings,
	engine,
	jumpWallClock,
	pluck,
	sandbox,
} from '../support/engine/testBed';
import { DAY, HOUR, iocRecord, ruleSource, stamp, uuidOf } from '../support/sandbox/records';
import { html, json, ok, says } from '../support/sandbox/replies';
import { addEverywhere, started } from './started';

describe('an empty answer at activation', () => {
	test.each([
		[{ event: 'newFalsePositive' }, json([])],
		[{ event: 'newFalsePositive' }, says('no_results')],
		[{ event: 'newRule' }, says('no_results')],
		[{ event: 'newUrl' }, says('no_results')],
	])('is no baseline for %j', async (parameters, reply) => {
		sandbox.failNext(reply);
		const trigger = await started(parameters);
		expect(await trigger.poll()).toBeNull();
	});

	test.each([
		{ event: 'newFileMatch', searchTerm: 'win_paperkite' },
		{ event: 'newSample', searchTerm: 'exe' },
		{ event: 'taskProcessed', identifier: 'mine' },
	])('of $event releases only what was seen since, also after a restart', async (parameters) => {
		const add = (content: string) => {
			sandbox.yaraify.scan(`paper-kite-marker ${content}`, content, { identifier: 'mine' });
			return sandbox.bazaar.add(`paper-kite-marker ${content}`).sha256_hash;
		};
		add('old');
		advanceClock(5 * HOUR);
		sandbox.failNext(says('no_results'));
		const trigger = engine.trigger(parameters, (await started(parameters)).saved());
		const fresh = add('new');
		expect(pluck(await trigger.poll(), 'sha256_hash')).toEqual([fresh]);
		expect(await trigger.poll()).toBeNull();
	});
});

test.each([
	{ event: 'newIoc' },
	{ event: 'newUrl' },
	{ event: 'newFalsePositive' },
	{ event: 'newRule' },
	{ event: 'newSample', searchTerm: 'exe' },
	{ event: 'newFileMatch', searchTerm: 'win_paperkite' },
	{ event: 'newFileMatch', searchBy: 'myRules' },
	{ event: 'taskProcessed', identifier: 'mine' },
])('what is far older than a short baseline of %j is not new', async (parameters) => {
	// The old records exist, with their times, but the baseline's answer lacks them.
	addEverywhere('shown');
	const trigger = await started(parameters);
	jumpWallClock(-12 * HOUR);
	for (const name of ['old_a', 'old_b']) addEverywhere(name);
	jumpWallClock(12 * HOUR);
	addEverywhere('fresh');
	expect(await trigger.poll()).toHaveLength(1);
	expect(await trigger.poll()).toBeNull();
});

describe('a wrong clock', () => {
	test.each([365 * DAY, 2 * DAY, 5 * DAY, -365 * DAY])(
		'off by %i ms for one poll, then 72 hours of outage, loses and repeats nothing',
		async (error) => {
			const trigger = await started({});
			const realFeed = sandbox.threatFox.answer({ query: 'get_iocs', days: 7 });
			sandbox.alwaysAnswer(realFeed);
			jumpWallClock(error);
			expect(await trigger.poll()).toBeNull();
			jumpWallClock(-error);
			sandbox.failNext();
			const added = [1, 2, 3].map((day) => {
				advanceClock(DAY);
				return sandbox.threatFox.add(`day-${day}.example`, {
					first_seen: stamp(Date.now() - 20 * HOUR),
				}).id;
			});
			expect(pluck(await trigger.poll(), 'id')).toEqual(added);
			expect(await trigger.poll()).toBeNull();
			expect(sandbox.bodies.at(-1)?.days).toBe(1);
		},
	);
});

test('a good task comes within a few polls, however many slow ones are before it', async () => {
	const trigger = await started({ event: 'taskProcessed', identifier: 'mine' });
	const tasks = Array.from({ length: 31 }, (_, at) =>
		sandbox.yaraify.scan(`${at}`, `${at}`, { identifier: 'mine' }),
	);
	// Five at a time, each group takes ten seconds to fail.
	sandbox.fault = ({ query, body }) =>
		query === 'get_results' && body.task_id !== tasks[30].id
			? (advanceClock(2000), html(504))
			: undefined;
	const polls = [];
	for (let count = 0; count < 3; count++) polls.push(await trigger.poll().catch(() => null));
	expect([
		polls[0],
		pluck(
			polls.flatMap((items) => items ?? []),
			'file_name',
		),
	]).toEqual([null, ['30']]);
});

test.each([
	{ ids: 'AzzzzzzZ' },
	{ ids: '1,2,3' },
	{ ids: 'zzzzzzzzzzzZB' },
	{ ids: 'dX' },
	{ day: 0.5 },
])('a state with %j cannot be read, and stays as it is', async (damage) => {
	const { seen } = JSON.parse((await started({})).saved())['node:Trigger'];
	const state = { ...seen, checksum: undefined, buckets: [{ ...seen.buckets[0], ...damage }] };
	const saved = JSON.stringify({ 'node:Trigger': { seen: state } });
	const trigger = engine.trigger({}, saved);
	await expect(trigger.poll()).rejects.toThrow('cannot be read');
	expect(trigger.saved()).toBe(saved);
});

test('two triggers that each hold a copy of the static data do not undo one another', async () => {
	const start = (saved?: string) => [
		engine.trigger({}, saved, 'IOCs'),
		engine.trigger({ event: 'newUrl' }, saved, 'URLs'),
	];
	const [iocs, urls] = start();
	for (const trigger of [iocs, urls, iocs]) await trigger.poll();
	sandbox.threatFox.add('first.example');
	sandbox.urlhaus.add('http://first.example/a');
	expect([await iocs.poll(), await urls.poll()]).toEqual([
		[expect.anything()],
		[expect.anything()],
	]);
	const added = [
		sandbox.threatFox.add('second.example').id,
		sandbox.urlhaus.add('http://second.example/a').id,
	];
	// Either may be the last that n8n saved.
	for (const saved of [iocs.saved(), urls.saved()]) {
		const polls = await Promise.all(start(saved).map((trigger) => trigger.poll()));
		expect(pluck(polls.flat(), 'id')).toEqual(added);
	}
});

test('every baseline is logged, and no other poll', async () => {
	await (await started({})).poll();
	expect(logLines.filter((line) => line.includes('baseline'))).toEqual([
		expect.stringContaining('"Trigger" (newIoc) took a baseline of 6'),
	]);
});

test('several rule names as the search term point to My Rules', async () => {
	await expect(
		engine.trigger({ event: 'newFileMatch', searchTerm: 'win_a, win_b' }).poll(),
	).rejects.toThrow('My Rules');
});

test('Task Processed and New File Match have the outputs of the operations', async () => {
	sandbox.yaraify.scan('paper-kite-marker!', 'a', { identifier: 'mine', unpack: 1 });
	const latest = async (parameters: object) =>
		(await engine.trigger(parameters).poll('manual'))!.at(-1);
	const tasks = { event: 'taskProcessed', identifier: 'mine' };
	expect(await latest({ ...tasks, output: 'fields', fields: ['unpacked_file_details'] })).toEqual({
		task_id: uuidOf(2, 1),
		unpacked_file_details: [
			expect.objectContaining({ md5_hash: expect.any(String), yara_matches: ['inner_stage'] }),
		],
	});
	expect(await latest({ ...tasks, output: 'raw' })).toHaveProperty('static_results');
	expect(
		await latest({ event: 'newFileMatch', searchTerm: 'win_paperkite', output: 'raw' }),
	).toHaveProperty('gimphash');
});

describe('My Rules', () => {
	const parameters = { event: 'newFileMatch', searchBy: 'myRules' };
	const deploy = () =>
		sandbox.yaraify.hub.deploy(ruleSource('tin_moth', uuidOf(9), 'tin-moth-marker'));

	test('a file comes once, with all of my rules that it matches', async () => {
		deploy();
		const trigger = await started(parameters);
		sandbox.yaraify.scan('paper-kite-marker tin-moth-marker');
		sandbox.yaraify.scan('tin-moth-marker');
		expect(pluck(await trigger.poll(), 'matched_rules')).toEqual([
			['tin_moth', 'win_paperkite'],
			['tin_moth'],
		]);
		expect(await engine.trigger(parameters, trigger.saved()).poll()).toBeNull();
	});

	const failSearchFor = (rule: string) =>
		(sandbox.fault = ({ body }) => (body.search_term === rule ? html(500) : undefined));
	const match = (name: string) => sandbox.yaraify.scan(`tin-moth-marker ${name}`).file.record;
	const hashes = (items: unknown) => pluck(items, 'sha256_hash');

	test.each([0, DAY])(
		'a rule deployed %i ms later counts from its deployment, also after a restart',
		async (later) => {
			const trigger = await started(parameters);
			const saved = trigger.saved();
			advanceClock(later);
			deploy();
			match('old').first_seen = stamp(Date.now() - 60_000);
			expect(await trigger.poll()).toBeNull();
			const { sha256_hash } = match('new');
			expect(hashes(await engine.trigger(parameters, saved).poll())).toEqual([sha256_hash]);
			expect(hashes(await trigger.poll())).toEqual([sha256_hash]);
		},
	);

	test('a rule whose search fails at activation counts from then, across a restart', async () => {
		deploy();
		match('old');
		failSearchFor('tin_moth');
		const trigger = await started(parameters);
		const saved = trigger.saved();
		sandbox.failNext();
		expect(await trigger.poll()).toBeNull();
		advanceClock(DAY);
		const { sha256_hash } = match('new');
		const restarted = engine.trigger(parameters, saved);
		expect(hashes(await restarted.poll())).toEqual([sha256_hash]);
		expect(await restarted.poll()).toBeNull();
	});

	test('deleted rules are forgotten', async () => {
		const filesOf = (rule: unknown) =>
			Array.from({ length: 1000 }, (_, at) => ({ sha256_hash: `${rule} ${at}` }));
		sandbox.fault = ({ query, body }) =>
			query === 'get_yara' ? ok(filesOf(body.search_term)) : undefined;
		const trigger = await started(parameters);
		for (let version = 0; version < 11; version++) {
			sandbox.yaraify.hub.deploy(ruleSource(`v${version}`, uuidOf(9)));
			expect(await trigger.poll()).toBeNull();
		}
		expect(Object.keys(JSON.parse(trigger.saved())['node:Trigger'].seen.baselines)).toHaveLength(2);
		expect(trigger.saved().length).toBeLessThan(41_000);
	});

	test("one empty answer among many full ones does not make that rule's files new", async () => {
		for (let rule = 0; rule < 6; rule++)
			sandbox.yaraify.hub.deploy(ruleSource(`r${rule}`, uuidOf(10 + rule)));
		let silent = '';
		const filesOf = (rule: unknown) =>
			Array.from({ length: 1000 }, (_, at) => ({ sha256_hash: `${rule} ${at}` }));
		sandbox.fault = ({ query, body }) =>
			query === 'get_yara'
				? ok(body.search_term === silent ? [] : filesOf(body.search_term))
				: undefined;
		const trigger = await started(parameters);
		for (silent of ['r3', '']) expect(await trigger.poll()).toBeNull();
	});

	test('a rule whose search fails is named by a failed poll, holds no other back and loses nothing', async () => {
		deploy();
		const trigger = await started(parameters);
		for (const marker of ['tin-moth-marker', 'paper-kite-marker'])
			sandbox.yaraify.scan(`${marker} new`);
		failSearchFor('tin_moth');
		expect(pluck(await trigger.poll(), 'matched_rules')).toEqual([['win_paperkite']]);
		expect(warnings()).toEqual([expect.stringContaining('the rule tin_moth')]);
		await expect(trigger.poll()).rejects.toMatchObject({
			message: expect.stringContaining('server error'),
			description: expect.stringContaining('the rule tin_moth'),
		});
		// n8n would not start the trigger if this poll failed.
		expect(await engine.trigger(parameters, trigger.saved()).poll()).toBeNull();
		sandbox.failNext();
		expect(pluck(await trigger.poll(), 'matched_rules')).toEqual([['tin_moth']]);
	});
});

describe('Check Still Listed', () => {
	const parameters = {
		event: 'newFalsePositive',
		options: { checkStillListed: true, minConfidence: 75 },
	};

	test.each([
		['nothing else', 'C2.example', [], 'c2.example', false],
		['only its own port', '192.0.2.1:443', [], '192.0.2.1', false],
		['another port', '192.0.2.1:443', [['192.0.2.1:80', {}]], '192.0.2.1', true],
		[
			'another port, below the floor',
			'192.0.2.1:443',
			[['192.0.2.1:80', { confidence_level: 50 }]],
			'192.0.2.1',
			false,
		],
		[
			'a report after the removal',
			'c2.example',
			[['c2.example', { first_seen: '2099-01-01 00:00:00 UTC' }]],
			'c2.example',
			true,
		],
		['URLhaus, which has it online', '198.51.100.77:443', [], '198.51.100.77', true],
		[
			'a hacked site',
			'shop.example',
			[
				[
					'shop.example',
					{
						first_seen: '2099-01-01 00:00:00 UTC',
						is_compromised: true,
						threat_type: 'payload_delivery',
					},
				],
			],
			'shop.example',
			false,
		],
		['only a subdomain', 'c2.example', [['a.c2.example', {}]], 'c2.example', false],
		[
			'nothing, for a URL',
			'https://files.example/u/a.exe',
			[],
			'https://files.example/u/a.exe',
			false,
		],
		['nothing, for a hash', 'AB'.repeat(32), [], 'ab'.repeat(32), false],
	] as Array<[string, string, Array<[string, Record<string, unknown>]>, string, boolean]>)(
		'listed by %s',
		async (_, removed, others, unblock, still_listed) => {
			const trigger = await started(parameters);
			sandbox.hunting.remove(removed);
			for (const [value, overrides] of others) sandbox.threatFox.add(value, overrides);
			expect(await trigger.poll()).toMatchObject([{ entry_value: removed, unblock, still_listed }]);
			expect(sandbox.queries.filter((query) => query === 'get_fplist')).toHaveLength(2);
		},
	);

	test.each([
		[{}, true],
		[{ excludeCompromised: true }, false],
		[{ minConfidence: 90 }, false],
		[{ malware: 'TinMoth' }, false],
		[{ malware: 'PaperKite', excludeFalsePositives: true }, true],
	])('with the filters %j, a compromised IOC counts: %s', async (filters, still_listed) => {
		const trigger = await started({ ...parameters, filters });
		sandbox.hunting.remove('192.0.2.1:443');
		sandbox.threatFox.add('192.0.2.1:80', { is_compromised: true });
		expect(await trigger.poll()).toMatchObject([{ still_listed }]);
	});

	test('a misspelt family or an unreadable IOC unblocks nothing', async () => {
		const misspelt = await started({ ...parameters, filters: { malware: 'PaperKit' } });
		const trigger = await started(parameters);
		sandbox.hunting.remove('c2.example');
		await expect(misspelt.poll()).rejects.toThrow("'Malware Families'");
		sandbox.failNext('search_ioc', ok([iocRecord(1, 'a.c2.example'), { id: '2', ioc: null }]));
		await expect(trigger.poll()).rejects.toThrow('a record that cannot be read');
	});

	test('a removal that cannot be checked is not emitted unchecked, and comes later', async () => {
		const trigger = await started(parameters);
		for (const value of ['c2.example', 'myfiles.example']) sandbox.hunting.remove(value);
		sandbox.fault = ({ body }) => (body.search_term === 'c2.example' ? html() : undefined);
		expect(pluck(await trigger.poll(), 'unblock')).toEqual(['myfiles.example']);
		await expect(trigger.poll()).rejects.toThrow('cannot be read');
		sandbox.failNext();
		expect(pluck(await trigger.poll(), 'unblock')).toEqual(['c2.example']);
	});
});

describe('the sister services', () => {
	test.each([
		[{ event: 'newUrl' }, (at: number) => sandbox.urlhaus.add(`http://host-${at}.example/a`)],
		[{ event: 'newSample', searchTerm: 'exe' }, (at: number) => sandbox.bazaar.add(`${at}`)],
	])('%j flags a full answer with nothing known in it', async (parameters, add) => {
		const trigger = await started(parameters);
		for (let at = 0; at < 1001; at++) add(at);
		expect(pluck(await trigger.poll(), 'possible_gap')).toEqual(Array(1000).fill(true));
		add(1001);
		expect(pluck(await trigger.poll(), 'possible_gap')).toEqual([undefined]);
	});

	test('New URL with Only Online waits for a URL whose status is still unknown', async () => {
		const trigger = await started({ event: 'newUrl', filters: { onlyOnline: true } });
		const url = sandbox.urlhaus.add('http://new.example/a', { url_status: 'unknown' });
		expect(await trigger.poll()).toBeNull();
		url.url_status = 'online';
		expect(pluck(await trigger.poll(), 'id')).toEqual([url.id]);
	});

	test('New URL flags an outage of over 3 days, and takes filters and a blocklist', async () => {
		const trigger = await started({
			event: 'newUrl',
			output: 'blocklist',
			filters: { tags: 'EXE' },
		});
		advanceClock(3 * DAY + HOUR);
		sandbox.urlhaus.add('http://203.0.113.9/a');
		sandbox.urlhaus.add('http://other.example/a', { tags: ['elf'] });
		expect(await trigger.poll()).toMatchObject([
			{ urls: ['http://203.0.113.9/a'], ips: ['203.0.113.9'], domains: [], possible_gap: true },
		]);
	});
});
