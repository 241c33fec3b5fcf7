import { execFileSync } from 'node:child_process';

import { engine, pluck, sandbox } from '../support/engine/testBed';
import { hashOf } from '../support/sandbox/records';

const list = async (listFormat: string, parameters = {}) =>
	(await engine.json('threatFox.ioc.getRecent', { output: 'list', listFormat, ...parameters }))[0];

const LONGEST = `${'a'.repeat(59)}.${'b'.repeat(59)}.${'c'.repeat(59)}.example`;

/** None of these may reach a list. */
const HOSTILE: Array<[string, string]> = [
	['a.example\n$INCLUDE /etc/passwd', 'domain'],
	['a.example ; x', 'domain'],
	['*.a.example', 'domain'],
	['co.uk', 'domain'],
	['github.io', 'domain'],
	['nas.local', 'domain'],
	['10.in-addr.arpa', 'domain'],
	['8.b.d.0.1.0.0.2.ip6.arpa', 'domain'],
	['10.0.0.1:80', 'ip:port'],
	['192.0.2.9:80\n0.0.0.0/0', 'ip:port'],
	['http://a.example/\r\nb.example', 'url'],
	['http://a.example/\u0085b.example', 'url'],
	['https://github.io/', 'url'],
	['http://co.uk/*', 'url'],
	['http://co.uk:443/', 'url'],
	['http://co.uk/#a', 'url'],
	[`http://a.example/${'a'.repeat(100_000)}`, 'url'],
	['http://192.168.0.1/a', 'url'],
	['0'.repeat(32), 'md5_hash'],
	[hashOf('sha256', ''), 'sha256_hash'],
];

beforeEach(() => {
	for (const [value, ioc_type] of HOSTILE) sandbox.threatFox.add(value, { ioc_type });
	for (const value of [
		'192.0.2.1:80',
		'C2.Example',
		'http://files.example/u/a.exe',
		'http://!x@b.example/a',
	])
		sandbox.threatFox.add(value);
});

test.each([
	['ips', ['192.0.2.1'], 5],
	['domains', ['c2.example'], 8],
	['hosts', ['0.0.0.0 c2.example'], 8],
	[
		'urls',
		['http://!x@b.example/a', 'http://files.example/u/a.exe', 'https://files.example/u/a.exe'],
		8,
	],
	['urlsWithoutScheme', ['b.example/a', 'files.example/u/a.exe'], 8],
	['hashes', ['ab'.repeat(32)], 2],
])('%s', async (format, lines, skipped) => {
	expect(await list(format)).toEqual({
		text: `${lines.join('\n')}\n`,
		count: lines.length,
		dropped: expect.objectContaining({ other_type: expect.any(Number) }),
		skipped: Array(skipped).fill(expect.objectContaining({ reason: expect.any(String) })),
		truncated: false,
	});
});

test('without its scheme, a URL does not come to match more', async () => {
	sandbox.threatFox.iocs = [];
	for (const url of ['http://bad.example', 'http://bad.example:81?a', 'http://bad.example/a*'])
		sandbox.threatFox.add(url);
	expect(await list('urlsWithoutScheme')).toMatchObject({
		text: 'bad.example/\nbad.example:81/?a\n',
		skipped: [{ ioc: 'http://bad.example/a*' }],
	});
});

test('a blocklist skips the same', async () => {
	const [{ skipped }] = await engine.json('threatFox.ioc.getRecent', { output: 'blocklist' });
	expect(pluck(skipped, 'ioc')?.reverse()).toEqual(HOSTILE.map(([value]) => value));
});

test('a list under Minimum Entries is an error', async () => {
	await expect(list('ips', { minEntries: 3 })).rejects.toThrow('It has 1 of 3');
	await expect(list('ips', { filters: { tags: 'none' } })).rejects.toThrow("'Minimum Entries'");
	expect(await list('ips', { filters: { tags: 'none' }, minEntries: 0 })).toMatchObject({
		count: 0,
	});
});

describe('a zone', () => {
	beforeEach(() => {
		for (const name of [
			'1.0.0.0.0.rpz-ip',
			'a.example.rpz-nsdname',
			`d${LONGEST}`,
			LONGEST,
			'_a.b.example',
		])
			sandbox.threatFox.add(name);
	});
	const names = ['_a.b.example', LONGEST, 'c2.example'];

	test('covers each domain and its subdomains, and holds no policy of an IOC', async () => {
		const { text, count } = await list('rpz');
		expect(count).toBe(3);
		expect(String(text).split('\n').slice(3, -1)).toEqual(
			names.flatMap((name) => [`${name} CNAME .`, `*.${name} CNAME .`]),
		);
	});

	const checkZone = process.env.ABUSECH_NAMED_CHECKZONE;
	(checkZone ? test : test.skip)('loads in BIND (ABUSECH_NAMED_CHECKZONE)', async () => {
		const origin = `${'z'.repeat(55)}.example`;
		const load = (input: string) =>
			execFileSync(checkZone!, ['-D', '-i', 'local', origin, '-'], {
				input,
				stdio: 'pipe',
				encoding: 'utf8',
			});
		const text = String((await list('rpz')).text);
		expect(load(text).match(/CNAME\s+\.$/gm)).toHaveLength(6);
		expect(() => load(`${text}*.d${LONGEST} CNAME .\n`)).toThrow();
	});
});
