import { contentOf } from '../support/engine/engine';
import {
	advanceClock,
	engine,
	engineWith,
	itemsOf,
	pluck,
	sandbox,
	warnings,
} from '../support/engine/testBed';
import { AUTH_KEY, hashOf, SAMPLE, SAMPLE_SHA256 } from '../support/sandbox/records';
import { bytes, html, json, says } from '../support/sandbox/replies';
import { zipOf } from '../support/sandbox/zip';

const run = (operation: string, parameters = {}) => engine.json(`urlhaus.${operation}`, parameters);
const DROP = 'https://Shared.example/u/Drop.exe';

test.each([
	['url.get', { url: ' hxxps://Shared[.]example/u/Drop.exe ' }, 'url/', { url: DROP }, ['502']],
	['url.getById', { urlId: 502 }, 'urlid/', { urlid: '502' }, ['502']],
	[
		'url.getByHost',
		{ host: 'hxxp://SHARED[.]example:8080/secret' },
		'host/',
		{ host: 'shared.example' },
		['502'],
	],
	['url.getByTag', { tag: 'tinmoth' }, 'tag/', { tag: 'tinmoth' }, ['503']],
	['url.getByTag', { tag: 'a&b=c +ü' }, 'tag/', { tag: 'a&b=c +ü' }, []],
	[
		'url.getBySignature',
		{ signature: 'PaperKite' },
		'signature/',
		{ signature: 'PaperKite' },
		['502'],
	],
	['url.getRecent', { limit: 2 }, 'urls/recent/limit/2/', {}, ['503', '502']],
	['url.getRecent', { limit: 1, filters: { tags: 'EXE' } }, 'urls/recent/', {}, ['502']],
	[
		'url.getRecent',
		{ returnAll: true, filters: { onlyOnline: true, allowlist: '198.51.100.0/24' } },
		'urls/recent/',
		{},
		['502'],
	],
	['url.getRecent', { filters: { watchlist: 'old.example' } }, 'urls/recent/', {}, ['501']],
])('%s with %j', async (operation, parameters, path, body, ids) => {
	expect(pluck(await run(operation, parameters), 'id')).toEqual(ids);
	expect(sandbox.requests).toMatchObject([
		{ route: `/v1/${path}`, headers: { 'auth-key': AUTH_KEY } },
	]);
	expect(sandbox.bodies).toEqual([body]);
});

test('a URL is the same whichever query gave it', async () => {
	const expected = {
		id: '502',
		url: DROP,
		host: 'shared.example',
		url_status: 'online',
		threat: 'malware_download',
		date_added: expect.stringMatching(/^20.*\.000Z$/),
		tags: ['exe'],
		link: 'https://urlhaus.abuse.ch/url/502/',
	};
	expect(await run('url.get', { url: DROP })).toEqual([{ found: true, ...expected }]);
	const filters = { watchlist: 'shared.example' };
	for (const operation of ['getByHost', 'getByTag', 'getRecent', 'getAll'])
		expect(await run(`url.${operation}`, { host: 'shared.example', tag: 'exe', filters })).toEqual([
			{ ...expected, watched_host: 'shared.example' },
		]);
});

test('a payload is a sample, whichever query gave it', async () => {
	const expected = {
		sha256_hash: SAMPLE_SHA256,
		md5_hash: hashOf('md5', SAMPLE),
		file_name: 'Drop.exe',
		file_type: 'exe',
		file_size: SAMPLE.length,
		signature: 'PaperKite',
		first_seen: expect.stringMatching(/Z$/),
		tags: [],
		link: expect.stringContaining(SAMPLE_SHA256),
	};
	for (const hash of [SAMPLE_SHA256, expected.md5_hash.toUpperCase()])
		expect(await run('payload.get', { hash })).toEqual([{ found: true, ...expected }]);
	expect(await run('payload.getRecent', { limit: 1 })).toEqual([{ ...expected, file_name: null }]);
	const [{ payloads }] = await run('url.getById', {
		urlId: '502',
		output: 'fields',
		fields: ['payloads'],
	});
	expect(payloads).toMatchObject([expected, { signature: null }]);
});

test('by signature, a URL with several files comes once, except in Raw', async () => {
	sandbox.urlhaus.payloads[1].record.signature = 'PaperKite';
	const ids = async (output: string) =>
		(await run('url.getBySignature', { signature: 'PaperKite', output })).map(
			(url) => url.id ?? url.url_id,
		);
	expect([await ids('simplified'), await ids('raw')]).toEqual([
		['502', '501'],
		['502', '502', '501'],
	]);
});

test('a host with over 100 URLs says that the list is truncated', async () => {
	for (let at = 0; at < 120; at++) sandbox.urlhaus.add(`http://busy.example/${at}`);
	expect(
		pluck(await run('url.getByHost', { host: 'busy.example', returnAll: true }), 'truncated'),
	).toEqual(Array(100).fill(true));
	expect(warnings()).toEqual([expect.stringContaining('maximum of 100')]);
});

