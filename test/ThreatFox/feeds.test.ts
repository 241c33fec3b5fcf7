import { engine, locator, pluck, sandbox, warnings } from '../support/engine/testBed';
import { SAMPLE_SHA256, TIN_MOTH } from '../support/sandbox/records';
import { html } from '../support/sandbox/replies';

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

test('the allowlist covers a malformed IOC too', async () => {
	sandbox.threatFox.add('!z!.corp.example');
	expect(await recent({ filters: { allowlist: 'corp.example' } })).toHaveLength(6);
});

test('filters come before Limit, so the service is asked for its maximum', async () => {
	const json = await engine.json('threatFox.ioc.getByTag', {
		tag: locator('c2'),
		limit: 1,
		filters: { iocTypes: ['ip:port'] },
	});
	expect(pluck(json, 'id')).toEqual(['101']);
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
			ips: ['192.0.2.1', '192.0.2.15'],
			domains: ['c2.example', 'myfiles.example'],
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
		const json = await engine.json(`threatFox.ioc.${operation}`, {
			...parameters,
			output: 'blocklist',
			filters: { iocTypes: ['ip:port'] },
		});
		expect(json).toMatchObject([{ ips: ['192.0.2.1'], domains: [] }]);
	});

	test.each([
		['blocklist', { ips: [], domains: [], urls: [], hashes: [], skipped: [], truncated: false }],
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
		const json = await engine.json('threatFox.ioc.getByMalware', {
			malware: locator('elf.tinmoth'),
			output,
		});
		expect(JSON.stringify(json).includes(sign)).toBe(true);
		expect(warnings()).toEqual([expect.stringContaining('maximum of 1,000')]);
	});
});
