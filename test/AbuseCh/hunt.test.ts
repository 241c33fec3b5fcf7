import { randomBytes } from 'node:crypto';
import { buffer } from 'node:stream/consumers';
import { gzipSync } from 'node:zlib';

import type { IDataObject } from 'n8n-workflow';
import { pack } from 'tar-stream';

import { hunt as operation } from '../../nodes/AbuseCh/log/hunt';
import { ListedWords } from '../../nodes/AbuseCh/log/listedWords';
import { LogSearch } from '../../nodes/AbuseCh/log/logSearch';
import { inSlices } from '../../nodes/shared/base/slices';
import { forAgent } from '../../nodes/shared/runtime/agentOutput';
import { storedFile } from '../support/engine/engine';
import { advanceClock, CONTINUE, engine, pluck, sandbox, until } from '../support/engine/testBed';
import { written } from '../support/fixtures/archives';
import { docxOf, pdfOf, xlsxOf, zipOf, type Files } from '../support/fixtures/documents';
import { hashOf, HOUR } from '../support/sandbox/records';
import { says } from '../support/sandbox/replies';
import { zipOf as encryptedZipOf } from '../support/sandbox/zip';
import { wrapped } from '../shared/indicators/mails';
import { BEACON, INBOUND_ATTEMPT, SERVER, VENDOR_EVENTS, WORKSTATION } from './log/vendorEvents';

const HUNT = 'abuseCh.log.hunt';
const URL = 'https://files.example/u/a.exe';
const C2 = '192.0.2.1:443';

async function itemsWith(files: Files) {
	const stored = Object.entries(files).map(
		async ([name, content], at) => [`file${at}`, await storedFile(content, name)] as const,
	);
	return [{ json: {}, binary: Object.fromEntries(await Promise.all(stored)) }];
}

const run = async (files: Files, parameters = {}) =>
	engine.json(HUNT, parameters, { items: await itemsWith(files) });
const hunt = async (files: Files, parameters = {}) => (await run(files, parameters))[0];
const places = ({ hits }: IDataObject) =>
	(hits as IDataObject[]).map((hit) => `${hit.file}:${hit.line_number} ${hit.indicator}`);

test('gives each hit with its line, in a summary or as items, and sends no value', async () => {
	const line = '09:01 GET hxxps://C2[.]example/<b>?a=1 c2.example';
	const files = { 'a.log': `09:00 GET https://ok.example/\n${line}\n` };
	const hit = {
		file: 'a.log',
		line_number: 2,
		line,
		indicator: 'https://c2.example/',
		direction: null,
		asset: null,
		malware: ['win.paperkite'],
		confidence_level: 100,
		link: expect.stringMatching(/^https:\/\/threatfox\.abuse\.ch\/ioc\/\d+/),
	};
	expect(await hunt(files)).toEqual({
		...{ verdict: 'listed', found: true, complete: true, unchecked: [] },
		...{ lines_read: 2, hit_count: 1, hits: [hit], related_count: 0, related: [] },
		...{ direction: null, asset: null },
		...{ sources: ['threatfox', 'urlhaus'], caveat: null },
		text: expect.stringMatching(/1 hit in 2 lines[^]*line 2 of a/),
		markdown: expect.stringContaining('c2[.]example'),
		html: expect.stringContaining('&lt;b&gt;?a=1 c2[.]example'),
	});
	expect(await run(files, { summarize: false })).toEqual([hit]);
	expect(JSON.stringify(pluck(sandbox.requests, 'body'))).not.toContain('.example');
});

