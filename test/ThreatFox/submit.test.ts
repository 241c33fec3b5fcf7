import { nodeTypes } from '../support/engine/nodeTypes';
import {
	CONTINUE,
	EACH,
	engine,
	itemsOf,
	locator,
	pluck,
	sandbox,
} from '../support/engine/testBed';
import { html, says, tooManyRequests } from '../support/sandbox/replies';

const base = {
	threatType: 'botnet_cc',
	iocType: 'domain',
	malware: locator('win.paperkite'),
	iocs: 'new.example',
};
const submit = (parameters = {}, options = {}) =>
	engine.run('threatFox.ioc.submit', { ...base, ...parameters }, options);
const request = {
	query: 'submit_ioc',
	threat_type: 'botnet_cc',
	ioc_type: 'domain',
	malware: 'win.paperkite',
	confidence_level: 50,
	anonymous: 0,
};

test('it sends clean values once and says what became of each', async () => {
	const { json } = await submit({
		iocs: 'New[.]Example\r\n\r\nnew.example; c2.example, popular.example',
	});
	expect(sandbox.bodies).toEqual([
		{ ...request, iocs: ['new.example', 'c2.example', 'popular.example'] },
	]);
	expect(json).toEqual([
		{
			accepted: ['new.example'],
			ignored: ['popular.example'],
			duplicated: ['c2.example'],
			reward: 5,
		},
	]);
});

test('every option is sent', async () => {
	const options = {
		confidenceLevel: 0,
		isCompromised: true,
		reference: 'https://blog.example/a',
		tags: 'one, two words;v1.2-x',
		comment: 'a "b" $&',
		anonymous: true,
	};
	await submit({ options });
	expect(sandbox.bodies).toEqual([
		{
			...request,
			iocs: ['new.example'],
			confidence_level: 0,
			is_compromised: true,
			reference: options.reference,
			tags: ['one', 'two words', 'v1.2-x'],
			comment: options.comment,
			anonymous: 1,
		},
	]);
});

test('Dry Run shows the request and submits nothing', async () => {
	expect((await submit({ options: { dryRun: true } })).json).toEqual([
		{ dry_run: true, request: { ...request, iocs: ['new.example'] } },
	]);
	expect(sandbox.queries).toEqual(['types', 'malware_list']);
});

test.each([
	['ip:port', '192.0.2.9:80, 10.0.0.5:443', '"10.0.0.5:443" is private'],
	['ip:port', '192.0.2.9', 'has no port'],
	['ip:port', '192.0.2.9:70000', 'is not a valid address'],
	['url', 'http://192.168.1.1/a', 'is private'],
	['url', '"http://a.example/x,http://10.0.0.5/y"', 'is private'],
	['url', 'http://bad.example/a.exe"', 'stray quote'],
	['url', 'bad.example/a', 'has no scheme'],
	['domain', 'printer.lan', 'is private'],
	['domain', 'https://bad.example/', 'is of type url, not domain'],
	['domain', 'bad.example:8080', 'has a port'],
	['domain', '!z!.bad.example', 'is not an address'],
	['md5_hash', 'a'.repeat(64), 'is of type sha256'],
])('as %s, %s is refused whole', async (iocType, iocs, cause) => {
	const { error } = await submit({ iocType, iocs });
	expect(error).toMatchObject({
		message: "'IOCs' holds values that cannot be submitted",
		description: expect.stringContaining(cause),
	});
	expect(sandbox.requests).toEqual([]);
});

test.each([
	[{ options: { confidenceLevel: 101 } }, "'Confidence Level'"],
	[{ options: { tags: 'fine, not_fine' } }, "'Tags' may hold only"],
	[{ options: { reference: 'my blog' } }, "'Reference'"],
	[{ malware: locator('Paper Kite') }, "'Malware Family' must be a Malpedia label"],
	[{ iocs: '={{ [] }}' }, "'IOCs' must not be empty"],
])('%j is refused', async (parameters, message) => {
	expect((await submit(parameters)).error?.message).toContain(message);
	expect(sandbox.requests).toEqual([]);
});

test('it is repeated after a throttle, and after nothing else', async () => {
	sandbox.failNext(tooManyRequests(), html(503));
	expect((await submit()).error?.description).toContain('may have been carried out');
	expect(sandbox.requests).toHaveLength(2);
});

test('an answer without a receipt is an error', async () => {
	sandbox.failNext(says('no_result'));
	expect((await submit()).error?.message).toContain('cannot be read');
});

