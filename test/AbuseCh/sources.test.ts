import type { IDataObject } from 'n8n-workflow';

import {
	attachedMail,
	attachment,
	htmlPart,
	mail,
	multipart,
	textPart,
	wrapped,
	WRAPPERS,
} from '../shared/indicators/mails';
import { storedFile } from '../support/engine/engine';
import { CONTINUE, EACH, engine, itemsOf, pluck, sandbox } from '../support/engine/testBed';
import { hashOf, HOUR, SAMPLE, SAMPLE_SHA256, stamp } from '../support/sandbox/records';
import { html } from '../support/sandbox/replies';
import { LOOK_UP, lookUpResults, runLookUp } from './perIndicator';

const onItem = (json: IDataObject, parameters: object) =>
	lookUpResults(parameters, { items: [{ json }] });
const lookUp = (value: unknown, options = {}) =>
	lookUpResults({ value: EACH, options }, { items: itemsOf([value]) });
const terms = () => pluck(sandbox.bodies, 'search_term')!.filter(Boolean);
const withFile = async (content: Buffer | string, name = 'reported.eml') => [
	{ json: {}, binary: { data: await storedFile(content, name) } },
];
const places = (results: IDataObject[]) =>
	results.map(({ indicator, found_in }) => [indicator, found_in]);

describe('parent domains', () => {
	test('cost one more request a registrable domain, and a public suffix none', async () => {
		sandbox.threatFox.add('github.io');
		const values =
			'a.c2.example b.c2.example x.y.c2.example user.github.io www.github.io shop.example.co.uk';
		expect(pluck(await lookUp(values), 'verdict')).toEqual([
			...Array(3).fill('listed'),
			...Array(3).fill('not_listed'),
		]);
		expect(terms().sort()).toEqual([...values.split(' '), 'c2.example', 'example.co.uk'].sort());
	});

	test('list their subdomains unless Match Subdomains is off, but never mailboxes', async () => {
		expect(await lookUp('https://a.b.c2.example/x me@a.c2.example')).toMatchObject([
			{ verdict: 'listed', matches: [{ ioc: 'c2.example' }], related: [] },
			{ verdict: 'related' },
		]);
		expect(await lookUp('a.c2.example', { matchSubdomains: false })).toMatchObject([
			{ verdict: 'related', reason: 'parent_domain' },
		]);
	});
});

test('an IOC below Minimum Confidence is related', async () => {
	sandbox.threatFox.add('boss@mail.example');
	expect(
		await lookUp(['192.0.2.15', '192.0.2.1', 'ab'.repeat(32), 'boss@mail.example'], {
			minConfidence: 76,
		}),
	).toMatchObject(
		Array(4).fill({
			verdict: 'related',
			matches: [],
			related_count: 1,
			listed_by: [],
			malware: [],
		}),
	);
	expect(pluck(await lookUp('192.0.2.1', { minConfidence: 75 }), 'verdict')).toEqual(['listed']);
});

test('an older removal does not clear an IOC that is only too weak', async () => {
	sandbox.hunting.remove('192.0.2.15:80', { time_stamp: '2026-01-01 00:00:00 UTC' });
	expect(pluck(await lookUp('192.0.2.15', { minConfidence: 75 }), 'verdict')).toEqual(['related']);
});

test('a URL shows the newest 20 related IOCs, and a domain all', async () => {
	for (let at = 0; at < 30; at++)
		sandbox.threatFox.add(`https://shared.example/${at}`, {
			first_seen: stamp(Date.now() - ((at * 7) % 30) * HOUR),
		});
	const [url, domain] = await lookUp('https://shared.example/other shared.example');
	expect([url.related_count, domain.related_count]).toEqual([30, 30]);
	expect(domain.related).toHaveLength(30);
	expect(pluck(url.related, 'first_seen')).toEqual(
		pluck(domain.related, 'first_seen')!.sort().reverse().slice(0, 20),
	);
});

