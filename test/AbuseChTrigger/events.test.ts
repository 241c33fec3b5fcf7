import {
	advanceClock,
	engine,
	engineWith,
	pluck,
	sandbox,
	warnings,
} from '../support/engine/testBed';
import { DAY, HOUR, ruleSource, SIMILARITY, stamp, uuidOf } from '../support/sandbox/records';
import { html, ok, says, tooManyRequests } from '../support/sandbox/replies';
import { started } from './started';

const identifier = 'my-private-identifier';
const addTask = (name: string) =>
	sandbox.yaraify.scan(`paper-kite-marker ${name}`, name, { identifier });

// `add` makes one record and gives the value that `key` must have on its item.
const EVENTS = [
	{ event: 'newIoc', key: 'id', add: (n: number) => sandbox.threatFox.add(`${n}.example`).id },
	{ event: 'taskProcessed', identifier, key: 'task_id', add: (n: number) => addTask(`${n}`).id },
	{
		event: 'newFalsePositive',
		key: 'host',
		add: (n: number) => (sandbox.hunting.remove(`192.0.2.${n}:80`), `192.0.2.${n}`),
	},
	{
		event: 'newFileMatch',
		searchTerm: 'win_paperkite',
		key: 'sha256_hash',
		add: (n: number) => addTask(`${n}`).file.record.sha256_hash,
	},
	{
		event: 'newUrl',
		key: 'id',
		add: (n: number) => sandbox.urlhaus.add(`http://${n}.example/a`).id,
	},
	{
		event: 'newSample',
		searchTerm: 'exe',
		key: 'sha256_hash',
		add: (n: number) => sandbox.bazaar.add(`${n}`).sha256_hash,
	},
	{
		event: 'newRule',
		key: 'rule_name',
		add: (n: number) => (
			sandbox.yaraify.hub.deploy(ruleSource(`r${n}`, uuidOf(100 + n)), false),
			`r${n}`
		),
	},
];

describe.each(EVENTS)('$event', ({ key, add, ...parameters }) => {
	test('takes a baseline, then emits what is new once, oldest first, across a restart', async () => {
		add(1);
		const trigger = await started(parameters);
		const added = [add(2), add(3)];
		expect(pluck(await trigger.poll(), key)).toEqual(added);
		expect(await trigger.poll()).toBeNull();
		const later = add(4);
		expect(pluck(await engine.trigger(parameters, trigger.saved()).poll(), key)).toEqual([later]);
	});

	test('a failed poll throws and changes nothing', async () => {
		const trigger = await started(parameters);
		const [before, added] = [trigger.saved(), add(1)];
		sandbox.failNext(html());
		await expect(trigger.poll()).rejects.toMatchObject({ name: 'NodeApiError' });
		expect(trigger.saved()).toBe(before);
		expect(pluck(await trigger.poll(), key)).toEqual([added]);
	});

	test('a manual test gives the latest few and leaves the state alone', async () => {
		const trigger = await started(parameters);
		const [before, added] = [trigger.saved(), [1, 2, 3, 4, 5, 6, 7].map(add)];
		expect(pluck(await trigger.poll('manual'), key)).toEqual(added.slice(2));
		expect(trigger.saved()).toBe(before);
		expect(pluck(await trigger.poll(), key)).toEqual(added);
	});

	test('overlapping polls repeat nothing', async () => {
		const trigger = await started(parameters);
		const added = [add(1), add(2)];
		const polls = await Promise.all([trigger.poll(), trigger.poll(), trigger.poll()]);
		expect(polls.flatMap((items) => pluck(items, key) ?? [])).toEqual(added);
	});

	test('n8n notices the change of state', async () => {
		const trigger = engine.trigger(parameters, (await started(parameters)).saved());
		add(1);
		expect(trigger.workflow.staticData.__dataChanged).toBe(false);
		await trigger.poll();
		expect(trigger.workflow.staticData.__dataChanged).toBe(true);
	});
});

