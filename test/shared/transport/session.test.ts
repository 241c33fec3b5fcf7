import { inspect } from 'node:util';

import * as answers from '../../../nodes/shared/api/answers';
import { Credential } from '../../../nodes/shared/api/credential';
import { asFailure } from '../../../nodes/shared/base/failure';
import {
	CONTINUE,
	EACH,
	engine,
	engineWith,
	itemsOf,
	pluck,
	sandbox,
	stopClock,
	until,
} from '../../support/engine/testBed';
import { AUTH_KEY } from '../../support/sandbox/records';
import {
	bytes,
	cutBody,
	html,
	json,
	ok,
	rateLimited,
	reset,
	says,
	stall,
	stalledBody,
	tooManyRequests,
} from '../../support/sandbox/replies';
import { Sandbox } from '../../support/sandbox/server';

const SEARCH = 'threatFox.ioc.search';
const one = (parameters = {}) => engine.run(SEARCH, { searchTerm: 'c2.example', ...parameters });
const terms = (count: number) => itemsOf(Array.from({ length: count }, (_, at) => `term-${at}`));
const many = (count: number, maxConcurrency?: number, options = {}) =>
	engine.run(
		SEARCH,
		{ searchTerm: EACH, options: maxConcurrency ? { maxConcurrency } : {} },
		{ ...CONTINUE, items: terms(count), ...options },
	);

beforeEach(stopClock);

test.each([
	['a refusal', says('illegal_search_term', 'No good'), 'refused the request'],
	['an unknown status', says('brand_new'), 'refused the request'],
	['a status named like a built-in', says('constructor'), 'refused the request'],
	['HTML', html(), 'cannot be read'],
	['an empty body', bytes(''), 'cannot be read'],
	['broken JSON', bytes('{"query_status":"ok","data":['), 'cannot be read'],
	['no envelope', json({}), 'cannot be read'],
	['text for a list', ok('soon'), 'cannot be read'],
	['other records', ok([{ name: 'x' }]), 'cannot be read'],
	['a 404', html(404), 'refused the request'],
])('%s is an error, never "nothing found", and is not retried', async (_, reply, message) => {
	sandbox.alwaysAnswer(reply);
	expect((await one()).error?.message).toContain(message);
	expect(sandbox.requests).toHaveLength(1);
});

test.each([
	[undefined, 5],
	[1, 1],
	[20, 20],
])('with maxConcurrency %s, %i requests are open at most', async (setting, peak) => {
	// Answers are held until that many are open, so the peak does not depend on timing.
	sandbox.fault = () => (response) =>
		until(() => sandbox.peakOpen >= peak).then(() => says('no_result')(response));
	expect((await many(45, setting)).json).toEqual([]);
	expect([sandbox.peakOpen, sandbox.requests.length]).toEqual([peak, 45]);
});

describe('retries', () => {
	test.each(
		Object.entries({
			429: tooManyRequests(),
			402: rateLimited,
			'ratelimited with 200': says('ratelimited'),
			500: html(500),
			'no_result with 503': json({ query_status: 'no_result' }, 503),
			reset,
			cutBody,
		}),
	)('a read survives three times %s, and not four', async (_, reply) => {
		sandbox.failNext(reply, reply, reply);
		expect(pluck((await one()).json, 'id')).toEqual(['103']);
		sandbox.alwaysAnswer(reply);
		expect((await one()).error).toBeDefined();
		expect(sandbox.requests).toHaveLength(8);
	});

	test('the gaps grow from half a second', async () => {
		sandbox.alwaysAnswer(html(500));
		await one();
		const times = sandbox.requests.map(({ at }) => at);
		for (const [at, least] of [500, 1000, 2000].entries())
			expect(times[at + 1] - times[at]).toBeGreaterThanOrEqual(least);
	});

	test('a backoff holds no slot', async () => {
		sandbox.failNext(html(500));
		await many(2, 1);
		expect(pluck(sandbox.bodies, 'search_term')).toEqual(['term-0', 'term-1', 'term-0']);
	});

	test.each([
		['seconds', () => '20'],
		['a date', () => new Date(Date.now() + 25_000).toUTCString()],
	])('Retry-After as %s pauses the whole run', async (_, header) => {
		sandbox.failNext(tooManyRequests(header()));
		expect((await many(3, 1)).json).toEqual([]);
		const [first, ...later] = sandbox.requests.map(({ at }) => at);
		expect(Math.min(...later) - first).toBeGreaterThanOrEqual(20_000);
	});

	test('Retry-After above 60 s fails at once and says when to come back', async () => {
		sandbox.alwaysAnswer(tooManyRequests('3600'));
		const { json } = await many(10, 1);
		expect(json).toEqual(
			Array(10).fill({
				error: 'ThreatFox is limiting your requests',
				details: expect.objectContaining({
					retry_at: expect.any(String),
					description: expect.stringContaining('3600 s'),
				}),
			}),
		);
		expect(sandbox.requests).toHaveLength(1);
	});

	test.each([stall, stalledBody])("the user's timeout ends stall %#", async (reply) => {
		sandbox.alwaysAnswer(reply);
		expect((await one({ requestOptions: { timeout: 100 } })).error?.message).toBe(
			'ThreatFox did not answer within 0.1 s',
		);
		await until(() => sandbox.open === 0);
	});
});

