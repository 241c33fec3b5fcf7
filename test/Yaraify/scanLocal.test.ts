import { createHash } from 'node:crypto';

import { lockedZipOf } from '../shared/files/inputs';
import { attachment, htmlPart, mail, multipart, textPart } from '../shared/indicators/mails';
import { advanceClock, CONTINUE, EACH, engine, pluck, sandbox } from '../support/engine/testBed';
import { bytes, docxOf, pdfOf, zipOf } from '../support/fixtures/documents';
import { compoundFileOf } from '../support/fixtures/outlook';
import { uuidOf } from '../support/sandbox/records';
import { html } from '../support/sandbox/replies';
import {
	itemWith,
	MARKER,
	MARKER_RULE,
	own,
	publish,
	SCAN_LOCAL,
	scanLocally,
} from './yara/scanLocally';

const packed = (name: string, content: Buffer | string) => zipOf({ [name]: content });
const placesOf = async (content: Buffer | string, parameters = own()) =>
	pluck((await scanLocally(content, parameters)).matches, 'found_in');

test('a public rule matches a file in a zip in a mail, and only the archive is asked for', async () => {
	const reported = mail(
		multipart([textPart('Hello'), attachment('a.zip', packed('a.js', MARKER))]),
	);
	expect(await scanLocally(reported)).toEqual({
		file_name: 'file',
		sha256_hash: createHash('sha256').update(reported).digest('hex'),
		matched: true,
		yara_matches: ['win_paperkite'],
		matches: [
			{
				rule_name: 'win_paperkite',
				found_in: 'file > a.zip > a.js',
				author: 'Sandbox',
				description: 'Matches an invented marker',
				reference: null,
				yarahub_uuid: uuidOf(1),
			},
		],
		rules_loaded: 1,
		rules_skipped: 0,
		complete: true,
		unchecked: [],
		summary: 'Matched: YARA win_paperkite. A match is a hint, not a verdict.',
		html: expect.stringContaining('⚠ Matched: YARA win_paperkite.<'),
	});
	expect(sandbox.requests).toMatchObject([{ method: 'GET', service: 'rules' }]);
});

test('own rules need no request, and no match proves nothing', async () => {
	expect(await scanLocally('harmless', own(`\uFEFF${MARKER_RULE}\r\n`))).toMatchObject({
		matched: false,
		complete: true,
		summary: 'Nothing matched, which does not rule out a threat.',
	});
	expect(sandbox.requests).toEqual([]);
});

test('an own global rule or a repeated name does not touch the public rules', async () => {
	const ruleText = 'global rule win_paperkite { condition: filesize > 1MB }';
	expect(await scanLocally(MARKER, { rules: 'both', ruleText })).toMatchObject({
		yara_matches: ['win_paperkite'],
		rules_loaded: 2,
	});
	expect(await scanLocally(MARKER, { rules: 'both', ruleText: MARKER_RULE })).toMatchObject({
		yara_matches: ['marker', 'win_paperkite'],
	});
});

test('a private rule is not named, and any meta is read', async () => {
	const ruleText = `private ${MARKER_RULE}
		rule outer {
			meta: author = "Zoë\\n" author = "Other" id = 9223372036854775807 yarahub_reference_link = "https://example.org/"
			condition: marker
		}`;
	expect((await scanLocally(MARKER, own(ruleText))).matches).toMatchObject([
		{ rule_name: 'outer', author: 'Zoë\n', reference: 'https://example.org/' },
	]);
});

test.each([
	[`${MARKER_RULE}\n\nrule b { condition: and }`, 'has an error on line 3'],
	['rule a { strings: $a = /a{b/ condition: $a }', 'has an error on line 1'],
	['// rule a { condition: true }', 'holds no rule'],
])('the own rules %j are refused before any request', async (ruleText, fault) => {
	await expect(scanLocally(MARKER, { rules: 'both', ruleText })).rejects.toThrow(
		`'Rule Text' ${fault}`,
	);
	expect(sandbox.requests).toEqual([]);
});

test('each item is scanned with its own rules', async () => {
	const names = Array.from({ length: 20 }, (_, at) => `rule_${at % 18}`);
	const { binary } = await itemWith(MARKER);
	const items = names.map((name) => ({
		json: { value: MARKER_RULE.replace('marker', name) },
		binary,
	}));
	const results = await engine.json(SCAN_LOCAL, own(EACH), { items });
	expect(pluck(results, 'yara_matches')).toEqual(names.map((name) => [name]));
});