test.each<[string, string[], string[]]>([
	[
		'a URL before the next cell',
		[`1;${URL};200`, `${URL},GET`, `2|${URL}|-`],
		[`1 ${URL}`, `2 ${URL}`, `3 ${URL}`],
	],
	['a cell after a URL', ['1;https://ok.example/a;200;c2.example'], ['1 c2.example']],
	['a URL that goes on', [`1 GET ${URL},b 200`, `1,"${URL},b",200`, `${URL}.sig`], []],
	[
		'a title, sep= and a short row',
		['sep=,', 'URL report, May', 'time,url,size', `1,${URL}`, `2,"${URL}",3`],
		[`4 ${URL}`, `5 ${URL}`],
	],
	[
		'repeated and blank names',
		['ip,port,ip,port,,', '192.0.2.1,443,10.0.0.1,22,c2.example,'],
		['2 192.0.2.1', '2 c2.example'],
	],
	[
		'ports under a header',
		['"Dest IP"~"Dest Port"~note', '192.0.2.1~22~"a~b"', '192.0.2.1~443~'],
		[`3 ${C2}`],
	],
	['a row that does not fit its header', ['dst,note,dpt', '192.0.2.1,a,22,443'], ['2 192.0.2.1']],
	[
		'a second header',
		['dst,dpt,spt', '192.0.2.1,22,443', 'dst,spt,dpt', '192.0.2.1,22,443'],
		[`4 ${C2}`],
	],
	[
		'prose that is no header',
		['Request failed, retrying', '1 GET https://ok.example/a,c2.example'],
		['2 c2.example'],
	],
	[
		'Zeek',
		[
			'#fields\tts\tid.resp_h\tid.resp_p',
			'#types\ttime\taddr\tport',
			'1.5\t192.0.2.1\t22',
			'2.5\t192.0.2.1\t443',
		],
		[`4 ${C2}`],
	],
	[
		'W3C',
		[
			'#Fields: time cs-host cs-uri-stem cs(User-Agent)',
			'09:00 files.example /u/a.exe "a b"',
			'09:00 files.example /u/b.exe -',
		],
		['2 http://files.example/u/a.exe'],
	],
	[
		'JSON and key=value',
		[
			'{"dest_ip":"192.0.2.1","url":"http://ok.example/a,b","dest_port":22}',
			'dst=192.0.2.1 dpt=443',
		],
		[`2 ${C2}`],
	],
	[
		'JSON in a quoted cell',
		['id,url,data', '1,,"{""dst"":""192.0.2.1"",""dpt"":22}"', '2,,"a', 'c2.example"'],
		['4 c2.example'],
	],
	[
		'a rewritten link and a hash',
		[`${wrapped(URL, 2)} ${'AB'.repeat(32)}`],
		[`1 ${URL}`, `1 ${'ab'.repeat(32)}`],
	],
	['a column with a number in its name', ['Level 1,dst,dpt', 'a,192.0.2.1,22'], []],
	[
		'a cell over two lines',
		['note,dst,dpt', '"a', 'b",192.0.2.1,22', '"c', 'd",192.0.2.1,443'],
		[`5 ${C2}`],
	],
	[
		'a second header that names no port',
		['time,dst,dpt', '1,192.0.2.1,22', 'time,dst,bytes', '2,192.0.2.1,512'],
		['4 192.0.2.1'],
	],
	[
		'JSON over several lines',
		JSON.stringify(
			[22, 443].map((dpt) => ({ dst: '192.0.2.1', dpt })),
			null,
			1,
		).split('\n'),
		[`7 ${C2}`],
	],
	[
		'encoded PowerShell',
		[`powershell -enc ${Buffer.from(`iwr ${URL}`, 'utf16le').toString('base64')}`],
		[`1 ${URL}`],
	],
	[
		'a mail in base64',
		['Subject: a', 'Content-Transfer-Encoding: base64', '', btoa(`See ${URL}`), '', 'c2.example'],
		[`4 ${URL}`, '6 c2.example'],
	],
	[
		'a subdomain, and a URL with a query',
		['www.c2.example', `${URL}?id=4`],
		['1 www.c2.example', `2 ${URL}?id=4`],
	],
	[
		'a logon from a random port',
		['{"EventID":4624,"IpAddress":"192.0.2.1","IpPort":"51234"}'],
		['1 192.0.2.1'],
	],
	[
		"URLhaus's online URLs",
		['http://198.51.100.77:8080/bin.sh'],
		['1 http://198.51.100.77:8080/bin.sh'],
	],
])('reads %s', async (_, lines, expected) => {
	expect(places(await hunt({ a: lines.join('\n') }))).toEqual(expected.map((hit) => `a:${hit}`));
});

test.each([
	[{}, ['a:1 x.c2.example', 'a:2 c2.example']],
	[{ options: { matchSubdomains: false, minConfidence: 0 } }, ['a:2 c2.example', 'a:3 192.0.2.15']],
	[{ searchIn: 'recentFeed', options: { allowlist: 'x.c2.example' } }, ['a:2 c2.example']],
])('judges as Look Up does with %j', async (parameters, expected) => {
	const summary = await hunt({ a: 'x.c2.example\nc2.example\n192.0.2.15' }, parameters);
	expect(places(summary)).toEqual(expected);
});

