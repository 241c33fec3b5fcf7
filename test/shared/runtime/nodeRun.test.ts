import {
	CONTINUE,
	EACH,
	engine,
	itemsOf,
	pluck,
	sandbox,
	stopClock,
} from '../../support/engine/testBed';
import { SAMPLE_SHA256 } from '../../support/sandbox/records';
import { html, says } from '../../support/sandbox/replies';

const SEARCH = 'threatFox.ioc.search';
const terms = (count: number) => itemsOf(Array.from({ length: count }, (_, at) => `term-${at}`));
const refuse = (term: string) =>
	(sandbox.fault = ({ body }) =>
		body.search_term === term ? says('illegal_search_term') : undefined);

beforeEach(stopClock);

test('each item links to its own input, a failure goes to the error output, a repeat costs nothing', async () => {
	refuse('refused');
	const items = itemsOf(['192.0.2.1', 'refused', 'nothing', '192.0.2.1']);
	const result = await engine.run(
		SEARCH,
		{ searchTerm: EACH },
		{ items, onError: 'continueErrorOutput' },
	);
	expect(pluck(result.items, 'pairedItem')).toEqual([
		{ item: 0 },
		{ item: 0 },
		{ item: 3 },
		{ item: 3 },
	]);
	expect(result.errorItems).toEqual([
		{
			json: {
				value: 'refused',
				error: 'ThreatFox refused the request',
				details: {
					description: 'It answered: HTTP 200, illegal_search_term. Check the search term.',
					code: 'illegal_search_term',
					http_status: 200,
				},
			},
			pairedItem: { item: 1 },
		},
	]);
	expect(sandbox.requests).toHaveLength(3);
});

test('bad input names its parameter and costs no other item its result', async () => {
	const { json } = await engine.run(
		'threatFox.ioc.get',
		{ iocId: EACH },
		{ ...CONTINUE, items: itemsOf(['x', 101, undefined]) },
	);
	expect(json).toMatchObject([
		{ details: { parameter: 'iocId' } },
		{ id: '101' },
		{ details: { parameter: 'iocId' } },
	]);
	expect(sandbox.requests).toHaveLength(1);
});

test('in stop-on-error mode a failure sends nothing more, and blames its own item', async () => {
	refuse('term-2');
	const { error } = await engine.run(
		SEARCH,
		{ searchTerm: EACH, options: { maxConcurrency: 1 } },
		{ items: terms(30) },
	);
	expect(error).toMatchObject({ name: 'NodeApiError', context: { itemIndex: 2 } });
	expect(sandbox.requests).toHaveLength(3);
});

test('in stop-on-error mode bad input stops the items before it too', async () => {
	const { error } = await engine.run(
		'threatFox.ioc.get',
		{ iocId: EACH },
		{ items: itemsOf([101, 102, 'x', 103]) },
	);
	expect(error).toMatchObject({
		message: "'IOC ID' must be a whole number above 0",
		context: { itemIndex: 2 },
	});
	expect(sandbox.requests).toEqual([]);
});

describe('an expression that throws', () => {
	const searchTerm = "={{ $json.value === 'term-2' ? $('Missing').item.json.a : $json.value }}";

	test('stops the items before it too', async () => {
		expect((await engine.run(SEARCH, { searchTerm }, { items: terms(4) })).error).toBeDefined();
		// By the end of another run, they would have come.
		await engine.json('threatFox.ioc.getRecent');
		expect(sandbox.queries).toEqual(['get_iocs']);
	});

	test('costs only its own item with continue-on-fail, and nothing under Execute Once', async () => {
		expect(
			(await engine.run(SEARCH, { searchTerm }, { ...CONTINUE, items: terms(4) })).items,
		).toEqual([
			{
				json: { error: expect.stringContaining('node'), details: expect.any(Object) },
				pairedItem: { item: 2 },
			},
		]);
		expect(sandbox.requests).toHaveLength(3);
		expect(
			await engine.json(
				SEARCH,
				{ searchTerm },
				{ executeOnce: true, items: itemsOf(['c2.example', 'term-2']) },
			),
		).toHaveLength(1);
	});
});

test("the user's text is kept out of the message, and escaped in the description", async () => {
	const parameters = { iocId: 'SUSP_ChangePermissions <b>&' };
	expect((await engine.run('threatFox.ioc.get', parameters)).error).toMatchObject({
		message: "'IOC ID' must be a whole number above 0",
		description: 'The value is: SUSP_ChangePermissions &lt;b&gt;&amp;',
	});
	expect((await engine.run('threatFox.ioc.get', parameters, CONTINUE)).json).toMatchObject([
		{ details: { description: `The value is: ${parameters.iocId}` } },
	]);
});

test.each([[{}], [CONTINUE]])('Retry On Fail really asks again, with %j', async (onError) => {
	sandbox.failNext(html());
	const { json } = await engine.run(
		SEARCH,
		{ searchTerm: 'c2.example' },
		{ ...onError, retryOnFail: true, waitBetweenTries: 1 },
	);
	expect(pluck(json, 'id')).toEqual(['103']);
	expect(sandbox.requests).toHaveLength(2);
});

