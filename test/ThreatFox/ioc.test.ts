import { engine, locator, pluck, sandbox } from '../support/engine/testBed';
import { AUTH_KEY, DAY, iocRecord, SAMPLE_SHA256, stamp } from '../support/sandbox/records';
import { html, ok } from '../support/sandbox/replies';

const run = (operation: string, parameters = {}) =>
	engine.json(`threatFox.${operation}`, parameters);

test.each([
	['ioc.getRecent', {}, { query: 'get_iocs', days: 3 }, ['106', '105', '104', '103', '102', '101']],
	['ioc.getRecent', { days: ' 7 ', limit: 2 }, { query: 'get_iocs', days: 7 }, ['106', '105']],
	['ioc.get', { iocId: 103 }, { query: 'ioc', id: 103 }, ['103']],
	[
		'ioc.search',
		{ searchTerm: ' 192.0.2[.]1 ' },
		{ query: 'search_ioc', search_term: '192.0.2.1', exact_match: false },
		['102', '101'],
	],
	[
		'ioc.search',
		{ searchTerm: 'C2.Example', options: { exactMatch: true } },
		{ query: 'search_ioc', search_term: 'c2.example', exact_match: true },
		['103'],
	],
	[
		'ioc.search',
		{ searchTerm: 'nothing.example' },
		{ query: 'search_ioc', search_term: 'nothing.example', exact_match: false },
		[],
	],
	[
		'ioc.searchByHash',
		{ hash: ` ${SAMPLE_SHA256.toUpperCase()}\n` },
		{ query: 'search_hash', hash: SAMPLE_SHA256 },
		['101'],
	],
	[
		'ioc.getByTag',
		{ tag: locator('Paper Kite', 'list') },
		{ query: 'taginfo', tag: 'Paper Kite', limit: 50 },
		['103'],
	],
	[
		'ioc.getByMalware',
		{ malware: locator('elf.tinmoth'), returnAll: true },
		{ query: 'malwareinfo', malware: 'elf.tinmoth', limit: 1000 },
		['106', '102'],
	],
])('%s with %j', async (operation, parameters, body, ids) => {
	expect(pluck(await run(operation, parameters), 'id')).toEqual(ids);
	expect(sandbox.bodies).toEqual([body]);
	expect(sandbox.requests[0]).toMatchObject({
		method: 'POST',
		route: '/api/v1/',
		headers: { 'auth-key': AUTH_KEY, 'content-type': 'application/json' },
	});
});

describe('output', () => {
	test('Simplified has the documented keys', async () => {
		sandbox.threatFox.add('[2001:db8::7]:443', { id: 7, first_seen: '2026-03-08 02:30:00 UTC' });
		expect(await run('ioc.get', { iocId: '7' })).toEqual([
			{
				found: true,
				id: '7',
				ioc: '[2001:db8::7]:443',
				ioc_type: 'ip:port',
				host: '2001:db8::7',
				threat_type: 'botnet_cc',
				malware: 'win.paperkite',
				malware_printable: 'PaperKite',
				confidence_level: 75,
				is_compromised: false,
				first_seen: '2026-03-08T02:30:00.000Z',
				tags: ['c2'],
				link: 'https://threatfox.abuse.ch/ioc/7/',
			},
		]);
	});

	test('host is null for a URL or a hash', async () => {
		expect(pluck(await run('ioc.getRecent'), 'host')).toEqual([
			null,
			'myfiles.example',
			null,
			'c2.example',
			'192.0.2.15',
			'192.0.2.1',
		]);
	});

	test('a new field and a new type arrive, and Raw is untouched', async () => {
		const records = [
			iocRecord(1, 'a.example', { new_field: [1] }),
			iocRecord(2, 'x@b.example'),
			iocRecord(3, 'c.example'),
		];
		sandbox.alwaysAnswer(ok(records));
		expect(JSON.stringify(await run('ioc.getRecent', { output: 'raw' }))).toBe(
			JSON.stringify(records),
		);
		expect(pluck(await run('ioc.getRecent'), 'ioc_type')).toEqual([
			'domain',
			'envelope_from',
			'domain',
		]);
	});

	test('nulls, empty text and zero keep their meaning', async () => {
		sandbox.alwaysAnswer(
			ok([
				iocRecord(1, 'a.example', {
					tags: null,
					reference: '',
					malware_alias: null,
					confidence_level: 0,
				}),
			]),
		);
		const fields = ['tags', 'reference', 'malware_alias', 'confidence_level'];
		expect(await run('ioc.getRecent', { output: 'fields', fields })).toEqual([
			{ id: '1', tags: [], reference: null, malware_alias: [], confidence_level: 0 },
		]);
	});

	test('a time is UTC whether or not it says so, even one that local time skips', async () => {
		expect(new Date('2026-03-08T12:00:00Z').getTimezoneOffset()).toBe(240);
		const times = ['2026-03-08 02:30:00 UTC', '2026-03-08 02:30:00', '0000-00-00 00:00:00'];
		sandbox.alwaysAnswer(
			ok(times.map((first_seen, id) => iocRecord(id, 'a.example', { first_seen }))),
		);
		expect(pluck(await run('ioc.getRecent'), 'first_seen')).toEqual([
			'2026-03-08T02:30:00.000Z',
			'2026-03-08T02:30:00.000Z',
			null,
		]);
	});

	test('Selected Fields reaches the details, with numbers as numbers', async () => {
		expect(
			await run('ioc.get', { iocId: '101', output: 'fields', fields: ['comment', 'credits'] }),
		).toEqual([
			{
				found: true,
				id: '101',
				comment: 'Seen in the sandbox',
				credits: [{ credits_from: null, credits_amount: 5 }],
			},
		]);
	});

	test('an unknown id is found: false', async () => {
		expect(await run('ioc.get', { iocId: '5', output: 'raw' })).toEqual([
			{ found: false, id: '5' },
		]);
	});

	test('Days sets the window, and Return All passes the default Limit', async () => {
		for (let at = 0; at < 60; at++)
			sandbox.threatFox.add(`old-${at}.example`, { first_seen: stamp(Date.now() - 2 * DAY) });
		expect(await run('ioc.getRecent', { days: 1, returnAll: true })).toHaveLength(6);
		expect(await run('ioc.getRecent')).toHaveLength(50);
		expect(await run('ioc.getRecent', { returnAll: true })).toHaveLength(66);
	});
});