describe('a rewritten link', () => {
	test.each(['proofpointV3', 'safeLinks', 'bing'] as const)(
		'of %s is one result with its target',
		async (scheme) => {
			const link = WRAPPERS[scheme]('https://c2.example/a');
			const expected = [
				{ verdict: 'listed', target: 'https://c2.example/a', matches: [{ ioc: 'c2.example' }] },
			];
			expect(await lookUp(link)).toMatchObject(expected);
			expect(await onItem({ link }, { source: 'field', fieldName: 'link' })).toMatchObject(
				expected,
			);
		},
	);

	test('is listed when only the outer link is, and a private target is not sent', async () => {
		const link = WRAPPERS.google('https://wiki.corp/secret');
		expect(await lookUp(link)).toMatchObject([
			{ verdict: 'not_listed', target: 'https://wiki.corp/secret' },
		]);
		sandbox.threatFox.add(link);
		expect(await lookUp(link)).toMatchObject([{ verdict: 'listed' }]);
		expect(terms().join()).not.toContain('corp');
	});

	test('is still looked into when the gateway is on the allowlist', async () => {
		expect(
			await lookUp(wrapped('https://c2.example/', 2), { allowlist: 'outlook.com' }),
		).toMatchObject([{ verdict: 'listed' }]);
		expect(terms()).toEqual(['c2.example']);
	});

	test('names the layer that is listed, whatever else its query holds', async () => {
		const phish = 'https://c2.example/login?next=https://bank.example/';
		const redirect = 'https://r.example/go?a=https://ok.example/&u=https://c2.example/x';
		const value = [phish, redirect].map(WRAPPERS.safeLinks).join('\n');
		const [{ listed, text }] = await lookUpResults({ value, summarize: true });
		expect(pluck(listed, 'target')).toEqual([phish, 'https://c2.example/x']);
		expect(String(text).match(/^- hxxps\(:\)\/\/c2.*behind a rewritten link/gm)).toHaveLength(2);
	});

	test('over 10 deep is refused by name, and costs only itself', async () => {
		const text = `${wrapped('https://a.example/', 11)} c2.example`;
		for (const parameters of [{ value: text }, { source: 'text', text }]) {
			const { json } = await runLookUp(parameters, CONTINUE);
			expect(json.map((item) => item.verdict ?? item.error).sort()).toEqual([
				expect.stringContaining('10'),
				'listed',
			]);
		}
	});
});