describe('newIoc', () => {
	const days = () => pluck(sandbox.bodies, 'days');
	const add = (id: number, age = 0) =>
		sandbox.threatFox.add(`${id}.example`, { id, first_seen: stamp(Date.now() - age) });

	test('late, same-second and future-dated IOCs each come once', async () => {
		const trigger = await started({});
		for (const [id, age] of [
			[202, HOUR],
			[99, 3 * HOUR],
			[203, -DAY],
		])
			add(id, age);
		expect(pluck(await trigger.poll(), 'id')).toEqual(['99', '202', '203']);
		add(204);
		expect(pluck(await trigger.poll(), 'id')).toEqual(['204']);
		expect(days()).toEqual([7, 1, 1]);
	});

	test('two days of 503, and an empty answer between full ones, lose and repeat nothing', async () => {
		const trigger = await started({});
		sandbox.alwaysAnswer(html(503));
		for (const id of [201, 202]) {
			add(id);
			advanceClock(DAY);
			await expect(trigger.poll()).rejects.toThrow('server error');
		}
		add(203);
		sandbox.failNext();
		expect(pluck(await trigger.poll(), 'id')).toEqual(['201', '202', '203']);
		sandbox.failNext(says('no_result'));
		expect([await trigger.poll(), await trigger.poll()]).toEqual([null, null]);
	});

	test('an empty answer after an outage leaves the window wide', async () => {
		const trigger = await started({});
		add(201);
		advanceClock(3 * DAY);
		sandbox.failNext(says('no_result'));
		expect(await trigger.poll()).toBeNull();
		expect(await trigger.poll()).toEqual([expect.not.objectContaining({ possible_gap: true })]);
		expect(days()).toEqual([7, 4, 4]);
	});

	test('an empty answer completes no baseline', async () => {
		sandbox.failNext(ok([]));
		const trigger = await started({});
		expect(await trigger.poll()).toBeNull();
		expect(days()).toEqual([7, 7]);
	});

	test('an outage over 7 days is flagged, once', async () => {
		const trigger = await started({});
		advanceClock(7 * DAY + HOUR);
		add(201);
		expect(await trigger.poll()).toMatchObject([{ id: '201', possible_gap: true }]);
		add(202);
		expect(pluck(await trigger.poll(), 'possible_gap')).toEqual([undefined]);
		expect(warnings()).toEqual([expect.stringContaining('may have missed')]);
	});

	test.each([
		['stix', ['type', 'id', 'objects']],
		['misp', ['Event']],
	])('after a gap, %s has no key of ours', async (output, keys) => {
		const trigger = await started({ output });
		advanceClock(8 * DAY);
		add(201);
		expect((await trigger.poll())?.map(Object.keys)).toEqual([keys]);
		expect(warnings()).toEqual([expect.stringContaining('may have missed')]);
	});

	test('the backfill is emitted by the first poll only, and older IOCs never', async () => {
		sandbox.threatFox.iocs = [];
		add(1, 3 * DAY);
		add(2, DAY);
		const trigger = engine.trigger({ options: { backfillDays: 2 } });
		expect(pluck(await trigger.poll(), 'id')).toEqual(['2']);
		advanceClock(2 * DAY);
		expect(await trigger.poll()).toBeNull();
	});

	test('widening a filter releases nothing old', async () => {
		const trigger = await started({ filters: { iocTypes: ['url'] } });
		add(201);
		sandbox.threatFox.add('https://a.example/');
		expect(pluck(await trigger.poll(), 'ioc_type')).toEqual(['url']);
		expect(await engine.trigger({}, trigger.saved()).poll()).toBeNull();
	});

	test('a manual test finds what a narrow filter passes', async () => {
		for (let id = 201; id < 220; id++) add(id);
		expect(
			pluck(await engine.trigger({ filters: { iocTypes: ['url'] } }).poll('manual'), 'id'),
		).toEqual(['104']);
	});

	test('without the false-positive list, the poll fails and loses nothing', async () => {
		const trigger = await started({ filters: { excludeFalsePositives: true } });
		add(201, HOUR);
		add(202, HOUR);
		sandbox.hunting.remove('202.example');
		sandbox.failNext('get_fplist', html());
		await expect(trigger.poll()).rejects.toThrow('Hunting');
		advanceClock(60_000);
		expect(pluck(await trigger.poll(), 'id')).toEqual(['201']);
	});

	test.each(['blocklist', 'stix', 'misp'])(
		'%s holds additions only, and is not emitted empty',
		async (output) => {
			const trigger = await started({ output, filters: { iocTypes: ['domain'] } });
			sandbox.threatFox.add('192.0.2.99:1');
			expect(await trigger.poll()).toBeNull();
			add(201);
			const items = await trigger.poll();
			expect(items).toHaveLength(1);
			expect(JSON.stringify(items)).toContain('201.example');
			expect(JSON.stringify(items)).not.toContain('c2.example');
		},
	);

	test('a bad parameter and a wrong key are errors', async () => {
		await expect(engine.trigger({ options: { backfillDays: 8 } }).poll()).rejects.toThrow(
			"'Backfill Days'",
		);
		await expect(engineWith({ authKey: 'wrong' }).trigger({}).poll()).rejects.toThrow(
			'refused the Auth-Key',
		);
		expect(sandbox.requests).toHaveLength(1);
	});

	test('a Retry-After beyond the deadline fails the poll at once', async () => {
		sandbox.failNext(tooManyRequests('45'));
		await expect(engine.trigger({}).poll()).rejects.toThrow('limiting your requests');
		expect(sandbox.requests).toHaveLength(1);
	});
});

