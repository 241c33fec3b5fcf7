import { once } from 'node:events';
import { createServer } from 'node:https';
import type { AddressInfo } from 'node:net';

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
import { nodeTypes } from '../../support/engine/nodeTypes';
import { ACTION_NODES } from '../../support/forms';
import { selfSigned } from '../../support/fixtures/certificate';
import { THREATFOX_ALONE } from '../../support/lookUp';
import { ruleSource, uuidOf } from '../../support/sandbox/records';
import { html, says, stall } from '../../support/sandbox/replies';
import { Sandbox } from '../../support/sandbox/server';

const LOOK_UP = 'abuseCh.indicator.lookUp';
const options = { checkFalsePositives: false, maxConcurrency: 1 };
const hosts = (count: number) =>
	itemsOf(Array.from({ length: count }, (_, at) => `host-${at}.example`));
const lookUp = (parameters = {}, settings = {}) =>
	engine.run(
		LOOK_UP,
		{ ...THREATFOX_ALONE, value: EACH, options, ...parameters },
		{ items: hosts(1), ...settings },
	);
const refuse = (term: string) =>
	(sandbox.fault = ({ body }) =>
		body.search_term === term ? says('illegal_search_term') : undefined);
const batching = (batchSize: number, batchInterval: number) => ({
	requestOptions: { batching: { batch: { batchSize, batchInterval } } },
});
const mixed = itemsOf([
	'c2.example, a.example',
	'refused.example',
	'no indicator',
	[],
	'192.0.2.1',
]);

beforeEach(stopClock);

test.each([
	[
		LOOK_UP,
		{ ...THREATFOX_ALONE, value: "={{ $fromAI('value') }}" },
		{ ...THREATFOX_ALONE, value: EACH },
	],
	['threatFox.ioc.search', { searchTerm: "={{ $fromAI('value') }}" }, { searchTerm: EACH }],
])(
	'%s gives an AI agent the same results and errors as a workflow',
	async (operation, asTool, asNode) => {
		refuse('refused.example');
		const settings = { ...CONTINUE, items: itemsOf(['c2.example', 'refused.example', ' ']) };
		const answers = await engine.json(operation, asTool, { ...settings, asTool: true });
		const items = await engine.json(operation, asNode, settings);
		expect(pluck(answers, 'answer')).toMatchObject(items.map((item) => [item]));
		expect(pluck(items, 'error')).toEqual([
			undefined,
			'ThreatFox refused the request',
			expect.stringMatching(/^'(Value|Search Term)' must not be empty/),
		]);
	},
);

test('every operation gets all its items in one call', () => {
	for (const { type, resources } of ACTION_NODES) {
		const { customOperations } = nodeTypes.getByNameAndVersion(type);
		for (const { value, operations } of resources)
			expect(Object.keys(customOperations![value])).toEqual(pluck(operations, 'value'));
	}
});

test('items own their data, but for what came with the input', async () => {
	const deep = JSON.parse(`${'['.repeat(20_000)}${']'.repeat(20_000)}`);
	const items = [1, 2].map(() => ({ json: { value: 'c2.example', deep } }));
	const rows = await engine.json(
		LOOK_UP,
		{ ...THREATFOX_ALONE, value: EACH, options: { outputField: 'a' } },
		{ items },
	);
	expect(rows[0].deep === deep).toBe(true);
	const [first, second] = await engine.json(
		'threatFox.ioc.get',
		{ iocId: '101', output: 'raw' },
		{ items },
	);
	Object.assign((first.credits as object[])[0], { credits_amount: 'changed' });
	expect(second.credits).toEqual([{ credits_from: null, credits_amount: '5' }]);
});

test('an expression is evaluated once an item', async () => {
	let reads = 0;
	const counted = () => ({
		json: {
			get value() {
				return `host-${++reads}.example`;
			},
		},
	});
	const { json } = await lookUp(
		{ value: '={{ $json.value.trim() }}' },
		{ items: [counted(), counted()] },
	);
	const [first, second] = json.map(({ indicator }) => Number(/\d+/.exec(String(indicator))![0]));
	expect(second - first).toBe(1);
});

test('items with the same parameters each deploy the rule in their own file', async () => {
	const rules = ['first', 'second'].map((name, at) => ruleSource(name, uuidOf(11 + at)));
	const items = rules.map((rule) => ({
		json: {},
		binary: { data: { data: btoa(rule), mimeType: 'text/plain' } },
	}));
	const json = await engine.json('yaraify.rule.deploy', { source: 'binary' }, { items });
	expect(pluck(json, 'rule_name')).toEqual(['first', 'second']);
	expect(sandbox.requests.map(({ parts }) => String(parts[0].content)).sort()).toEqual(rules);
});