describe('Input Field', () => {
	const field = (json: IDataObject, fieldName: string, options = {}) =>
		onItem(json, { source: 'field', fieldName, options });

	test('takes several names, names one that is missing, and says where each value stood', async () => {
		const row = {
			src: '192.0.2.1',
			dst: { ip: '192.0.2.1' },
			headers: { 'x-for,warded': 'a.example' },
		};
		expect(places(await field(row, "src , dst.ip,none, headers['x-for,warded']"))).toEqual([
			['192.0.2.1', ['src', 'dst.ip']],
			['a.example', ["headers['x-for,warded']"]],
			[null, ['none']],
		]);
		await expect(field(row, 'a, b')).rejects.toThrow('missing from the item');
	});

	test.each([
		[{ 'a,b': 'c2.example', a: 'x.example' }, 'a,b'],
		[{ headers: { 'x-forwarded-for': 'c2.example' } }, "headers['x-forwarded-for']"],
		[{ 'a b': [{ c: 'c2.example' }] }, '["a b"][0].c'],
		[{ '\uFEFFhost': 'c2.example' }, 'host'],
		[{ '\uFEFF"dst ip"': 'c2.example' }, 'dst ip'],
		[{ from: 'Help Desk <a@c2.example>' }, 'from'],
	])('%j is read by %s', async (json, fieldName) => {
		expect(await field(json, fieldName)).toMatchObject([
			{ indicator: expect.stringContaining('c2.example') },
		]);
	});

	test('Skip Invalid Values passes over what logs hold besides, and Output Field keeps those rows', async () => {
		const items = itemsOf(['-', 'N/A', 'DESKTOP-7', '', null, undefined, {}, 'c2.example']);
		const run = (options: object) =>
			lookUpResults(
				{ source: 'field', fieldName: 'value', options: { skipInvalid: true, ...options } },
				{ items },
			);
		expect(pluck(await run({}), 'indicator')).toEqual(['c2.example']);
		expect(pluck(await run({ outputField: 'intel' }), 'intel')).toMatchObject([
			...Array(7).fill(null),
			{ found: true },
		]);
		expect(await run({ outputField: 'intel', onlyFound: true })).toHaveLength(1);
	});

	test.each([
		'192.0.2.1/443',
		'192.0.2.1(443)',
		'192.0.2.1:443:X1',
		'[c2.example]',
		{ ip: '192.0.2.1' },
	])('Skip Invalid Values does not skip the indicator in %j', async (value) => {
		expect(await field({ value }, 'value', { skipInvalid: true })).toMatchObject([
			{ verdict: 'listed', found_in: ['value'] },
		]);
	});

	test('Skip Invalid Values does not cut off an object with too many indicators', async () => {
		const hosts = Array.from({ length: 100_001 }, (_, at) => `h${at}.example`).join(' ');
		await expect(field({ value: { hosts } }, 'value', { skipInvalid: true })).rejects.toThrow(
			'limit of 100,000 indicators',
		);
	});

	test('several names drop a row with no hit under Only Found, and hint at the array', async () => {
		const { json, hints } = await runLookUp(
			{ source: 'field', fieldName: 'ip, url', options: { outputField: 'intel', onlyFound: true } },
			{ items: [{ json: { ip: '203.0.113.9', url: 'a.example' } }, { json: { ip: '192.0.2.1' } }] },
		);
		expect([pluck(json, 'ip'), hints]).toEqual([['192.0.2.1'], [expect.stringContaining('array')]]);
	});

	test.each([
		['value, vlaue', {}],
		['vlaue', { skipInvalid: true }],
	])('warns of a name in "%s" that no item has', async (fieldName, options) => {
		const { hints } = await runLookUp(
			{ source: 'field', fieldName, options },
			{ items: itemsOf(['a.example', 'b.example']) },
		);
		expect(hints).toEqual([expect.stringContaining('No input item has the field "vlaue"')]);
	});

	test('a misspelt name makes the item incomplete, unless missing values are to be skipped', async () => {
		const summary = (options: object) =>
			onItem(
				{ ip: '203.0.113.9' },
				{ source: 'field', fieldName: 'ip, domian', summarize: true, options },
			);
		expect(await summary({})).toMatchObject([
			{
				verdict: 'incomplete',
				complete: false,
				unchecked: [{ name: 'domian', reason: 'missing_field' }],
			},
		]);
		expect(await summary({ skipInvalid: true })).toMatchObject([{ verdict: 'not_listed' }]);
	});

	test('a cell with two values keeps its array under Output Field, with one hint', async () => {
		const { json, hints } = await runLookUp(
			{ source: 'field', fieldName: 'value', options: { outputField: 'intel' } },
			{ items: itemsOf(['a.example', 'a.example c2.example', 'b.example,c.example']) },
		);
		expect(json.map(({ intel }) => Array.isArray(intel))).toEqual([false, true, true]);
		expect(hints).toEqual([expect.stringContaining('One Result per Item')]);
	});
});

test('Whole Item needs no expression, in Look Up and in Extract', async () => {
	const items = [
		{
			json: { 'process.name': 'x', user: 'j.green', alert: { urls: ['hxxp://c2[.]example/a'] } },
		},
	];
	for (const operation of [LOOK_UP, 'abuseCh.indicator.extract'])
		expect(
			places(await engine.json(operation, { source: 'item', summarize: false }, { items })),
		).toEqual([['http://c2.example/a', ['alert.urls[0]']]]);
});

test("Whole Item leaves out what n8n's Webhook node says about the call itself", async () => {
	const json = { headers: { host: 'n8n.example' }, body: { dst: 'c2.example' } };
	const call = {
		...json,
		webhookUrl: 'https://n8n.example/webhook/a',
		executionMode: 'production',
	};
	expect(pluck(await onItem(call, { source: 'item' }), 'indicator')).toEqual(['c2.example']);
	expect(await onItem(json, { source: 'item' })).toHaveLength(2);
});

describe('files', () => {
	test("a reported mail gives its links, sender and attachments' hashes, and nothing is uploaded", async () => {
		const phish = mail(
			multipart([
				htmlPart('<a href="https://c2.example/a">here</a>', 'base64'),
				attachment('invoice.doc', SAMPLE),
			]),
		);
		const report = mail(multipart([textPart('Is this real?'), attachedMail(phish, 'phish.eml')]), {
			From: 'me@office.corp',
		});
		const results = await lookUpResults(
			{ source: 'file', services: ['threatfox', 'yaraify'] },
			{ items: await withFile(report) },
		);
		expect(places(results.filter(({ found }) => found))).toEqual([
			['https://c2.example/a', ['reported.eml > phish.eml > html']],
			[SAMPLE_SHA256, ['reported.eml > phish.eml > invoice.doc']],
		]);
		expect(sandbox.requests.flatMap(({ parts }) => parts)).toEqual([]);
		expect(terms().join()).not.toContain('corp');
	});

	test('an empty file gets a clear error', async () => {
		await expect(lookUpResults({ source: 'file' }, { items: await withFile('') })).rejects.toThrow(
			'empty file',
		);
	});

	test('Include Files looks up each file on the item but an empty one', async () => {
		const binary = {
			a: await storedFile(SAMPLE, 'a.doc'),
			b: await storedFile('', 'b.txt'),
			c: await storedFile('c'),
		};
		const results = await lookUpResults(
			{ source: 'text', text: 'Hello', options: { includeFiles: true } },
			{ items: [{ json: {}, binary }] },
		);
		expect(places(results)).toEqual([
			[SAMPLE_SHA256, ['a.doc']],
			[hashOf('sha256', 'c'), ['c']],
		]);
	});
});