describe('taskProcessed', () => {
	const parameters = { event: 'taskProcessed', identifier };

	test('a task queued at activation comes when it finishes, with its results', async () => {
		sandbox.yaraify.scanMs = HOUR;
		const { file } = addTask('a');
		const trigger = await started(parameters);
		expect(await trigger.poll()).toBeNull();
		advanceClock(HOUR);
		expect(await trigger.poll()).toMatchObject([
			{ file_name: 'a', sha256_hash: file.record.sha256_hash, yara_matches: ['win_paperkite'] },
		]);
		expect(trigger.saved()).not.toContain(identifier);
	});

	test('without results, it asks for none', async () => {
		const trigger = await started({ ...parameters, options: { includeResults: false } });
		addTask('a');
		expect(await trigger.poll()).toMatchObject([{ file_name: 'a', task_status: 'processed' }]);
		expect(sandbox.queries).toEqual(['list_tasks', 'list_tasks']);
	});

	test.each([html(500), ok('queued'), says('error', 'unknown_task_id')])(
		'a task with bad answer %# comes later, and holds no other back',
		async (reply) => {
			const trigger = await started(parameters);
			const [, b] = [addTask('a'), addTask('b')];
			sandbox.fault = ({ body }) => (body.task_id === b.id ? reply : undefined);
			expect(pluck(await trigger.poll(), 'file_name')).toEqual(['a']);
			sandbox.failNext();
			expect(pluck(await trigger.poll(), 'file_name')).toEqual(['b']);
			expect(await trigger.poll()).toBeNull();
		},
	);

	test('when no results at all can be had, the poll fails', async () => {
		const trigger = await started(parameters);
		addTask('a');
		sandbox.alwaysAnswer(html(), 'get_results');
		await expect(trigger.poll()).rejects.toThrow('cannot be read');
		sandbox.alwaysAnswer(says('error', 'unknown_task_id'), 'get_results');
		await expect(trigger.poll()).rejects.toThrow('no results for it');
	});

	test('a poll stops at its time budget and leaves the rest for the next', async () => {
		const trigger = await started(parameters);
		const names = Array.from({ length: 40 }, (_, at) => addTask(`${at}`).name);
		sandbox.fault = ({ query }) => void (query === 'get_results' && advanceClock(2000));
		const first = pluck(await trigger.poll(), 'file_name')!;
		expect(first.length).toBeLessThan(25);
		sandbox.failNext();
		expect([...first, ...pluck(await trigger.poll(), 'file_name')!].sort()).toEqual(names.sort());
	});

	test('a full list with nothing known in it is flagged', async () => {
		const trigger = await started({ ...parameters, options: { includeResults: false } });
		for (let at = 0; at < 251; at++) addTask(`${at}`);
		expect(pluck(await trigger.poll(), 'possible_gap')).toEqual(Array(250).fill(true));
		addTask('one more');
		expect(pluck(await trigger.poll(), 'possible_gap')).toEqual([undefined]);
	});
});