test('finds an IOC that was listed since the last hunt', async () => {
	const files = { a: 'new.example' };
	expect(await hunt(files)).toMatchObject({ verdict: 'not_listed', found: false, complete: true });
	sandbox.threatFox.add('new.example');
	advanceClock(HOUR);
	expect(places(await hunt(files))).toEqual(['a:1 new.example']);
});

test('reads UTF-16, gzip, zip and xlsx, nested in any order', async () => {
	const log = 'a\r\n\rc2.example';
	const rows = [['dst', 'dpt', 'note'], [], ['192.0.2.1', '22'], ['192.0.2.1', '443']];
	const summary = await hunt({
		le: Buffer.from(`\uFEFF${log}`, 'utf16le'),
		'be.gz': gzipSync(Buffer.from(`\uFEFF${log}`, 'utf16le').swap16()),
		'z.gz': gzipSync(
			zipOf({
				'a.gz': gzipSync(log),
				empty: '',
				'b.xlsx': xlsxOf({ rows }),
				'__MACOSX/._a.gz': '\0\x05\x16\x07',
			}),
		),
	});
	expect(places(summary)).toEqual([
		...['le', 'be.gz', 'z.gz > a.gz'].map((file) => `${file}:3 c2.example`),
		`z.gz > b.xlsx > Log:4 ${C2}`,
	]);
	expect(summary).toMatchObject({ complete: true, lines_read: 13 });
});

test('names what it could not read, and the rest still counts', async () => {
	const nested = Array.from({ length: 11 }).reduce<Buffer>(
		(inner) => gzipSync(inner),
		Buffer.from('a'),
	);
	const unreadable = {
		'a.evtx': Buffer.from('ElfFile\0\x01\0\x03\0'),
		'a.pdf': pdfOf({ link: URL }),
		'a.docx': docxOf({ text: URL }),
		'locked.zip': await encryptedZipOf([['a.log', 'c2.example']], 'secret'),
		'cut.zip': zipOf({ a: 'c2.example' }).subarray(0, 40),
		'deep.gz': nested,
		'link.log': wrapped(URL.replace('a.exe', 'b'), 12),
	};
	const unchecked = [
		...['a.evtx', 'a.pdf', 'a.docx'].map((name) => ({ name, reason: 'unsupported' })),
		{ name: 'locked.zip > a.log', reason: 'encrypted' },
		{ name: 'cut.zip > a', reason: 'damaged' },
		{ name: 'cut.zip', reason: 'damaged' },
		{ name: 'deep.gz', reason: 'too_large' },
		{ name: 'link.log > line 1', reason: 'too_large' },
	];
	expect(await hunt(unreadable)).toMatchObject({
		verdict: 'incomplete',
		complete: false,
		unchecked,
	});

	// The last line may be the start of `192.0.2.19`.
	const cut = gzipSync('c2.example\n192.0.2.1').subarray(0, -8);
	const files = { 'a.zip': zipOf({ noise: randomBytes(999), 'cut.gz': cut, last: URL }) };
	expect(await run(files, { summarize: false })).toMatchObject([
		{ file: 'a.zip > cut.gz', line_number: 1 },
		{ file: 'a.zip > last', line_number: 1 },
		{ verdict: 'incomplete', file: 'a.zip > noise', reason: 'unsupported' },
		{ verdict: 'incomplete', file: 'a.zip > cut.gz', reason: 'damaged' },
	]);
});

test.each([
	['text', { bytes: 1_500_000, ms: 60_000 }],
	['time', { bytes: Infinity, ms: 60_000 }],
])('stops at the limit of %s, and names what is left', async (limit, limits) => {
	const search = new LogSearch(await ListedWords.of([new Set(['c2.example'])]), undefined, limits);
	const log = Buffer.from(`c2.example\n${'a line\n'.repeat(600_000)}c2.example`);
	const found = [];
	for (const name of ['a', 'b']) {
		for await (const matches of search.matchesIn(name, inSlices([log]))) {
			found.push(...matches.map(({ file, lineNumber }) => `${file}:${lineNumber}`));
			if (limit === 'time' && found.length > 0) advanceClock(HOUR);
		}
	}
	expect(found).toEqual(['a:1']);
	expect(search.unchecked).toEqual(['a', 'b'].map((name) => ({ name, reason: 'too_large' })));
});

