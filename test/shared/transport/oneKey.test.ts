import {
	advanceClock,
	CONTINUE,
	EACH,
	engine,
	engineWith,
	itemsOf,
	jumpWallClock,
	pluck,
	sandbox,
	stopClock,
	until,
} from '../../support/engine/testBed';
import { THREATFOX_ALONE } from '../../support/lookUp';
import { AUTH_KEY, DAY, HOUR, iocRecord } from '../../support/sandbox/records';
import {
	html,
	json,
	ok,
	says,
	stall,
	tooManyRequests,
	type Reply,
} from '../../support/sandbox/replies';

const search = (searchTerm = 'c2.example', settings = {}) =>
	engine.run('threatFox.ioc.search', { searchTerm }, settings);
const many = (name: string, count: number, settings = {}) =>
	engine.run(
		'threatFox.ioc.search',
		{ searchTerm: EACH, options: { maxConcurrency: 20 } },
		{
			...CONTINUE,
			items: itemsOf(Array.from({ length: count }, (_, at) => `${name}-${at}`)),
			...settings,
		},
	);
const lookUp = (parameters = {}, settings = {}) =>
	engine.run(
		'abuseCh.indicator.lookUp',
		{ ...THREATFOX_ALONE, value: 'c2.example', ...parameters },
		settings,
	);
const count = (query: string) => sandbox.queries.filter((sent) => sent === query).length;

/** Holds the answers to a query, until each is let go with the reply given then. */
function hold(query: string) {
	const held: Array<(reply: Reply) => void> = [];
	sandbox.fault = (request) =>
		request.query === query ? (response) => held.push((reply) => reply(response)) : undefined;
	return held;
}

beforeEach(stopClock);

describe('open requests', () => {
	test('fifteen executions keep 20 open between them', async () => {
		sandbox.fault = () => (response) =>
			until(() => sandbox.peakOpen >= 20).then(() => says('no_result')(response));
		await Promise.all(Array.from({ length: 15 }, (_, run) => many(`run-${run}`, 10)));
		expect([sandbox.peakOpen, sandbox.requests.length]).toEqual([20, 150]);
	});

	test('a small run goes before the queue of a large one, and a cancelled one leaves its place', async () => {
		const held = hold('search_ioc');
		const large = [
			many('first', 20),
			until(() => held.length === 20).then(() => many('second', 40)),
		];
		await until(() => held.length === 20);
		// Another service has slots of its own, and by its answer the run before it is in the queue.
		const queued = () => engine.json('yaraify.rule.getRecent');
		await queued();
		await many('cancelled', 5, { cancelWhen: queued() });
		const small = search('small');
		await queued();
		for (const at of [0, 1]) {
			held[at](says('no_result'));
			await until(() => held.length === 21 + at);
		}
		const terms = () => pluck(sandbox.bodies, 'search_term')!.filter(Boolean);
		expect(terms().slice(20)).toEqual(['second-0', 'small']);
		sandbox.failNext();
		for (const answer of held.slice(2)) answer(says('no_result'));
		await Promise.all([...large, small]);
		expect(terms()).toHaveLength(61);
	});

	test('Timeout covers the wait for a slot', async () => {
		const held = hold('search_ioc');
		const stalled = many('stalled', 20);
		await until(() => held.length === 20);
		const parameters = { searchTerm: 'abc', requestOptions: { timeout: 20 } };
		await expect(engine.json('threatFox.ioc.search', parameters)).rejects.toThrow(
			'20 requests open',
		);
		for (const answer of held) answer(says('no_result'));
		expect([(await stalled).json, sandbox.requests.length]).toEqual([[], 20]);
	});
});