test('a Look Up after a new false positive knows of it', async () => {
	const verdict = async () =>
		(await engine.json('abuseCh.indicator.lookUp', { value: 'c2.example' }))[0].verdict;
	const trigger = await started({ event: 'newFalsePositive' });
	expect(await verdict()).toBe('listed');
	sandbox.hunting.remove('c2.example');
	await trigger.poll();
	expect(await verdict()).toBe('false_positive');
});

describe('newFileMatch', () => {
	const parameters = {
		event: 'newFileMatch',
		searchBy: 'imphash',
		searchTerm: SIMILARITY.imphash.toUpperCase(),
	};

	test('asks for 1,000, and flags a full answer with nothing known in it', async () => {
		const trigger = await started(parameters);
		expect(sandbox.bodies).toEqual([
			{ query: 'get_imphash', search_term: SIMILARITY.imphash, result_max: 1000 },
		]);
		for (let at = 0; at < 1000; at++) addTask(`${at}`);
		expect(pluck(await trigger.poll(), 'possible_gap')).toEqual(Array(1000).fill(true));
	});

	test('a rule without matches yet has a baseline, so its first match comes', async () => {
		const trigger = await started({ event: 'newFileMatch', searchTerm: 'mine' });
		sandbox.yaraify.hub.deploy(ruleSource('mine', uuidOf(9)));
		addTask('a');
		expect(await trigger.poll()).toHaveLength(1);
	});

	test('the term is checked for the kind of search', async () => {
		await expect(engine.trigger({ ...parameters, searchTerm: 'win_a' }).poll()).rejects.toThrow(
			"'Search Term' must be 32",
		);
	});
});

describe('the saved state', () => {
	test.each([
		[{ event: 'newIoc' }, { event: 'newRule' }],
		[
			{ event: 'taskProcessed', identifier: 'other' },
			{ event: 'taskProcessed', identifier },
		],
		[
			{ event: 'newFileMatch', searchTerm: 'other' },
			{ event: 'newFileMatch', searchTerm: 'win_paperkite' },
		],
	])('going from %j to %j starts a new baseline', async (before, after) => {
		addTask('a');
		expect(await engine.trigger(after, (await started(before)).saved()).poll()).toBeNull();
	});

	// Users have these stored. Never edit them: add a migration instead.
	test.each([
		[{ event: 'newIoc' }, 'c0107337f426eb87', 'dXF', 'id', ['106']],
		[{ event: 'newRule' }, '6bef1cb2313d5403', '80or_95g', 'yarahub_uuid', [uuidOf(2)]],
	])('version 1 of %j opens', async (parameters, scope, ids, key, fresh) => {
		const seen = {
			version: 1,
			scope,
			lastGoodPoll: Date.now(),
			buckets: [{ day: Math.floor(Date.now() / DAY), ids }],
		};
		expect(
			pluck(
				await engine.trigger(parameters, JSON.stringify({ 'node:Trigger': { seen } })).poll(),
				key,
			),
		).toEqual(fresh);
	});

	test('a later version is refused, not overwritten', async () => {
		const trigger = engine.trigger({}, '{"node:Trigger":{"seen":{"version":2}}}');
		await expect(trigger.poll()).rejects.toThrow('saved state cannot be read');
		expect(trigger.saved()).toContain('"version":2');
	});
});