test('each file of an item gives a result, and a missing one costs only itself', async () => {
	const [a, b] = await Promise.all([itemWith(MARKER, 'a'), itemWith('other', 'b')]);
	const items = [{ json: {}, binary: { a: a.binary.data, b: b.binary.data } }, { json: {} }];
	const all = await engine.json(SCAN_LOCAL, { ...own(), binaryPropertyName: '*' }, { items });
	expect(all).toMatchObject([
		{ file_name: 'a', matched: true },
		{ file_name: 'b', matched: false },
	]);
	const named = { ...own(), binaryPropertyName: 'c, a' };
	expect(await engine.json(SCAN_LOCAL, named, { items: [items[0]], ...CONTINUE })).toMatchObject([
		{ details: { binary_field: 'c' } },
		{ matched: true },
	]);
});

test('an AI agent is told what a match means', async () => {
	const everyFile = { ...own(), binaryPropertyName: '*' };
	const [answer] = await engine.json(SCAN_LOCAL, everyFile, { asTool: true });
	expect(JSON.stringify(answer)).toContain('"caveat":"A match is a hint');
});

describe('the public rules', () => {
	test('that do not compile are skipped and counted', async () => {
		publish({
			'broken.yar': 'rule broken { condition: ',
			'good.yar': `${MARKER_RULE} rule other { condition: false }`,
			'global.yar': 'global rule marker { condition: false }',
			'outside.yar': 'rule a { condition: filename == "a" } rule b { condition: a }',
			'README.md': 'No rule',
		});
		expect(await scanLocally(MARKER)).toMatchObject({
			yara_matches: ['marker'],
			rules_loaded: 3,
			rules_skipped: 3,
		});
		expect((await scanLocally('other')).summary).toContain('3 public rules could not be run.');
	});

	test('are an error if none compiles', async () => {
		publish({ 'broken.yar': 'rule {' });
		await expect(scanLocally(MARKER)).rejects.toThrow('holds no rule that can be run');
	});

	test('follow the archive after 5 minutes, and outlast an outage', async () => {
		publish({ 'a.yar': MARKER_RULE });
		await scanLocally(MARKER);
		publish({ 'a.yar': MARKER_RULE.replace('marker', 'newer') });
		expect((await scanLocally(MARKER)).yara_matches).toEqual(['marker']);
		advanceClock(301_000);
		expect((await scanLocally(MARKER)).yara_matches).toEqual(['newer']);
		expect(sandbox.requests).toHaveLength(2);

		sandbox.alwaysAnswer(html());
		advanceClock(3_600_000);
		expect(await scanLocally(MARKER)).toMatchObject({
			yara_matches: ['newer'],
			complete: false,
			caveat: expect.any(String),
			summary: expect.stringContaining('out of date'),
		});
	});
});

describe('what is scanned', () => {
	test('an encoded body is, and a plain one is not named twice', async () => {
		expect(
			await placesOf(
				mail(multipart([textPart(MARKER, 'base64'), htmlPart(`<p id="${MARKER}">`, 'base64')])),
			),
		).toEqual(['file > text', 'file > html']);
		expect(await placesOf(mail(textPart(MARKER, '8bit')))).toEqual(['file']);
	});

	test("a document's own XML is", async () => {
		expect(await placesOf(docxOf({ text: MARKER }))).toContain('file > word/document.xml');
	});

	test('a file in a PDF is', async () => {
		expect(await placesOf(pdfOf({ files: { 'a.js': MARKER } }))).toContain('file > a.js');
	});

	test('a locked zip is, with a password from the options or from the item', async () => {
		const locked = await lockedZipOf('a.js', Buffer.from(MARKER), 'kite42');
		expect(await scanLocally(locked, own())).toMatchObject({
			matched: null,
			complete: false,
			unchecked: [{ name: 'file > a.js', reason: 'encrypted' }],
			summary: 'The scan is incomplete: 1 part could not be checked.',
		});
		expect(
			(await scanLocally(locked, { ...own(), options: { passwords: 'kite42' } })).matched,
		).toBe(true);
		const items = [{ ...(await itemWith(locked)), json: { text: 'The password is kite42' } }];
		expect(await engine.json(SCAN_LOCAL, own(), { items })).toMatchObject([{ matched: true }]);
	});

	const noise = Buffer.alloc(500, '\x01\x02\x80\x03', 'latin1');
	test.each([
		['data in no known format', noise],
		['a damaged picture', bytes(Buffer.from('89504e470d0a1a0a', 'hex'), noise)],
		['a page with a script', Buffer.from('<html><script>go()</script></html>')],
	])('%s is scanned whole', async (_, content) => {
		expect(await scanLocally(packed('a.html', content), own())).toMatchObject({
			matched: false,
			complete: true,
		});
	});

	test.each([
		['old Office', compoundFileOf({ Macros: noise })],
		['ACE', bytes('\0\0\0\0\0\0\0**ACE**', noise)],
	])('a file of %s may hold more, so it is scanned and unchecked', async (_, content) => {
		expect(
			await scanLocally(content, own('rule any_file { condition: filesize > 0 }')),
		).toMatchObject({
			matched: true,
			complete: false,
			unchecked: [{ name: 'file', reason: 'unsupported' }],
		});
	});
});