test('reads a log that was truncated, appended to or packed into a tar.gz', async () => {
	const [log, utf16] = ['a\nc2.example\n', Buffer.from('a\r\nc2.example\r\n', 'utf16le')];
	const tar = pack();
	tar.entry({ name: 'var/a.log' }, log);
	tar.finalize();
	const summary = await hunt({
		nuls: Buffer.concat([Buffer.alloc(8192), Buffer.from(log)]),
		unmarked: utf16,
		appended: Buffer.concat([Buffer.from('ascii\n'), utf16]),
		joined: Buffer.concat([Buffer.from('plain\n'), gzipSync(log)]),
		'a.tar.gz': gzipSync(await buffer(tar)),
	});
	const lines = ['nuls:2', 'unmarked:2', 'appended:3', 'joined:3', 'a.tar.gz > var/a.log:2'];
	expect(places(summary)).toEqual(lines.map((place) => `${place} c2.example`));
	expect(summary.complete).toBe(true);
});

test.each(['zst', 'xz', 'bz2'])('reads a tar.%s', async (ending) => {
	sandbox.threatFox.add('share.example');
	const summary = await hunt({ a: written(`files.tar.${ending}`) });
	expect(places(summary)).toEqual(['a > docs/link.txt:1 http://share.example/u/a.exe']);
});

test("searches a mail's attachment, and counts its hash", async () => {
	const attachment = gzipSync('c2.example');
	sandbox.threatFox.add(hashOf('sha256', attachment));
	const headers =
		'Content-Disposition: attachment; filename=b.gz\nContent-Transfer-Encoding: base64';
	const summary = await hunt({ a: `${headers}\n\n${attachment.toString('base64')}\n` });
	expect(places(summary)).toEqual(['a > b.gz:1 c2.example', `a:4 ${hashOf('sha256', attachment)}`]);
});

test('has its turn while two long hunts hold both processes', async () => {
	const words = await ListedWords.of([new Set(['c2.example'])]);
	const cancel = new AbortController();
	let [started, release] = [0, () => {}];
	const released = new Promise<void>((resolve) => (release = resolve));
	async function* endless() {
		yield gzipSync(randomBytes(1_200_000).toString('base64'));
		started++;
		await released;
	}
	const drain = async () => {
		for await (const matches of new LogSearch(words, cancel.signal).matchesIn('a', endless()))
			expect(matches).toEqual([]);
	};
	const long = Promise.allSettled([drain(), drain()]);
	await until(() => started === 2);
	expect(places(await hunt({ a: 'c2.example' }))).toEqual(['a:1 c2.example']);
	cancel.abort();
	release();
	await long;
});

describe('a log of several blocks', () => {
	const filler = 'x'.repeat(300);
	const eventOf = (at: number) => ({ dst: '192.0.2.1', note: filler, dpt: at % 1000 ? 22 : 443 });
	const events = Array.from({ length: 8000 }, (_, at) => eventOf(at));
	const rowOf = (at: number) =>
		at < 4000
			? `192.0.2.1,${filler},${eventOf(at).dpt}`
			: `${eventOf(at).dpt},"${filler}\r\n",192.0.2.1`;
	const rows = events.map((_, at) => rowOf(at));

	test.each([
		[
			'a table whose header changes',
			['dst,note,dpt', ...rows.slice(0, 4000), 'dpt,note,dst', ...rows.slice(4000)].join('\r\n'),
		],
		['JSON over several lines', JSON.stringify(events, null, 1)],
	])('gives the same lines, plain and with a gzip appended: %s', async (_, log) => {
		const lines = log.split(/\r?\n/);
		const [plain, packed] = [await hunt({ a: log }), await hunt({ a: gzipSync(log) })];
		expect(plain).toMatchObject({ hit_count: 8, related_count: 7992, lines_read: lines.length });
		expect(places(packed)).toEqual(places(plain));
		for (const { line_number, line } of plain.hits as Array<{ line_number: number; line: string }>)
			expect([line, lines[line_number - 1]]).toEqual([expect.stringContaining('192.0.2.1'), line]);
		const joined = await hunt({
			a: Buffer.concat([Buffer.from(`${log}\n`), gzipSync('c2.example')]),
		});
		expect(places(joined)).toEqual([...places(plain), `a:${lines.length + 1} c2.example`]);
	});
});

test('reads rows of 6,000 columns, and a row with 32,000 spaces before a quote', async () => {
	const others = Array.from({ length: 5998 }, (_, at) => `column_${at}`);
	const rowOf = (port: number) => ['192.0.2.1', ...others.map(() => 'a value'), port].join();
	const summary = await hunt({
		wide: [['dst', ...others, 'dpt'].join(), rowOf(22), rowOf(443)].join('\n'),
		spaces: `#Fields: cs-host note\nc2.example${' '.repeat(32_000)}"`,
	});
	expect(places(summary)).toEqual([`wide:3 ${C2}`, 'spaces:2 c2.example']);
});

