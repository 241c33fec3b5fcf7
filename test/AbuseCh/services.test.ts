import type { IDataObject } from 'n8n-workflow';

import { CONTINUE, pluck, sandbox } from '../support/engine/testBed';
import { hashOf, SAMPLE, SAMPLE_SHA256 } from '../support/sandbox/records';
import { html, json, ok } from '../support/sandbox/replies';
import { ERROR_PAGE } from '../support/sandbox/urlhaus';
import { lookUpResults, runLookUp } from './perIndicator';

const services = ['threatfox', 'urlhaus', 'malwarebazaar'];
const lookUp = (value: string, options = {}, more = {}) =>
	lookUpResults({ value, options, services, ...more });
const sentTo = (name: string) =>
	sandbox.requests.filter(({ service }) => service === name).map(({ body }) => body);

describe.each(['service', 'recentFeed', 'fullExport'])('URLhaus with searchIn %s', (searchIn) => {
	const whenAsked = (verdict: string) => (searchIn === 'service' ? verdict : 'not_listed');

	test.each([
		['https://shared.example/u/Drop.exe', 'listed'],
		['http://shared.example/u/Drop.exe/', 'listed'],
		['https://shared.example/u/drop.exe', 'related'],
		['shared.example', 'related'],
		['a.shared.example', 'not_listed'],
		['https://shared.example/u/Drop.exe?id=4', 'listed'],
		['http://old.example/gone.exe?id=4', whenAsked('related')],
		['198.51.100.77', 'listed'],
		['198.51.100.77:8080', 'listed'],
		['198.51.100.77:22', 'related'],
		['http://198.51.100.77:8080/other', 'related'],
		['http://old.example/gone.exe', whenAsked('listed')],
		['203.0.113.4', whenAsked('related')],
		[hashOf('md5', SAMPLE), whenAsked('listed')],
		[hashOf('sha256', ERROR_PAGE), whenAsked('related')],
		['2001:db8::1', 'not_listed'],
	])('%s is %s', async (value, verdict) => {
		sandbox.urlhaus.add('http://203.0.113.4/a', { url_status: 'offline' });
		const found = verdict === 'listed';
		expect(await lookUp(value, { searchIn }, { services: ['threatfox', 'urlhaus'] })).toMatchObject(
			[{ verdict, listed_by: found ? ['urlhaus'] : [], urlhaus: { found } }],
		);
		if (searchIn !== 'service')
			expect(sentTo('urlhaus').filter((body) => Object.keys(body).length > 0)).toEqual([]);
	});
});

test('URLhaus is asked for a host once, and for a whole URL only when that answer is cut short and lacks it', async () => {
	for (let at = 0; at < 120; at++) sandbox.urlhaus.add(`http://busy.example/${at}`);
	const results = await lookUp(
		'https://shared.example/secret shared.example http://busy.example/119 http://me:password@busy.example/0#top busy.example',
	);
	expect(pluck(results, 'verdict')).toEqual(['related', 'related', 'listed', 'listed', 'related']);
	expect(new Set(sentTo('urlhaus'))).toEqual(
		new Set([
			{ host: 'shared.example' },
			{ host: 'busy.example' },
			...[
				'http://busy.example/0',
				'https://busy.example/0',
				'http://busy.example',
				'https://busy.example',
			].flatMap((url) => [{ url }, { url: `${url}/` }]),
		]),
	);
	const { related, url_count } = results[3].urlhaus as IDataObject;
	expect([(related as []).length, url_count]).toEqual([20, 120]);
});