describe('One Result per Item', () => {
	const summarize = (texts: string[], options = {}, settings = {}) =>
		runLookUp({ source: 'item', summarize: true, options }, { items: itemsOf(texts), ...settings });
	const breakSearch = () =>
		(sandbox.fault = ({ body }) => (body.search_term === 'broken.example' ? html() : undefined));

	test('gives the verdict, the counts and a message', async () => {
		const [summary] = (
			await summarize(['c2.example C2.example files.example 192.0.2.7 a.example 10.0.0.1'])
		).json;
		expect(summary).toMatchObject({
			verdict: 'listed',
			complete: true,
			found: true,
			counts: { listed: 1, related: 1, false_positive: 1, not_listed: 1, private: 1, failed: 0 },
			malware: ['win.paperkite'],
			confidence_level: 100,
			listed_by: ['threatfox'],
			listed: [expect.objectContaining({ indicator: 'c2.example', found_in: ['value'] })],
			related: [expect.objectContaining({ indicator: 'files.example' })],
			errors: [],
			text: expect.stringMatching(
				/^Listed by abuse.ch. Indicators: 1 listed, 1 related, 1 removed as false positive, 1 not listed, 1 private.\n- c2\(\.\)example: listed.*\/103\/\n- files\(\.\)example: related \(same host\).*\/104\/\nSources: ThreatFox, last 6 months.$/,
			),
			markdown: expect.stringContaining('- `c2[.]example`: listed'),
			html: expect.stringContaining('<li><code>c2[.]example</code>: listed'),
		});
	});

	test('has one shape whatever the item held, and takes the worst verdict', async () => {
		const { json } = await summarize([
			'c2.example',
			'files.example 192.0.2.7',
			'192.0.2.7 a.example',
			'a.example 10.0.0.1',
			'10.0.0.1',
			'hello',
		]);
		expect(pluck(json, 'verdict')).toEqual([
			'listed',
			'related',
			'false_positive',
			'not_listed',
			'private',
			'no_indicators',
		]);
		expect(new Set(json.map((summary) => Object.keys(summary).join())).size).toBe(1);
		expect(JSON.stringify(json)).not.toMatch(/clean|safe/i);
	});

	test('counts a repeat in a list once', async () => {
		expect(
			await lookUpResults({ value: 'c2.example, c2[.]example', summarize: true }),
		).toMatchObject([{ counts: { listed: 1 }, listed: [{}] }]);
	});

	test('with a failure is still listed if something is, and otherwise an error', async () => {
		breakSearch();
		const { json, errorItems } = await summarize(
			['broken.example c2.example', 'broken.example files.example'],
			{ onlyFound: true },
			{ onError: 'continueErrorOutput' },
		);
		expect(json).toMatchObject([
			{
				verdict: 'listed',
				counts: { failed: 1 },
				errors: [{ details: { indicator: 'broken.example' } }],
				text: expect.stringContaining('1 could not be checked'),
			},
		]);
		expect(errorItems).toMatchObject([
			{ pairedItem: { item: 1 }, json: { error: expect.stringContaining('cannot be read') } },
		]);
		expect(pluck((await summarize(['broken.example c2.example'])).json, 'found')).toEqual([true]);
	});

	test('goes into Output Field, and Only Found drops the rest', async () => {
		const { json } = await summarize(['files.example', 'c2.example'], {
			outputField: 'intel',
			onlyFound: true,
		});
		expect(json).toMatchObject([{ value: 'c2.example', intel: { verdict: 'listed' } }]);
	});
});