test.each([
	['ioc.getRecent', { days: 0 }, "'Days' must be a whole number from 1 to 7"],
	['ioc.getRecent', { days: 8 }, "'Days'"],
	['ioc.getRecent', { days: '1.5' }, "'Days'"],
	['ioc.getRecent', { days: '={{ $json.missing }}' }, "'Days'"],
	['ioc.getRecent', { limit: 0 }, "'Limit'"],
	['ioc.getRecent', { output: '={{ "xml" }}' }, "'Output' must be one of"],
	['ioc.getRecent', { options: { maxConcurrency: 21 } }, "'Max Concurrent Requests'"],
	['ioc.getRecent', { filters: { minConfidence: 101 } }, "'Minimum Confidence'"],
	['ioc.get', { iocId: '12a' }, "'IOC ID'"],
	['ioc.search', { searchTerm: '  ' }, "'Search Term' must not be empty"],
	['ioc.search', { searchTerm: '={{ { a: 1 } }}' }, "'Search Term' must be text"],
	['ioc.searchByHash', { hash: 'a'.repeat(40) }, "'Hash' must be a whole MD5 or SHA256 hash"],
	[
		'ioc.getByTag',
		{ tag: locator('c2'), limit: 1001 },
		"'Limit' must be a whole number from 1 to 1,000",
	],
	['ioc.getByMalware', { malware: locator(' ') }, "'Malware Family'"],
	['malware.getLabel', { malwareName: 'x', options: { platform: '={{ "dos" }}' } }, "'Platform'"],
])('%s refuses %j before any request', async (operation, parameters, message) => {
	const { error } = await engine.run(`threatFox.${operation}`, parameters);
	expect(error?.message).toContain(message);
	expect(sandbox.requests).toEqual([]);
});

test('a 502 for a family says what it may mean', async () => {
	sandbox.alwaysAnswer(html(502));
	const { error } = await engine.run('threatFox.ioc.getByMalware', {
		malware: locator('win.nothing'),
	});
	expect(error?.description).toContain('a family that it does not know');
});

describe('reference lists', () => {
	const paperKite = {
		malware: 'win.paperkite',
		malware_printable: 'PaperKite',
		malware_alias: ['KiteLoader', 'Paper Kite'],
	};

	test('Get Label', async () => {
		expect(
			await run('malware.getLabel', { malwareName: 'kiteloader', options: { platform: 'win' } }),
		).toEqual([paperKite]);
		expect(await run('malware.getLabel', { malwareName: 'none such' })).toEqual([]);
		expect(sandbox.bodies).toEqual([
			{ query: 'get_label', malware: 'kiteloader', platform: 'win' },
			{ query: 'get_label', malware: 'none such' },
		]);
	});

	test.each([
		['malware', 'malware_list', paperKite],
		[
			'iocType',
			'types',
			{
				id: '1',
				ioc_type: 'ip:port',
				fk_threat_type: 'botnet_cc',
				description: 'A ip:port for botnet_cc',
			},
		],
		[
			'tag',
			'tag_list',
			{
				tag: 'c2',
				first_seen: '2026-03-08T02:30:00.000Z',
				last_seen: '2026-04-01T10:00:00.000Z',
				color: '#336699',
			},
		],
	])('%s.getAll gives entries with their key', async (resource, query, first) => {
		expect(await run(`${resource}.getAll`, { limit: 1 })).toEqual([first]);
		expect(sandbox.bodies).toEqual([{ query }]);
	});
});

describe('dropdowns', () => {
	const search = (method: string, ...args: string[]) =>
		engine.dropdown('threatFox', method, {}, ...args) as Promise<{
			results: unknown;
			paginationToken?: string;
		}>;

	test('families are found by label, name or alias', async () => {
		expect(pluck((await search('searchMalware', ' KITELOADER')).results, 'value')).toEqual([
			'win.paperkite',
		]);
		expect((await search('searchMalware', '.*')).results).toEqual([]);
	});

	test('tags leave out the empty one, and come in pages', async () => {
		expect(pluck((await search('searchTags')).results, 'value')).toEqual([
			'c2',
			'elf',
			'Paper Kite',
		]);
		sandbox.threatFox.add('a.example', { tags: Array.from({ length: 600 }, (_, at) => `t${at}`) });
		const { results, paginationToken } = await search('searchTags');
		expect(results).toHaveLength(500);
		expect((await search('searchTags', '', paginationToken!)).results).toHaveLength(103);
	});

	test('IOC types follow the threat type', async () => {
		expect(pluck(await engine.dropdown('threatFox', 'getThreatTypes'), 'value')).toEqual([
			'botnet_cc',
			'cc_skimming',
			'payload',
			'payload_delivery',
		]);
		const parameters = { resource: 'ioc', operation: 'submit', threatType: 'cc_skimming' };
		expect(pluck(await engine.dropdown('threatFox', 'getIocTypes', parameters), 'value')).toEqual([
			'auto',
			'domain',
		]);
	});

	test('a failure is an error, not an empty list', async () => {
		sandbox.alwaysAnswer(html());
		await expect(search('searchTags')).rejects.toThrow('cannot be read');
	});
});