describe('a pause', () => {
	test('of a few seconds is waited out by the next run too', async () => {
		sandbox.failNext(tooManyRequests('45'));
		await expect(engine.trigger({}).poll()).rejects.toThrow('limiting');
		await expect(engine.trigger({}).poll()).rejects.toThrow('limiting');
		expect((await search()).json).toHaveLength(1);
		expect(sandbox.requests[1].at - sandbox.requests[0].at).toBeGreaterThanOrEqual(45_000);
		expect(sandbox.requests).toHaveLength(2);
	});

	test.each([
		['Retry-After: 600', tooManyRequests('600'), 600_000],
		['a Retry-After of a day', tooManyRequests('86400'), HOUR],
		['a ban', says('user_blacklisted'), 300_000],
	])(
		'after %s, runs, polls and dropdowns fail at once, whatever the wall clock does',
		async (_, reply, ms) => {
			sandbox.failNext(reply);
			await search();
			advanceClock(ms - 30_000);
			jumpWallClock(2 * DAY);
			expect((await search('c2.example', CONTINUE)).json).toMatchObject([
				{
					details: {
						retry_at: expect.any(String),
						description: expect.stringContaining('Come back in'),
					},
				},
			]);
			const comeBack = { description: expect.stringContaining('Come back in') };
			await expect(engine.trigger({}).poll()).rejects.toMatchObject(comeBack);
			await expect(engine.dropdown('threatFox', 'searchTags')).rejects.toMatchObject(comeBack);
			expect(sandbox.requests).toHaveLength(1);
			jumpWallClock(-4 * DAY);
			advanceClock(30_000);
			expect((await search()).json).toHaveLength(1);
		},
	);

	test('holds for the same key in another credential, and not for another key or service', async () => {
		sandbox.failNext(tooManyRequests('600'));
		await search();
		const tags = (credential: Record<string, string>) =>
			engineWith(credential).json('threatFox.tag.getAll');
		await expect(tags({ iocBaseUrl: `${sandbox.credential.iocBaseUrl}/api/v1/` })).rejects.toThrow(
			'limiting',
		);
		await expect(tags({ authKey: 'another-key' })).rejects.toThrow('refused the Auth-Key');
		expect(await engine.json('yaraify.rule.getRecent')).toHaveLength(2);
	});

	test('of the exports does not hold the API back', async () => {
		sandbox.failNext(tooManyRequests('7200'));
		for (let tries = 0; tries < 2; tries++)
			await expect(engine.json('urlhaus.url.getAll')).rejects.toThrow('Come back in');
		expect(await engine.json('urlhaus.url.getRecent')).toHaveLength(3);
		expect(sandbox.queries).toEqual(['online.json', 'urls/recent']);
	});

	test('after a ban holds for the API, even if an export learnt of it', async () => {
		sandbox.failNext(says('user_blacklisted'));
		for (const operation of ['getAll', 'getRecent'])
			await expect(engine.json(`urlhaus.url.${operation}`)).rejects.toThrow('banned');
		expect(sandbox.requests).toHaveLength(1);
	});

	test('until a date without a zone is read as UTC', async () => {
		sandbox.failNext(tooManyRequests('Sun Nov  6 08:49:37 2033'));
		const [{ details }] = (await search('c2.example', CONTINUE)).json;
		expect(details).toMatchObject({ retry_at: expect.stringMatching(/^2033-11-06T08:49:3/) });
	});
});