test('equal submissions of two items are both sent', async () => {
	await submit({ iocs: EACH }, { ...CONTINUE, items: itemsOf(['a.example', 'a.example']) });
	expect(sandbox.requests).toHaveLength(2);
});

test('Retry On Fail sends only what has not succeeded', async () => {
	let refusals = 1;
	sandbox.fault = ({ body }) =>
		String(body.iocs) === 'b.example' && refusals-- > 0 ? says('illegal_malware') : undefined;
	const { json } = await submit(
		{ iocs: EACH, options: { maxConcurrency: 1 } },
		{ items: itemsOf(['a.example', 'b.example']), retryOnFail: true, waitBetweenTries: 1 },
	);
	expect(sandbox.bodies.map((body) => String(body.iocs))).toEqual([
		'a.example',
		'b.example',
		'b.example',
	]);
	expect(json).toMatchObject([{ accepted: ['a.example'] }, { accepted: ['b.example'] }]);
});

test.each([502, 200])(
	'Retry On Fail does not repeat what got an HTML page with %i',
	async (status) => {
		sandbox.failNext(html(status));
		const { json } = await submit({}, { ...CONTINUE, retryOnFail: true, waitBetweenTries: 1 });
		expect(json).toMatchObject([{ details: { outcome: 'unknown' } }]);
		expect(sandbox.requests).toHaveLength(1);
	},
);

test('in stop-on-error mode, every row is checked before any is sent', async () => {
	const rows = [
		...Array.from({ length: 300 }, (_, at) => `w${at}.example`),
		'w2 example',
		'last.example',
	];
	const { error } = await submit({ iocs: EACH }, { items: itemsOf(rows) });
	expect(error).toMatchObject({ context: { itemIndex: 300 } });
	expect(sandbox.requests).toEqual([]);
});

test.each([
	[{ threatType: 'payload' }, "'IOC Type' does not go with"],
	[{ threatType: 'gossip' }, "'Threat Type' is not one"],
	[{ iocType: 'ja4' }, "'IOC Type' does not go with"],
	[{ iocType: 'ja4', iocs: '10.0.0.5' }, 'is private'],
	[{ malware: locator('win.paperkit') }, "'Malware Family' is not a family"],
])('a dry run refuses %j', async (parameters, message) => {
	await expect(
		engine.json('threatFox.ioc.submit', { ...base, ...parameters, options: { dryRun: true } }),
	).rejects.toThrow(message);
	expect(sandbox.queries).not.toContain('submit_ioc');
});

test('when the service refuses a later row, the error lists what was published', async () => {
	sandbox.fault = ({ body }) =>
		String(body.iocs) === 'w3.example' ? says('illegal_malware') : undefined;
	const rows = ['w1.example', 'c2.example', 'w3.example', 'w4.example'];
	const { error } = await submit(
		{ iocs: EACH, options: { maxConcurrency: 1 } },
		{ items: itemsOf(rows) },
	);
	expect(error?.description).toMatch(/Already published:<br>- Item 0: w1\.example$/);
	expect(sandbox.requests).toHaveLength(3);
});

test('rows that were in flight at the failure are waited for, and listed', async () => {
	sandbox.latencyMs = 20;
	sandbox.fault = ({ body }) =>
		String(body.iocs) === 'w0.example' ? says('illegal_malware') : undefined;
	const rows = Array.from({ length: 30 }, (_, at) => `w${at}.example`);
	const { error } = await submit({ iocs: EACH }, { items: itemsOf(rows) });
	const published = pluck(sandbox.threatFox.iocs, 'ioc')!.filter((ioc) =>
		rows.includes(String(ioc)),
	);
	expect(published.length).toBeGreaterThan(0);
	expect(error?.description?.match(/w\d+\.example/g)?.sort()).toEqual(published.sort());
});

test('Dry Run arrives switched on when it is added', () => {
	const { properties } = nodeTypes.getByNameAndVersion('threatFox').description;
	expect(properties.flatMap(({ options = [] }) => [...options])).toContainEqual(
		expect.objectContaining({ name: 'dryRun', default: true }),
	);
});

test('the sandbox lists what was sent', async () => {
	await submit({ malware: locator('elf.tinmoth'), options: { confidenceLevel: 90, tags: 'mine' } });
	expect(await engine.json('threatFox.ioc.search', { searchTerm: 'new.example' })).toMatchObject([
		{ malware_printable: 'TinMoth', confidence_level: 90, tags: ['mine'] },
	]);
});
