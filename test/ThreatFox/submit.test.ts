import { nodeTypes } from '../support/engine/nodeTypes';
import {
	CONTINUE,
	EACH,
	engine,
	itemsOf,
	locator,
	pluck,
	sandbox,
	until,
} from '../support/engine/testBed';
import { WRAPPERS } from '../shared/indicators/mails';
import { hashOf } from '../support/sandbox/records';
import { html, says, tooManyRequests } from '../support/sandbox/replies';

const base = {
	threatType: 'botnet_cc',
	iocType: 'domain',
	malware: locator('win.paperkite'),
	iocs: 'new.example',
};
const submit = (parameters = {}, options = {}) =>
	engine.run('threatFox.ioc.submit', { ...base, ...parameters }, options);
const submissions = () => sandbox.bodies.filter(({ query }) => query === 'submit_ioc');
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
	expect(submissions()).toEqual([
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
	expect(submissions()).toEqual([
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
	['domain', 'co.uk', 'is a public suffix'],
	['url', 'https://github.io/', 'is a public suffix'],
	['md5_hash', '0'.repeat(32), 'is a placeholder'],
	['sha256_hash', hashOf('sha256', ''), 'the empty file'],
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
	sandbox.failNext('submit_ioc', tooManyRequests(), html(503));
	expect((await submit()).error?.description).toContain('may have been carried out');
	expect(submissions()).toHaveLength(2);
});

test('an answer without a receipt is an error', async () => {
	sandbox.failNext('submit_ioc', says('no_result'));
	expect((await submit()).error?.message).toContain('cannot be read');
});

test('equal submissions of two items are both sent', async () => {
	await submit({ iocs: EACH }, { ...CONTINUE, items: itemsOf(['a.example', 'a.example']) });
	expect(submissions()).toHaveLength(2);
});

test('Retry On Fail sends only what has not succeeded', async () => {
	let refusals = 1;
	sandbox.fault = ({ body }) =>
		String(body.iocs) === 'b.example' && refusals-- > 0 ? says('illegal_malware') : undefined;
	const { json } = await submit(
		{ iocs: EACH, options: { maxConcurrency: 1 } },
		{ items: itemsOf(['a.example', 'b.example']), retryOnFail: true, waitBetweenTries: 1 },
	);
	expect(submissions().map((body) => String(body.iocs))).toEqual([
		'a.example',
		'b.example',
		'b.example',
	]);
	expect(json).toMatchObject([{ accepted: ['a.example'] }, { accepted: ['b.example'] }]);
});

test.each([502, 200])(
	'Retry On Fail does not repeat what got an HTML page with %i',
	async (status) => {
		sandbox.failNext('submit_ioc', html(status));
		const { json } = await submit({}, { ...CONTINUE, retryOnFail: true, waitBetweenTries: 1 });
		expect(json).toMatchObject([{ details: { outcome: 'unknown' } }]);
		expect(submissions()).toHaveLength(1);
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
	expect(submissions()).toHaveLength(3);
});

test('rows that were in flight at the failure are waited for, and listed', async () => {
	// The first row is refused once another has arrived, and the others are answered after that.
	let isRefused = false;
	sandbox.fault = ({ query, body }) => {
		if (query !== 'submit_ioc') return undefined;
		const isFirst = String(body.iocs) === 'w0.example';
		const reply = isFirst ? says('illegal_malware') : sandbox.threatFox.answer(body);
		return async (response) => {
			await until(() => (isFirst ? submissions().length > 1 : isRefused));
			reply(response);
			isRefused = true;
		};
	};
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

test.each([
	['malware', 'win.paperkite', 'win.paperkit'],
	['threatType', 'botnet_cc', 'payload'],
])('a wrong %s in the last row stops the first', async (name, right, wrong) => {
	const parameters = { [name]: name === 'malware' ? locator(EACH) : EACH };
	const items = itemsOf([right, right, wrong]);
	expect((await submit(parameters, { items })).error).toMatchObject({ context: { itemIndex: 2 } });
	expect(sandbox.queries.toSorted()).toEqual(['malware_list', 'types']);

	await submit(parameters, { items, ...CONTINUE });
	expect(submissions()).toHaveLength(2);
});

describe('version 2', () => {
	const MD5 = 'cd'.repeat(16);
	const mixed = {
		iocType: 'auto',
		iocs: `new[.]example, 192.0.2.9:80, ${MD5.toUpperCase()}, c2.example, hxxp://new.example/a`,
	};
	const sent = () => submissions().map((body) => [body.threat_type, body.ioc_type, body.iocs]);

	test('Automatic sends one request for each type, and gives one receipt', async () => {
		expect((await submit(mixed)).json).toEqual([
			{
				accepted: ['new.example', '192.0.2.9:80', MD5, 'http://new.example/a'],
				ignored: [],
				duplicated: ['c2.example'],
				reward: 20,
			},
		]);
		expect(sent()).toEqual([
			['botnet_cc', 'domain', ['new.example', 'c2.example']],
			['botnet_cc', 'ip:port', ['192.0.2.9:80']],
			['payload', 'md5_hash', [MD5]],
			['botnet_cc', 'url', ['http://new.example/a']],
		]);
		expect((await submit({ ...mixed, options: { dryRun: true } })).json).toHaveLength(4);
	});

	test.each([
		[{ iocs: 'new.example, 192.0.2.9' }, 'has no port'],
		[{ iocs: 'new.example, a@bad.example' }, 'IOC Type must name the header'],
		[{ threatType: 'cc_skimming' }, 'but not ip:port'],
	])('Automatic sends nothing of %j', async (parameters, cause) => {
		expect((await submit({ ...mixed, ...parameters })).error?.description).toContain(cause);
		expect(submissions()).toEqual([]);
	});

	test('when a later type is refused, the error says what is public, and a retry sends only the rest', async () => {
		let refusals = 2;
		sandbox.fault = ({ body }) =>
			body.ioc_type === 'md5_hash' && refusals-- > 0 ? says('illegal_ioc_type') : undefined;
		expect((await submit(mixed)).error?.description).toMatch(
			/Already published:<br>- Item 0: new\.example, 192\.0\.2\.9:80$/,
		);
		sandbox.requests = [];
		await submit(mixed, { retryOnFail: true, waitBetweenTries: 1 });
		expect(pluck(submissions(), 'ioc_type')?.join()).toBe('domain,ip:port,md5_hash,md5_hash,url');
	});

	test.each([
		['domain', 'WWW.Google[.]com', 'is a popular host'],
		['ip:port', '8.8.8.8:53', 'is a popular host'],
		['url', 'https://github.com', 'is a popular host'],
		['url', WRAPPERS.safeLinks('https://bad.example/a'), 'is a rewritten link'],
		['url', 'ftp://user:secret@bad.example/a', 'holds a password'],
		['url', 'https://bad.example/login?user=a&Password=secret', 'holds a password'],
		['url', 'https://store.example/a.exe?sv=1&sig=SECRET', 'a token or a signature'],
		['url', 'https://bad.example/a?access_token=abc', 'a token or a signature'],
		['url', 'https://bad.example/a?X-Amz-Signature=0f3a', 'a token or a signature'],
		['url', 'https://bad.example/a?next=%2Fb%3FapiKey%3Dabc', 'a token or a signature'],
		[
			'url',
			'https://bad.example/#t=eyJhbGciOiJIUzI1NiJ9.eyJzdWIiOiJhbm4ifQ.c2ln',
			'a token or a signature',
		],
		['url', 'https://bad.example/#j.green@corp.example', 'holds an e-mail address'],
		['url', 'https://bad.example/?u=J.Green%2540Corp%252Eexample', 'holds an e-mail address'],
		['url', `https://bad.example/a/${btoa('j.green@corp.example')}`, 'holds an e-mail address'],
	])('as %s, %s needs Allow Risky Values, in every version', async (iocType, iocs, cause) => {
		for (const typeVersion of [1, 2]) {
			const { error } = await submit({ iocType, iocs }, { typeVersion });
			expect(error?.description).toMatch(new RegExp(`Allow Risky Values.*${cause}`));
		}
		expect(sandbox.requests).toEqual([]);
		for (const typeVersion of [1, 2])
			await submit({ iocType, iocs, options: { allowRisky: true } }, { typeVersion });
		expect(submissions()).toHaveLength(2);
	});

	test('a file on a popular host, and an @ that is no e-mail address, are not risky', async () => {
		const iocs = [
			'github.com/a/b.exe',
			'a.example/logo@2x.png',
			'a.example/?design=1&monkey=2&code=us',
			'a.example/npm/b@1.2.3/@c.de',
		].map((url) => `https://${url}`);
		expect((await submit({ iocType: 'url', iocs })).json).toMatchObject([{ accepted: iocs }]);
	});

	test('Allow Risky Values does not let a public suffix through', async () => {
		const { error } = await submit({ iocs: 'github.io', options: { allowRisky: true } });
		expect(error?.description).toContain('is a public suffix');
	});
});