describe('a large answer', () => {
	const list = () => sandbox.hunting.answer({ query: 'get_fplist', format: 'json' });
	// A hit would stand without the false-positive list.
	const miss = (parameters = {}) => lookUp({ value: 'unknown.example', ...parameters });

	test('is kept for 5 minutes, even if the wall clock is set back or the machine sleeps', async () => {
		const inFeeds = { services: ['threatfox', 'urlhaus'], options: { searchIn: 'recentFeed' } };
		await Promise.all([lookUp(inFeeds), lookUp(inFeeds)]);
		await lookUp(inFeeds);
		expect(sandbox.queries.toSorted()).toEqual(['get_fplist', 'get_iocs', 'online.json']);
		jumpWallClock(-2 * HOUR);
		advanceClock(300_000);
		await lookUp(inFeeds);
		expect(sandbox.requests).toHaveLength(6);
		jumpWallClock(HOUR);
		await lookUp(inFeeds);
		expect(sandbox.requests).toHaveLength(9);
	});

	test('that fails, fails all who wait for it, and is tried again after a minute', async () => {
		const held = hold('get_fplist');
		const runs = [miss(), miss(), miss()];
		await until(() => held.length === 1);
		await search();
		held[0](html());
		expect((await Promise.all(runs)).map(({ error }) => error?.message)).toEqual(
			Array(3).fill('Hunting sent an answer that cannot be read'),
		);
		sandbox.failNext();
		advanceClock(60_000);
		expect([(await lookUp()).json.length, count('get_fplist')]).toEqual([1, 2]);
	});

	test('still arrives when the run that asked for it is cancelled, and another times out', async () => {
		const held = hold('get_fplist');
		let cancel!: () => void;
		const first = lookUp({}, { cancelWhen: new Promise<void>((resolve) => (cancel = resolve)) });
		await until(() => held.length === 1);
		const patient = lookUp();
		expect((await miss({ requestOptions: { timeout: 100 } })).error?.message).toContain(
			'within 0.1 s',
		);
		cancel();
		await first;
		held[0](list());
		expect([pluck((await patient).json, 'verdict'), count('get_fplist')]).toEqual([['listed'], 1]);
	});

	test('is given up when nobody waits any more', async () => {
		sandbox.alwaysAnswer(stall);
		await lookUp({}, { cancelWhen: until(() => sandbox.requests.length > 0) });
		await until(() => sandbox.open === 0);
		sandbox.failNext();
		expect((await lookUp()).json).toHaveLength(1);
	});

	test('from before a new removal is not kept', async () => {
		const trigger = engine.trigger({ event: 'newFalsePositive' });
		await trigger.poll();
		const [held, older] = [hold('get_fplist'), list()];
		const running = lookUp();
		await until(() => held.length === 1);
		sandbox.failNext();
		sandbox.hunting.remove('c2.example');
		await trigger.poll();
		held[0](older);
		await running;
		expect(pluck((await lookUp()).json, 'verdict')).toEqual(['false_positive']);
	});

	test.each([json([]), json({}), says('no_results')])(
		'an empty false-positive list (%#) is an error, and is not kept',
		async (reply) => {
			sandbox.failNext(reply);
			expect((await miss()).error?.message).toBe('The false-positive list came back empty');
			expect((await lookUp()).json).toHaveLength(1);
		},
	);
});

describe('messages', () => {
	test("a proxy's 403 page is not blamed on the key", async () => {
		sandbox.alwaysAnswer(html(403));
		expect((await search()).error).toMatchObject({
			message: 'ThreatFox refused the request',
			description: expect.stringContaining('something else answered'),
		});
	});

	test.each([
		[json({ query_status: 'api_key_not_found' }, 404), 'refused the Auth-Key'],
		[json({ query_status: 'user_not_found' }, 404), 'refused the request'],
		[says('error', 'The query was ended'), 'takes it too long'],
	])("MalwareBazaar's answer %# is no miss", async (reply, text) => {
		sandbox.alwaysAnswer(reply);
		const parameters = { hash: 'f'.repeat(64) };
		await expect(engine.json('malwareBazaar.sample.get', parameters)).rejects.toThrow(text);
	});

	test('a wrong shape is told in our words', async () => {
		sandbox.alwaysAnswer(ok(5));
		expect((await search()).error?.description).toMatch(
			/^Its shape is not the known one at data\. This is not/,
		);
	});

	test('a key that comes back in the data is taken out', async () => {
		sandbox.alwaysAnswer(ok([iocRecord(1, `https://a.example/${AUTH_KEY}`)]));
		expect(pluck((await search()).json, 'ioc')).toEqual(['https://a.example/[secret]']);
	});
});
