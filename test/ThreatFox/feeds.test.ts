import { engine, itemsOf, locator, pluck, sandbox, warnings } from '../support/engine/testBed';
import { DAY, SAMPLE_SHA256, stamp, TIN_MOTH } from '../support/sandbox/records';
import { html, json, ok, says } from '../support/sandbox/replies';

const recent = (parameters: object) => engine.json('threatFox.ioc.getRecent', parameters);

test.each([
	[{ iocTypes: ['url', 'sha256_hash'] }, ['106', '104']],
	[{ iocTypes: '={{ "URL, Domain" }}' }, ['105', '104', '103']],
	[{ threatTypes: ['payload_delivery'] }, ['105', '104']],
	[{ malware: ' ELF.TinMoth ' }, ['106', '102']],
	[{ malware: 'nothing; paper kite' }, ['105', '104', '103', '101']],
	[{ tags: 'paper kite\r\nELF' }, ['106', '103']],
	[{ minConfidence: 76 }, ['103']],
	[{ excludeCompromised: true }, ['106', '104', '103', '102', '101']],
	[{ allowlist: 'files.example, 192.0.2.0/29' }, ['106', '105', '103', '102']],
	[{ iocTypes: ['domain'], excludeCompromised: true }, ['103']],
	[{ iocTypes: [], tags: '', minConfidence: 0 }, ['106', '105', '104', '103', '102', '101']],
])('the filters %j', async (filters, ids) => {
	expect(pluck(await recent({ filters }), 'id')).toEqual(ids);
});

test.each([
	[{}, []],
	[{ maxAgeDays: 2 }, ['quiet.example']],
	[{ excludePopular: true }, ['google.com', 'https://github.com/', '8.8.8.8:53']],
	[{ excludeCompromisedSites: true }, ['shop.example', 'https://shop.example']],
])('%j leaves out %j, in lists and in the trigger', async (filters, leftOut) => {
	const trigger = engine.trigger({ filters });
	await trigger.poll();
	const { threatFox } = sandbox;
	const before = threatFox.iocs.length;
	const first_seen = stamp(Date.now() - 2.5 * DAY);
	threatFox.add('quiet.example', { first_seen });
	threatFox.add('busy.example', { first_seen, last_seen: stamp(Date.now()) });
	for (const value of ['google.com', 'https://github.com/', '8.8.8.8:53', 'https://github.com/a'])
		threatFox.add(value);
	for (const value of [
		'shop.example',
		'https://shop.example',
		'https://shop.example/a',
		'192.0.2.9:80',
	])
		threatFox.add(value, { is_compromised: true, threat_type: 'payload_delivery' });
	const kept = threatFox.iocs
		.slice(before)
		.map(({ ioc }) => ioc)
		.filter((value) => !(leftOut as string[]).includes(value));
	const isAdded = (item: { id?: unknown }) => Number(item.id) > 106;
	expect(pluck((await recent({ days: 3, filters })).filter(isAdded), 'ioc')?.reverse()).toEqual(
		kept,
	);
	// A poll asks only for the last day.
	expect(pluck(await trigger.poll(), 'ioc')).toEqual(
		kept.filter((value) => !/^(quiet|busy)/.test(value)),
	);
});

test('the allowlist covers a malformed IOC too', async () => {
	sandbox.threatFox.add('!z!.corp.example');
	expect(await recent({ filters: { allowlist: 'corp.example' } })).toHaveLength(6);
});

test('filters come before Limit, so the service is asked for its maximum', async () => {
	const items = await engine.json('threatFox.ioc.getByTag', {
		tag: locator('c2'),
		limit: 1,
		filters: { iocTypes: ['ip:port'] },
	});
	expect(pluck(items, 'id')).toEqual(['101']);
	expect(sandbox.bodies[0].limit).toBe(1000);
});