describe('a failure', () => {
	beforeEach(() => void refuse('refused.example'));
	const links = (items: unknown) => pluck(pluck(items, 'pairedItem'), 'item');

	test('keeps its place with Continue', async () => {
		const { items, json } = await lookUp({}, { ...CONTINUE, items: mixed });
		expect(links(items)).toEqual([0, 0, 1, 2, 4]);
		expect(pluck(json, 'verdict')).toEqual([
			'listed',
			'not_listed',
			undefined,
			undefined,
			'listed',
		]);
	});

	test('goes to the error output with its input', async () => {
		const { items, errorItems } = await lookUp(
			{},
			{ items: mixed, onError: 'continueErrorOutput' },
		);
		expect([links(items), links(errorItems)]).toEqual([
			[0, 0, 4],
			[1, 2],
		]);
		expect(errorItems[0].json).toMatchObject({
			value: 'refused.example',
			error: 'ThreatFox refused the request',
		});
	});

	test('stops the node, sends nothing more, and blames its own item', async () => {
		refuse('host-2.example');
		expect((await lookUp({}, { items: hosts(30) })).error).toMatchObject({
			name: 'NodeApiError',
			context: { itemIndex: 2 },
		});
		// The next request has taken the slot by the time it is known that no service has a hit.
		expect(sandbox.requests).toHaveLength(4);
	});

	test('is asked again under Retry On Fail', async () => {
		sandbox.failNext(html());
		expect((await lookUp({}, { retryOnFail: true, waitBetweenTries: 1 })).json).toHaveLength(1);
		expect(sandbox.requests).toHaveLength(2);
	});

	test("under Batching is the item's error, and no unhandled rejection", async () => {
		const parameters = { value: '={{ $json.value }}', ...batching(1, 40) };
		const { error } = await lookUp(parameters, {
			items: itemsOf(['refused.example', 'a.example', 'b.example', 'c.example']),
		});
		expect(error).toMatchObject({
			message: 'ThreatFox refused the request',
			context: { itemIndex: 0 },
		});
	});
});

test('an expression that throws stops all items, or with Continue costs its own', async () => {
	const value = "={{ $json.value === 'host-2.example' ? $('Missing').item.json.a : $json.value }}";
	expect((await lookUp({ value }, { items: hosts(4) })).error?.message).toContain('node');
	const { items } = await lookUp({ value }, { ...CONTINUE, items: hosts(4) });
	expect(items).toMatchObject(
		[0, 1, 2, 3].map((item) => ({
			json:
				item === 2
					? { error: expect.stringContaining('node'), details: {} }
					: { verdict: 'not_listed' },
			pairedItem: { item },
		})),
	);
	expect(sandbox.requests).toHaveLength(3);
});

test('cancelling closes open requests and sends no more', async () => {
	sandbox.alwaysAnswer(stall);
	await lookUp(
		{},
		{ ...CONTINUE, items: hosts(50), cancelWhen: until(() => sandbox.requests.length === 1) },
	);
	await until(() => sandbox.open === 0);
	sandbox.failNext();
	await lookUp();
	expect(sandbox.requests).toHaveLength(2);
});

describe('Request Options', () => {
	test('Timeout', async () => {
		sandbox.alwaysAnswer(stall);
		expect((await lookUp({ requestOptions: { timeout: 100 } })).error?.message).toContain(
			'within 0.1 s',
		);
	});

	test.each([
		['p%40ss%25', 'p@ss%'],
		['100%sure', '100%sure'],
	])('Proxy with the password %s, also for a shared download', async (typed, password) => {
		const proxy = await Sandbox.start();
		proxy.fault = ({ body }) =>
			body.query === 'get_fplist' ? sandbox.hunting.answer(body) : says('no_result');
		const { json } = await lookUp({
			options: {},
			requestOptions: { proxy: proxy.url.replace('//', `//me:${typed}@`) },
		});
		await proxy.stop();
		expect([json.length, sandbox.requests]).toEqual([1, []]);
		expect(proxy.requests.map(({ headers }) => headers['proxy-authorization'])).toEqual(
			Array(2).fill(`Basic ${btoa(`me:${password}`)}`),
		);
	});

	test('a proxy that is no address is an error', async () => {
		expect((await lookUp({ requestOptions: { proxy: 'nonsense' } })).error?.message).toMatch(
			/proxy'? is not valid/i,
		);
		expect(sandbox.requests).toEqual([]);
	});

	test('which with Continue lets no item pass unchecked', async () => {
		const { items, errorItems } = await lookUp(
			{ requestOptions: { proxy: 'nonsense' } },
			{ items: hosts(2), onError: 'continueErrorOutput' },
		);
		expect([items.length, errorItems.length]).toEqual([0, 2]);
	});

	test('Ignore SSL Issues', async () => {
		const server = createServer(selfSigned(), (_, response) => says('no_result')(response)).listen(
			0,
			'127.0.0.1',
		);
		await once(server, 'listening');
		const secure = engineWith({
			iocBaseUrl: `https://127.0.0.1:${(server.address() as AddressInfo).port}`,
		});
		const run = (allowUnauthorizedCerts: boolean) =>
			secure.run(LOOK_UP, {
				...THREATFOX_ALONE,
				value: 'a.example',
				options,
				requestOptions: { allowUnauthorizedCerts },
			});
		const [strict, lenient] = [await run(false), await run(true)];
		server.close().closeAllConnections();
		expect([strict.error?.description, pluck(lenient.json, 'verdict')]).toEqual([
			expect.stringContaining('SELF_SIGNED'),
			['not_listed'],
		]);
	});

	test('Batching', async () => {
		const started = Date.now();
		expect((await lookUp(batching(2, 200), { items: hosts(5) })).json).toHaveLength(5);
		expect(sandbox.requests[2].at - started).toBeGreaterThanOrEqual(199);
		expect(sandbox.requests[4].at - started).toBeGreaterThanOrEqual(398);
	});
});