test('all sources merge into one result, and into the summary', async () => {
	const listed_by = ['threatfox', 'urlhaus', 'malwarebazaar', 'yaraify'];
	expect(await lookUp(SAMPLE_SHA256, {}, { services: listed_by })).toMatchObject([
		{
			listed_by,
			malware: ['win.paperkite', 'PaperKite'],
			tags: ['c2', 'exe', 'PaperKite'],
			malwarebazaar: { found: true, file_name: 'invoice.exe' },
		},
	]);
	const [summary] = await lookUpResults({
		value: `${SAMPLE_SHA256} 198.51.100.77`,
		summarize: true,
		services: listed_by,
	});
	expect(summary).toMatchObject({
		listed_by,
		text: expect.stringMatching(
			/urlhaus\.abuse\.ch\/url\/503\/\nSources: ThreatFox.*URLhaus.*MalwareBazaar.*YARAify/,
		),
	});
});

test('MalwareBazaar gets only hashes, and neither service anything unless chosen', async () => {
	const sample = sandbox.bazaar.add('only here').sha1_hash;
	expect(await lookUp(`${sample} ${'f'.repeat(40)} c2.example 10.0.0.1`)).toMatchObject([
		{ verdict: 'listed', listed_by: ['malwarebazaar'] },
		{ malwarebazaar: { found: false } },
		{ malwarebazaar: null },
		{ verdict: 'private', malwarebazaar: null, urlhaus: { found: false } },
	]);
	sandbox.requests = [];
	const [plain] = await lookUpResults({ value: sample });
	expect([plain.verdict, 'urlhaus' in plain, sentTo('bazaar'), sentTo('urlhaus')]).toEqual([
		'not_listed',
		false,
		[],
		[],
	]);
});

test.each([
	['URLhaus', 'false_positive', 'listed'],
	['malwarebazaar', 'listed', 'false_positive'],
	['ThreatFox', 'listed', 'listed'],
])('a removal on %s cancels only its own records', async (platform, ...verdicts) => {
	const values = [
		'https://Shared.example/u/Drop.exe',
		sandbox.bazaar.add('x', { first_seen: '2026-01-01 00:00:00' }).md5_hash,
	];
	for (const value of values) sandbox.hunting.remove(value, { platform });
	expect(pluck(await lookUp(values.join(' ')), 'verdict')).toEqual(verdicts);
});

test.each(['host', 'payload', 'get_info'])('when %s fails there is no verdict', async (query) => {
	sandbox.alwaysAnswer(html(), query);
	const { json } = await runLookUp(
		{ value: query === 'host' ? 'a.example' : 'f'.repeat(64), services },
		CONTINUE,
	);
	expect(json).toMatchObject([{ error: expect.stringContaining('cannot be read') }]);
});

test('on a host with over 100 URLs, a URL is found under the other scheme or with a last slash', async () => {
	for (const url of ['https://busy.example/a', 'http://busy.example/b/']) sandbox.urlhaus.add(url);
	for (let at = 0; at < 100; at++) sandbox.urlhaus.add(`http://busy.example/${at}`);
	const values = 'http://busy.example/a https://busy.example/b http://busy.example/c';
	expect(pluck(await lookUp(values), 'verdict')).toEqual(['listed', 'listed', 'related']);
});

test("an old removal on one service does not clear another's weak record", async () => {
	const hash = hashOf('sha256', ERROR_PAGE);
	sandbox.hunting.remove(hash, {
		platform: 'MalwareBazaar',
		time_stamp: '2021-05-01 00:00:00 UTC',
	});
	expect(pluck(await lookUp(hash), 'verdict')).toEqual(['related']);
});

test.each([
	['host', 'a.example', () => json({ query_status: 'ok', url_count: '5', urls: [] })],
	['get_info', 'f'.repeat(64), () => ok([sandbox.bazaar.add('another')])],
	[
		'payload',
		'f'.repeat(32),
		() => json({ query_status: 'ok', ...sandbox.urlhaus.payloads[0].record }),
	],
])('an answer to %s that contradicts the question is an error', async (query, value, reply) => {
	sandbox.alwaysAnswer(reply(), query);
	await expect(lookUp(value)).rejects.toThrow('cannot be read');
});