describe('Exclude False Positives', () => {
	const filters = { excludeFalsePositives: true, iocTypes: ['ip:port'] };

	test('leaves out exactly what was removed since it was seen', async () => {
		sandbox.hunting.remove('192.0.2.1:443');
		sandbox.hunting.remove('192.0.2.15:8080');
		sandbox.threatFox.add('192.0.2.7:443');
		expect(pluck(await recent({ filters }), 'ioc')).toEqual(['192.0.2.7:443', '192.0.2.15:80']);
	});

	test('lets nothing pass when the list cannot be had', async () => {
		sandbox.alwaysAnswer(html(503), 'get_fplist');
		await expect(recent({ filters })).rejects.toThrow('Hunting had a server error');
	});
});

describe('exports', () => {
	test('a blocklist is sorted and distinct, ignores Limit, and reports what it cannot hold', async () => {
		for (const value of [
			'192.0.2.1:80',
			'C2.example',
			'!z!.bad.example',
			'a@b.example',
			'10.0.0.1:80',
		])
			sandbox.threatFox.add(value);
		sandbox.threatFox.add('abc', { ioc_type: 'ja4' });
		const [list] = await recent({ output: 'blocklist', limit: 1 });
		expect(list).toEqual({
			ips: ['192.0.2.1'],
			domains: ['c2.example'],
			dropped: { compromised_site: 1, email: 1, low_confidence: 1, malformed: 2, private: 1 },
			urls: ['https://files.example/u/a.exe'],
			hashes: ['ab'.repeat(32)],
			skipped: expect.any(Array),
			truncated: false,
		});
		expect(pluck(list.skipped, 'ioc')).toEqual([
			'abc',
			'10.0.0.1:80',
			'a@b.example',
			'!z!.bad.example',
		]);
		expect(pluck(await recent({}), 'ioc')).toContain('!z!.bad.example');
	});

	test.each([
		['search', { searchTerm: '192.0.2.1:' }],
		['searchByHash', { hash: SAMPLE_SHA256 }],
		['getByTag', { tag: locator('c2') }],
		['getByMalware', { malware: locator('win.paperkite') }],
	])('%s takes filters and exports too', async (operation, parameters) => {
		const items = await engine.json(`threatFox.ioc.${operation}`, {
			...parameters,
			output: 'blocklist',
			filters: { iocTypes: ['ip:port'] },
		});
		expect(items).toMatchObject([{ ips: ['192.0.2.1'], domains: [] }]);
	});

	test.each([
		[
			'blocklist',
			{
				ips: [],
				domains: [],
				urls: [],
				hashes: [],
				dropped: { filtered: 6 },
				skipped: [],
				truncated: false,
			},
		],
		['stix', { type: 'bundle', id: expect.stringMatching(/^bundle--/) }],
		['misp', { Event: expect.objectContaining({ Attribute: [] }) }],
	])('an empty list gives one empty %s', async (output, empty) => {
		expect(await recent({ output, filters: { tags: 'none' } })).toEqual([empty]);
	});

	test.each([
		['blocklist', '"truncated":true'],
		['stix', 'The list is truncated'],
		['misp', 'The list is truncated'],
	])("%s says when the service's cap was reached", async (output, sign) => {
		for (let at = 0; at < 1000; at++) sandbox.threatFox.add(`host-${at}.example`, TIN_MOTH);
		const items = await engine.json('threatFox.ioc.getByMalware', {
			malware: locator('elf.tinmoth'),
			output,
		});
		expect(JSON.stringify(items).includes(sign)).toBe(true);
		expect(warnings()).toEqual([expect.stringContaining('maximum of 1,000')]);
	});
});