describe('stopping', () => {
	test.each([
		['a wrong key', json({ query_status: 'unknown_auth_key' }, 403)],
		['a missing key', json({ error: 'Unauthorized' }, 401)],
		['no_api_key', says('no_api_key')],
		['a ban', says('user_blacklisted')],
	])('%s is sent once, and fails every item', async (_, reply) => {
		sandbox.alwaysAnswer(reply);
		expect(pluck((await many(20, 1)).json, 'error')).toEqual(
			Array(20).fill('ThreatFox refused the Auth-Key'),
		);
		expect(sandbox.requests).toHaveLength(1);
	});

	test('a lasting throttle stops the run before the queue has hit it', async () => {
		sandbox.alwaysAnswer(tooManyRequests());
		expect(pluck((await many(500, 2)).json, 'error')).toEqual(
			Array(500).fill('ThreatFox is limiting your requests'),
		);
		expect(sandbox.requests.length).toBeLessThanOrEqual(16);
	});

	test('a service that hangs is given up after five requests', async () => {
		sandbox.alwaysAnswer(stall);
		const parameters = { searchTerm: EACH, requestOptions: { timeout: 30 } };
		const { json } = await engine.run(SEARCH, parameters, { ...CONTINUE, items: terms(200) });
		expect(pluck(json, 'error')).toEqual(
			Array(200).fill(expect.stringContaining('did not answer')),
		);
		expect(sandbox.requests.length).toBeLessThan(100);
	});

	test('cancelling closes open requests and sends no more', async () => {
		sandbox.alwaysAnswer(stall);
		await many(50, 3, { cancelWhen: until(() => sandbox.requests.length === 3) });
		await until(() => sandbox.open === 0);
		sandbox.fault = () => undefined;
		// By the end of another run, a retry or the next item would have come.
		await one();
		expect(sandbox.requests).toHaveLength(4);
	});
});

test.each([new TypeError(`No ${AUTH_KEY}`), Object.assign(new Error('No'), { level: 'warning' })])(
	'a write whose answer makes our code throw (%#) is not sent again',
	async (error) => {
		const broken = jest.spyOn(answers, 'confirmation').mockImplementation(() => {
			throw error;
		});
		const settings = { retryOnFail: true, waitBetweenTries: 1, ...CONTINUE };
		const run = await engine.run(
			'abuseChHunting.collection.create',
			{ collectionName: 'One' },
			settings,
		);
		broken.mockRestore();
		expect(run.json).toMatchObject([{ details: { outcome: 'unknown' } }]);
		expect([sandbox.requests.length, JSON.stringify(run).includes(AUTH_KEY)]).toEqual([1, false]);
	},
);

test('a bug of ours keeps its cause, but no secret', () => {
	const bug = Object.assign(new TypeError(`No ${AUTH_KEY}`), { request: AUTH_KEY });
	const failure = new Credential({ authKey: AUTH_KEY }).redactFailure(asFailure(bug));
	expect(inspect(failure.cause)).toMatch(/TypeError: No \[secret\][^]*session\.test/);
	expect(inspect(failure)).not.toContain(AUTH_KEY);
});

describe('secrets and addresses', () => {
	let other: Sandbox;
	beforeEach(async () => void (other = await Sandbox.start()));
	afterEach(() => other.stop());

	test.each([301, 307])('a %i is an error, and its target gets nothing', async (status) => {
		sandbox.alwaysAnswer(bytes('', status, { Location: `${other.url}/threatfox/api/v1/` }));
		expect((await one()).error?.description).toContain('redirect');
		expect((await engine.run('yaraify.rule.downloadAll')).error?.description).toContain('redirect');
		expect(other.requests).toEqual([]);
	});

	test('a wrong key is a credential error that does not hold it', async () => {
		const { error, resultData } = await engineWith({ authKey: 'wrong-key-77' }).run(SEARCH, {
			searchTerm: 'abc',
		});
		expect(error).toMatchObject({ message: 'ThreatFox refused the Auth-Key', httpCode: '403' });
		expect(JSON.stringify(resultData)).not.toContain('wrong-key-77');
		expect(sandbox.requests).toHaveLength(1);
	});

	test('a key that the service quotes is taken out', async () => {
		sandbox.alwaysAnswer(says('bad', `${'x'.repeat(190)}${AUTH_KEY}`));
		expect((await one()).error?.description).toContain('x[secret]');
	});

	test("the user's proxy is used", async () => {
		other.alwaysAnswer(says('no_result'));
		expect((await one({ requestOptions: { proxy: other.url } })).json).toEqual([]);
		expect([pluck(other.requests, 'path'), sandbox.requests]).toEqual([
			[`${sandbox.credential.iocBaseUrl}/api/v1/`],
			[],
		]);
	});

	test.each(['/', '/api/v1', '/api/v1/ '])(
		'a base address ending in "%s", and a key pasted with spaces',
		async (ending) => {
			const typed = engineWith({
				iocBaseUrl: ` ${sandbox.credential.iocBaseUrl}${ending}`,
				authKey: ` ${AUTH_KEY}\n`,
			});
			expect(await typed.json(SEARCH, { searchTerm: 'c2.example' })).toHaveLength(1);
		},
	);

	test.each(['', '127.0.0.1'])('the base address "%s" is refused by name', async (iocBaseUrl) => {
		await expect(engineWith({ iocBaseUrl }).json(SEARCH, { searchTerm: 'abc' })).rejects.toThrow(
			"'ThreatFox Base URL' is not a web address",
		);
	});
});