describe.each([
	['url.get', { url: 'http://none.example/' }, [{ found: false, url: 'http://none.example/' }]],
	['url.getById', { urlId: '9' }, [{ found: false, id: '9' }]],
	['url.getByHost', { host: 'none.example' }, []],
	['payload.get', { hash: 'f'.repeat(32) }, [{ found: false, hash: 'f'.repeat(32) }]],
	['payload.download', { hash: 'f'.repeat(64) }, [{ found: false, sha256_hash: 'f'.repeat(64) }]],
])('%s', (operation, parameters, miss) => {
	test('tells a miss', async () => expect(await run(operation, parameters)).toEqual(miss));

	test('from a failure', async () => {
		for (const reply of [
			says('invalid_url'),
			says('http_post_expected'),
			says('ok'),
			json({}),
			bytes('copy_error'),
			bytes('nope'),
			html(),
		]) {
			sandbox.alwaysAnswer(reply);
			await expect(run(operation, parameters)).rejects.toThrow('URLhaus');
		}
	});
});

test.each([
	['url.get', { url: 'bad.example/a' }, "'URL' must be a URL with its scheme"],
	['url.getBySignature', { signature: 'a', filters: { tags: 'exe' } }, "'Tags' cannot filter"],
	['url.getByHost', { host: '2001:db8::1' }, "'Host' must be a domain or an IPv4"],
	['payload.get', { hash: 'a'.repeat(40) }, "'Hash' must be a whole MD5 or SHA256"],
])('%s refuses %j before any request', async (operation, parameters, message) => {
	await expect(run(operation, parameters)).rejects.toThrow(message);
	expect(sandbox.requests).toEqual([]);
});

test('a download is the zip, or the file checked against its hash', async () => {
	const download = (extract: boolean) =>
		engine.run('urlhaus.payload.download', { hash: SAMPLE_SHA256, extract });
	expect((await download(false)).json).toMatchObject([
		{ found: true, file_name: `${SAMPLE_SHA256}.zip` },
	]);
	expect(await contentOf((await download(true)).items[0])).toEqual(SAMPLE);
	sandbox.alwaysAnswer(bytes(await zipOf([['a', 'another file']])));
	expect((await download(true)).error?.message).toContain('does not match');
	sandbox.alwaysAnswer(bytes('not_found\n', 404));
	expect((await download(true)).json).toMatchObject([{ found: false }]);
});

test('a blocklist has URLs and the addresses of online ones, and never a domain', async () => {
	sandbox.urlhaus.add('http://203.0.113.4/old', { url_status: 'offline' });
	const [list] = await run('url.getRecent', { output: 'blocklist' });
	expect(list).toMatchObject({
		ips: ['198.51.100.77'],
		domains: [],
		urls: expect.arrayContaining([DROP, 'http://203.0.113.4/old']),
	});
	expect(pluck(await run('url.getRecent', { output: 'list' }), 'text')).toEqual([
		'198.51.100.77\n',
	]);
	sandbox.alwaysAnswer(says('no_results'));
	await expect(run('url.getRecent', { output: 'blocklist' })).rejects.toThrow('came back empty');
});

test('the online list is one download in 5 minutes, without the header, and never empty', async () => {
	const list = () => run('url.getAll', { output: 'list', listFormat: 'urlsWithoutScheme' });
	expect(pluck(await list(), 'text')).toEqual([
		'198.51.100.77:8080/bin.sh\nShared.example/u/Drop.exe\n',
	]);
	await list();
	const toUrlhaus = sandbox.requests.filter(({ service }) => service === 'urlhaus');
	expect(toUrlhaus.map(({ route, headers }) => [route, headers['auth-key']])).toEqual([
		[`/v2/files/exports/${AUTH_KEY}/online.json`, undefined],
	]);
	advanceClock(300_000);
	for (const reply of [json({}), bytes(''), bytes('{"1": [{"url": "http://a.ex'), html()]) {
		sandbox.alwaysAnswer(reply);
		expect(await list()).toMatchObject([{ count: 2, complete: false }]);
		advanceClock(300_000);
	}
});

test('the address may be pasted with its path, and the node works as an AI tool', async () => {
	const pasted = engineWith({ urlhausBaseUrl: `${sandbox.credential.urlhausBaseUrl}/v1/` });
	const items = itemsOf(['shared.example', 'none.example']);
	const answers = await pasted.json(
		'urlhaus.url.getByHost',
		{ host: "={{ $fromAI('value') }}" },
		{ asTool: true, items },
	);
	expect(pluck(answers, 'answer')).toMatchObject([[{ id: '502' }], [{ found: false }]]);
});