test('says who talked to whom, outbound first', async () => {
	const events = [INBOUND_ATTEMPT, BEACON].map((flow) =>
		JSON.stringify(VENDOR_EVENTS.Suricata(flow)),
	);
	const summary = await hunt({ a: events.join('\n') });
	expect(summary).toMatchObject({ direction: 'outbound', asset: WORKSTATION });
	expect(summary.hits).toMatchObject([
		{ indicator: '192.0.2.1', direction: 'inbound', asset: SERVER },
		{ indicator: C2, direction: 'outbound', asset: WORKSTATION },
	]);
	const repeated = await hunt({ a: 'note=www.c2.example QueryName=c2.example' });
	expect(repeated.hits).toMatchObject([{ direction: 'outbound' }]);
});

test('a line whose own record is not fit, or is on another port, is related', async () => {
	const a = [
		'dst=192.0.2.1 dpt=22',
		'192.0.2.15',
		'myfiles.example',
		'https://files.example/b',
	].join('\n');
	expect(await hunt({ a })).toMatchObject({
		...{ verdict: 'related', found: false, complete: true, hit_count: 0, related_count: 3 },
		related: [
			{ line_number: 1, reason: 'other_port', direction: 'outbound', malware: ['win.paperkite'] },
			{ line_number: 2, reason: 'low_confidence', confidence_level: 50 },
			{ line_number: 3, reason: 'compromised_site' },
		],
	});
	expect(await run({ a }, { summarize: false })).toEqual([]);
});

test.each([true, false])('branches by verdict, with One Result per Item %s', async (summarize) => {
	const logs = ['192.0.2.15', Buffer.from('%PDF-1.7'), 'c2.example', 'ok.example'];
	const items = (await Promise.all(logs.map((a) => itemsWith({ a })))).flat();
	const { resultData } = await engine.run(HUNT, { branch: true, summarize }, { items });
	const outputs = resultData.runData.Node[0].data!.main.map((output) =>
		pluck(output, 'pairedItem'),
	);
	expect(outputs).toEqual([[{ item: 0 }, { item: 1 }], [{ item: 2 }], [{ item: 3 }]]);
});

test('the message shows what hit, wherever it stands on its line', async () => {
	const { html } = await hunt({ a: `${'a '.repeat(400)}c2.example ${C2}` });
	const rows = (html as string).split('<tr').filter((row) => row.includes('>Indicator<'));
	expect(rows).toEqual([
		expect.stringMatching(/>c2\[.\]example<.*a c2\[.\]example/),
		expect.stringMatching(/>192\[.\]0\[.\]2\[.\]1:443<.* 192\[.\]0/),
	]);
});

test('counts every hit, shows the first 1,000, and cuts a long line around its hit', async () => {
	const long = `${'a '.repeat(40_000)}c2.example ${'b '.repeat(40_000)}c2.example`;
	const summary = await hunt({ a: `${long}\n${'c2.example\n'.repeat(1500)}` });
	expect(summary).toMatchObject({ hit_count: 1501, hits: { length: 1000 } });
	expect(pluck(summary.hits, 'line')?.[0]).toMatch(/^…(a ){250}c2\.example[b ]{490}…$/);
	expect(summary.text).toContain('1,498 more');
});

// n8n hands a tool no file, so this takes a summary through the step that a tool's answer takes.
test('gives an AI agent the caveat, in a short answer', async () => {
	const json = await hunt({ a: `${'a '.repeat(400)}c2.example\n`.repeat(500) });
	const answer = JSON.stringify(forAgent([{ json }], operation.caveat!));
	expect(answer).toMatch(/does not mean/);
	expect(answer).toContain('"hit_count":500');
	expect(answer.length).toBeLessThan(8000);
});

test('fails for an item without that file, and without a list to hunt with', async () => {
	const items = [{ json: {} }, ...(await itemsWith({ a: 'c2.example' }))];
	expect(await engine.json(HUNT, {}, { items, ...CONTINUE })).toMatchObject([
		{ error: expect.stringContaining('Input Data Field Name') },
		{ verdict: 'listed' },
	]);
	sandbox.alwaysAnswer(says('unknown_auth_key'), 'get_iocs');
	const { error } = await engine.run(HUNT, { searchIn: 'recentFeed' }, { items: items.slice(1) });
	expect(error?.message).toMatch(/key/i);
});