describe("MISP's galaxy tag", () => {
	const NAMES = {
		'elf.mirai': 'Mirai',
		'win.mirai': 'MIRAI',
		'jar.mirai': 'Mirai',
		'elf.twin': 'Twin',
		'elf.twin_v2': 'Twin',
	};
	const families = Object.entries(NAMES).map(([malware, malware_printable]) => ({
		malware,
		malware_printable,
	}));
	const addIocs = () =>
		families.forEach((family, at) =>
			sandbox.threatFox.add(`${at}.example`, { ...family, tags: ['new'] }),
		);
	const clustersIn = (items: unknown) =>
		JSON.stringify(items)
			.match(/(?<=malpedia=\\")[^\\]+/g)
			?.sort();
	const misp = { output: 'misp', filters: { tags: 'new' } };

	test('names the platform where several share the name, in lists and in the trigger', async () => {
		sandbox.alwaysAnswer(
			ok(Object.fromEntries(families.map(({ malware, ...rest }) => [malware, rest]))),
			'malware_list',
		);
		const trigger = engine.trigger(misp);
		await trigger.poll();
		addIocs();
		await recent({ output: 'stix' });
		expect(sandbox.queries).not.toContain('malware_list');
		const clusters = ['MIRAI (Windows)', 'Mirai', 'Mirai (ELF)', 'Twin', 'Twin'];
		expect(clustersIn(await recent(misp))).toEqual(clusters);
		expect(clustersIn(await trigger.poll())).toEqual(clusters);
		expect(sandbox.queries.filter((query) => query === 'malware_list')).toHaveLength(1);
	});

	test('has the bare name, with a warning, when the families cannot be had', async () => {
		addIocs();
		sandbox.alwaysAnswer(html(), 'malware_list');
		expect(clustersIn(await recent(misp))).toEqual(Object.values(NAMES).sort());
		expect(warnings()).toEqual([expect.stringContaining('may lack their platform')]);
	});
});

describe('a filter that would be silently off, or keep nothing', () => {
	test.each(['malware', 'tags', 'iocTypes', 'threatTypes', 'watchlist'])(
		'%s by an expression that finds nothing is an error',
		async (name) => {
			for (const expression of [
				'={{ $json.missing }}',
				'={{ [] }}',
				'={{ $json.a }},{{ $json.b }}',
			])
				await expect(recent({ filters: { [name]: expression } })).rejects.toThrow('lacks a value');
			expect(sandbox.requests).toEqual([]);
		},
	);

	test('so is a Watchlist that was added and left blank', async () => {
		for (const watchlist of ['', ' \n'])
			await expect(recent({ filters: { watchlist } })).rejects.toThrow("'Watchlist' lacks a value");
	});

	test('so is an allowlist made of missing fields, but not an empty array', async () => {
		await expect(
			recent({ filters: { allowlist: '={{ $json.a }},{{ $json.b }}' } }),
		).rejects.toThrow('lacks a value');
		expect(await recent({ filters: { allowlist: '={{ [] }}' } })).toHaveLength(6);
	});

	test('an agent may leave a filter empty', async () => {
		const filters = { tags: "={{ $fromAI('value') }}" };
		const [{ answer }] = await engine.json(
			'threatFox.ioc.getRecent',
			{ filters },
			{ asTool: true, items: itemsOf(['']) },
		);
		expect(answer).toHaveLength(6);
	});

	test('only misspelt families are an error, and a quiet family is not', async () => {
		await expect(recent({ filters: { malware: 'Cobalt Strik' } })).rejects.toThrow(
			'names no family',
		);
		await expect(engine.trigger({ filters: { malware: 'Cobalt Strik' } }).poll()).rejects.toThrow(
			'names no family',
		);
		expect(await recent({ filters: { malware: 'Cobalt Strik, Unknown Malware' } })).toEqual([]);
		expect(sandbox.queries.filter((query) => query === 'malware_list')).toHaveLength(1);
	});
});

test.each(['blocklist', 'list', 'stix', 'misp'])(
	'an empty recent feed as %s is an error',
	async (output) => {
		sandbox.alwaysAnswer(says('no_result'));
		await expect(recent({ output })).rejects.toThrow('came back empty');
	},
);

describe('a family', () => {
	const byFamily = (name: string, parameters = {}) =>
		engine.json('threatFox.ioc.getByMalware', {
			malware: locator(name),
			returnAll: true,
			...parameters,
		});
	const addMany = (count: number) => {
		for (let at = 0; at < count; at++) sandbox.threatFox.add(`host-${at}.example`, TIN_MOTH);
	};

	test('over the cap says so on its items, filtered or not', async () => {
		addMany(1200);
		expect(pluck(await byFamily('elf.tinmoth'), 'truncated')).toEqual(Array(1000).fill(true));
		expect(
			await byFamily('elf.tinmoth', { filters: { watchlist: 'host-999.example' } }),
		).toMatchObject([{ truncated: true }]);
		expect(await byFamily('elf.tinmoth', { filters: { watchlist: 'host-1.example' } })).toEqual([]);
		expect(warnings()).toHaveLength(3);
		expect(
			pluck(await byFamily('elf.tinmoth', { returnAll: false, limit: 1 }), 'truncated'),
		).toEqual([undefined]);
	});

	test('is truncated when query_info gives a lower maximum', async () => {
		const data = sandbox.threatFox.iocs.slice(0, 2);
		sandbox.alwaysAnswer(
			json({ query_status: 'ok', query_info: { result_count: 2, result_max: '2' }, data }),
		);
		expect(pluck(await byFamily('elf.tinmoth'), 'truncated')).toEqual([true, true]);
	});

	test.each([
		[1, 0],
		[37, 0],
		[999, 0],
		[600, 5],
	])(
		'of %i IOCs comes whole when a higher limit gets a 502 (a stray one at request %i)',
		async (count, stray) => {
			sandbox.threatFox.iocs = [];
			addMany(count);
			sandbox.fault = ({ body }) =>
				Number(body.limit) > count || sandbox.requests.length === stray ? html(502) : undefined;
			expect(
				await byFamily('elf.tinmoth', { output: 'list', listFormat: 'domains' }),
			).toMatchObject([{ count, truncated: false }]);
			expect(sandbox.requests.length).toBeLessThan(stray ? 30 : 16);
		},
	);

	test.each(['TinMoth', ' ELF.TinMoth ', 'tinm'])('is found by the name "%s"', async (name) => {
		expect(pluck(await byFamily(name), 'id')).toEqual(['106', '102']);
	});

	test('by an ambiguous or unknown name is an error that says so', async () => {
		await expect(byFamily('t')).rejects.toThrow(/several families.*win\.paperkite.*elf\.tinmoth/);
		await expect(byFamily('Nobody')).rejects.toThrow('not a family that ThreatFox knows');
		expect(sandbox.queries).toEqual(['get_label', 'get_label']);
	});
});

test('tags stay what they are', async () => {
	sandbox.threatFox.add('a.example', {
		tags: ['c2', 2024, '__proto__', 'av_scan', 'sample_repo_url', ''],
	});
	const odd = ['2024', '__proto__', 'av_scan', 'sample_repo_url'];
	expect((await recent({ limit: 1 }))[0].tags).toEqual(['c2', ...odd]);
	expect(pluck(await engine.json('threatFox.tag.getAll'), 'tag')?.sort()).toEqual(
		[...odd, 'Paper Kite', 'c2', 'elf'].sort(),
	);
});

test('a removal on another platform cancels nothing here', async () => {
	sandbox.hunting.remove('https://files.example/u/a.exe', { platform: 'URLhaus' });
	sandbox.hunting.remove('c2.example', { platform: 'threatfox' });
	const filters = { excludeFalsePositives: true, iocTypes: ['url', 'domain'] };
	expect(pluck(await recent({ filters }), 'id')).toEqual(['105', '104']);
});

test('Selected Fields that were picked for another record are ignored', async () => {
	expect(await recent({ output: 'fields', fields: ['color', 'ioc'], limit: 1 })).toEqual([
		{ id: '106', ioc: 'ab'.repeat(32) },
	]);
});

test('the watchlist keeps only IOCs on our own domains and ranges, in lists and in the trigger', async () => {
	const filters = { watchlist: 'Files[.]Example\r\n192.0.2.0/29' };
	expect(await recent({ filters })).toMatchObject([
		{ id: '104', ioc_type: 'url', watched_host: 'files.example' },
		{ id: '101', watched_host: '192.0.2.1' },
	]);
	const trigger = engine.trigger({ filters });
	await trigger.poll();
	for (const value of ['shop.files.example', 'other.example', '192.0.2.3:22', 'cd'.repeat(16)])
		sandbox.threatFox.add(value);
	expect(pluck(await trigger.poll(), 'ioc')).toEqual(['shop.files.example', '192.0.2.3:22']);
});