test('under Batching the items are still one run', async () => {
	const requestOptions = { batching: { batch: { batchSize: 1, batchInterval: 30 } } };
	expect(
		await engine.json(SEARCH, { searchTerm: 'c2.example', requestOptions }, { items: terms(4) }),
	).toHaveLength(4);
	expect(sandbox.requests).toHaveLength(1);
});

test('a choice may come from an expression, item by item', async () => {
	const json = await engine.json(
		SEARCH,
		{ searchTerm: 'c2.example', output: EACH },
		{ items: itemsOf(['Raw', 'blocklist']) },
	);
	expect(json).toMatchObject([{ reporter: 'sandbox' }, { domains: ['c2.example'] }]);
});

test("a bare field reference gives what n8n's expression engine gives", async () => {
	const items = [
		{ a: { b: 'c2.example' } },
		{ a: { b: '={{1}}' } },
		{ a: { b: 192 } },
		{ a: { b: '' } },
		{ a: 'text' },
		{},
	].map((json) => ({ json }));
	const results = async (searchTerm: string) =>
		(await engine.run(SEARCH, { searchTerm }, { ...CONTINUE, items })).items;
	expect(await results('={{ $json.a.b }}')).toEqual(await results('={{ ($json.a.b) }}'));
	expect(
		sandbox.bodies
			.slice(0, 3)
			.map((body) => body.search_term)
			.sort(),
	).toEqual(['192', '={{1}}', 'c2.example']);
});

describe('as an AI tool', () => {
	test('an empty list says found: false', async () => {
		const parameters = { searchTerm: "={{ $fromAI('value') }}" };
		const json = await engine.json(SEARCH, parameters, {
			asTool: true,
			items: itemsOf(['nothing', 'c2.example']),
		});
		expect(pluck(json, 'answer')).toMatchObject([[{ found: false }], [{ id: '103' }]]);
	});

	test('Retry On Fail repeats no write whose outcome is unknown', async () => {
		sandbox.alwaysAnswer(html(504));
		const settings = { asTool: true, retryOnFail: true, waitBetweenTries: 1 };
		const { error } = await engine.run('yaraify.identifier.create', {}, settings);
		expect([error?.message, sandbox.requests.length]).toEqual([
			expect.stringContaining('may have been carried out'),
			1,
		]);
	});

	test('each call is a write of its own', async () => {
		const json = await engine.json(
			'yaraify.identifier.create',
			{},
			{ asTool: true, retryOnFail: true, items: itemsOf([1, 1]) },
		);
		expect(pluck(json, 'answer')).toEqual([
			[{ identifier: 'sandbox-identifier-1' }],
			[{ identifier: 'sandbox-identifier-2' }],
		]);
	});
});

describe('what all operations share', () => {
	test.each([
		['urlhaus.url.get', { url: 'http://a.example/x, hxxp://b[.]example/y' }],
		['urlhaus.url.getByHost', { host: 'http://a.example/x,http://b.example/y' }],
		['urlhaus.url.getByTag', { tag: 'exe, elf' }],
		['malwareBazaar.sample.search', { searchTerm: 'exe;dll' }],
		[SEARCH, { searchTerm: 'c2.example 192.0.2.1' }],
		[SEARCH, { searchTerm: 'c2\r\nfiles' }],
	])('%s refuses the two values in %j', async (operation, parameters) => {
		await expect(engine.json(operation, parameters)).rejects.toThrow('takes one value');
	});

	test('an unknown family beside a known one is named in a warning', async () => {
		const filters = { malware: 'TinMoth, PaperKit' };
		const { json, hints } = await engine.run('threatFox.ioc.getRecent', { filters });
		expect([json.length, hints]).toEqual([
			2,
			[expect.stringContaining('does not know: paperkit.')],
		]);
	});

	test('Raw output of a Get says found too', async () => {
		expect(await engine.json('threatFox.ioc.get', { iocId: '101', output: 'raw' })).toMatchObject([
			{ found: true, reporter: 'sandbox' },
		]);
	});

	test("Get Task has the file's hash with the identifier, and a full list of tasks is truncated", async () => {
		const [{ id, file }] = Array.from({ length: 250 }, (_, at) =>
			sandbox.yaraify.scan(`${at}`, 'a', { identifier: 'mine' }),
		);
		const task = await engine.json('yaraify.task.get', {
			taskId: id,
			options: { identifier: 'mine' },
		});
		const all = await engine.json('yaraify.task.getAll', { identifier: 'mine', returnAll: true });
		expect([task[0].sha256_hash, all[0].truncated]).toEqual([file.record.sha256_hash, true]);
	});

	test('a download names the password of its zip', async () => {
		const { hints } = await engine.run('malwareBazaar.sample.download', { hash: SAMPLE_SHA256 });
		expect(hints).toEqual([expect.stringContaining('"infected"')]);
	});
});
