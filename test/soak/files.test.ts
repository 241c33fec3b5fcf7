import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { text } from 'node:stream/consumers';
import { setTimeout as delay } from 'node:timers/promises';
import { gzipSync } from 'node:zlib';

import * as limits from '../../nodes/shared/files/limits';
import { runJob } from '../../nodes/shared/files/process/runJob';
import { n8n } from '../../package.json';
import { Children } from '../shared/files/children';
import { opened, uuencoded } from '../shared/files/inputs';
import { damageIsNoticed, linkIsFound } from '../shared/files/nestings';
import { attachment, htmlPart, mail, multipart } from '../shared/indicators/mails';
import { storedFile } from '../support/engine/engine';
import { engine, useRealSleeps } from '../support/engine/testBed';
import { deflatedZeros, rawZip } from '../support/fixtures/archives';
import {
	docxOf,
	pdfOf,
	pptxOf,
	rtfOf,
	signedOf,
	xlsxOf,
	zipOf,
} from '../support/fixtures/documents';
import { msgOf, tnefOf } from '../support/fixtures/outlook';
import { fc, seededRandom } from '../support/seeded';

const BAD = 'https://bad.example/a';
const MB = 1024 * 1024;

const children = new Children();
beforeEach(useRealSleeps);
afterAll(() => children.close());
afterEach(() => jest.restoreAllMocks());

function filesWith(link: string): Record<string, Buffer> {
	const html = `<html><a href="${link}">Pay</a></html>`;
	const pdf = pdfOf({ link });
	const eml = mail(multipart([htmlPart(html, 'quoted-printable'), attachment('a.pdf', pdf)]));
	const msg = msgOf({ from: 'a@mail.example', rtf: rtfOf({ html }), files: { 'a.pdf': pdf } });
	return {
		eml,
		msg,
		pdf,
		utf16: Buffer.from(`\uFEFF${eml}`, 'utf16le'),
		tnef: tnefOf({ html, files: { 'a.pdf': pdf } }),
		smime: signedOf(eml),
		rtf: rtfOf({ link }),
		zip: zipOf({ 'a.msg': msg, 'a.html': html }),
		gzip: gzipSync(eml),
		docx: docxOf({ link }),
		xlsx: xlsxOf({ link }),
		pptx: pptxOf({ link }),
		html: Buffer.from(html),
		svg: Buffer.from(`<svg><a xlink:href="${link}"/></svg>`),
		calendar: Buffer.from(
			`BEGIN:VCALENDAR\r\nATTACH;ENCODING=BASE64:${pdf.toString('base64')}\r\n`,
		),
		url: Buffer.from(`[InternetShortcut]\r\nURL=${link}\r\n`),
		uuencoded: Buffer.from(uuencoded('a.pdf', pdf)),
	};
}

/** Cut short, with a stretch missing, or with a few bytes changed. */
function damaged(intact: Buffer, random: () => number) {
	const upTo = (bound: number) => Math.floor(random() * bound);
	const [at, kind] = [upTo(intact.length), upTo(4)];
	if (kind === 0) return intact.subarray(0, at);
	if (kind === 1) return Buffer.concat([intact.subarray(0, at), intact.subarray(at + upTo(64))]);
	const copy = Buffer.from(intact);
	for (let count = 1 + upTo(8); count > 0; count--) copy[upTo(copy.length)] = upTo(256);
	return copy;
}

test.each(Object.entries(filesWith(BAD)))('a damaged %s costs only itself', async (_, intact) => {
	jest.replaceProperty(limits, 'MAX_FILE_MS', 5000 as never);
	expect(await opened({ intact })).toEqual({
		found: expect.objectContaining({ [BAD]: expect.anything() }),
		unchecked: {},
	});
	const random = seededRandom(intact.length);
	for (let run = 0; run < 100; run++) {
		const { found, unchecked } = await opened({
			a: zipOf({ bad: damaged(intact, random), after: 'after.example' }),
		});
		expect(found['after.example']).toEqual(['a > after']);
		expect(Object.keys(unchecked).filter((name) => !name.startsWith('a > bad'))).toEqual([]);
	}
});

test('a link is found in 500 nestings', () => fc.assert(linkIsFound, { numRuns: 500, seed: 1 }));

test('damage is noticed in 500 nestings', () =>
	fc.assert(damageIsNoticed, { numRuns: 500, seed: 1 }));

test.each([
	['loop', 'too_large'],
	['wait', 'too_large'],
	['buffers', 'too_large'],
	['heap', 'too_large'],
	['exit', 'damaged'],
])('after the fault "%s" the rest is read', async (fault, reason) => {
	// Those that take memory must be ended for that, and not by a deadline.
	const maxMs = ['loop', 'wait'].includes(fault) ? 5000 : 1e6;
	jest.replaceProperty(limits, 'MAX_FILE_MS', maxMs as never);
	jest.replaceProperty(limits, 'MAX_ITEM_MS', 1e6 as never);
	const a = zipOf({ before: 'a.example', bad: `fault:${fault}`, after: 'b.example' });
	expect(await opened({ a, next: BAD })).toEqual({
		found: { 'a.example': ['a > before'], 'b.example': ['a > after'], [BAD]: ['next'] },
		unchecked: { 'a > bad': reason },
	});
});

test('an archive full of deadly files is given up', async () => {
	const members = Array.from({ length: 50 }, (_, at) => [`m${at}`, `fault:exit ${at}`]);
	const { unchecked } = await opened({ a: zipOf(Object.fromEntries(members)) });
	expect(Object.keys(unchecked)).toEqual(['a > m0', 'a > m1', 'a > m2', 'a > m3', 'a']);
});

test.each<[string, () => Buffer]>([
	['a gzip of 300 MB', () => Buffer.concat(Array(300).fill(gzipSync(Buffer.alloc(MB, ' '))))],
	['a zip of 20 GB', () => rawZip(20, deflatedZeros(1024), 1024 * MB + 1)],
	['a text with 10,001 files', () => Buffer.from(uuencoded('b', 'x').repeat(10_001))],
])('%s is too large, and the next file is read', async (_, bomb) => {
	const { found, unchecked } = await opened({ a: bomb(), next: BAD });
	expect([...new Set(Object.values(unchecked))]).toEqual(['too_large']);
	expect(found).toEqual({ [BAD]: ['next'] });
});

test('30 executions at once share three processes, whatever some of them do to theirs', async () => {
	let mostRunning = 0;
	const count = () => children.running.filter(({ killed }) => !killed).length;
	const watch = setInterval(() => (mostRunning = Math.max(mostRunning, count())), 5);
	async function execute(files: Record<string, Buffer | string>, cancelWhen?: Promise<unknown>) {
		const binary = {};
		for (const [name, content] of Object.entries(files))
			Object.assign(binary, { [name]: await storedFile(content, name) });
		const parameters = { source: 'file', services: ['threatfox'], searchIn: 'recentFeed' };
		const items = [{ json: {}, binary }];
		return await engine.run('abuseCh.indicator.lookUp', parameters, { items, cancelWhen });
	}
	// A cancellation must free the process, with no help from a deadline.
	jest.replaceProperty(limits, 'MAX_FILE_MS', 1e6 as never);
	jest.replaceProperty(limits, 'MAX_ITEM_MS', 1e6 as never);
	async function execution(at: number) {
		if (at % 10 === 3) {
			const { json, error } = await execute({ a: 'fault:loop' }, delay(200 * at));
			return expect([json, error?.message]).toEqual([[], expect.stringContaining('cancelled')]);
		}
		const link = `https://c2.example/${at}`;
		const { zip, eml, docx } = filesWith(link);
		const crashes = at % 10 === 7;
		const { json } = await execute({ ...(crashes && { bad: 'fault:exit' }), zip, eml, docx });
		expect(json).toMatchObject([
			{
				listed: [{ indicator: link }],
				unchecked: crashes ? [{ name: 'bad', reason: 'damaged' }] : [],
			},
		]);
	}
	try {
		await Promise.all(Array.from({ length: 30 }, (_, at) => execution(at)));
	} finally {
		clearInterval(watch);
	}
	expect(mostRunning).toBeLessThanOrEqual(3);
	// No cancelled execution has left its process in the loop.
	jest.replaceProperty(limits, 'MAX_IDLE_MS', 1 as never);
	await Promise.all([opened({ a: BAD }), opened({ b: BAD })]);
	while (children.running.length > 0) await delay(50);
});

test('long jobs take in no more than is used, and leave a process for mails', async () => {
	let given = 0;
	async function* endless() {
		for (; ; given++) yield Buffer.alloc(1000);
	}
	const path = require.resolve('./echoJob');
	const jobs = [1, 2].map(() =>
		runJob({
			path,
			args: undefined,
			input: endless(),
			deadline: { msLeft: 25_000, renewTo: 25_000 },
		}),
	);
	const [first, second] = jobs.map((job) => job.next());
	expect([(await first).value, (await second).value]).toEqual([1000, 1000]);
	expect((await opened({ a: BAD }, new AbortController().signal)).found).toEqual({ [BAD]: ['a'] });
	expect(given).toBe(0);
	await jobs[0].return(undefined);
	await jobs[1].return(undefined);
});

test('an idle process is ended, and one that was killed meanwhile is replaced', async () => {
	await children.endAll();
	await opened({ a: BAD });
	children.running[0].kill('SIGKILL');
	jest.replaceProperty(limits, 'MAX_IDLE_MS', 100 as never);
	expect(await opened({ a: BAD })).toEqual({ found: { [BAD]: ['a'] }, unchecked: {} });
	while (children.running.length > 0) await delay(50);
}, 30_000);

test("the process does not load n8n's libraries", async () => {
	const names = Object.keys((await opened({ a: 'fault:libraries' })).unchecked);
	expect(names).toContain('a > libmime');
	expect(names).not.toContain('a > n8n-workflow');
});

test("n8n's start loads no library for files", async () => {
	const nodes = n8n.nodes.map((path) => path.replace(/^dist(.*)\.js$/, '.$1.ts'));
	const script = `${JSON.stringify(nodes)}.forEach((path) => require(path)); Object.keys(require.cache).join()`;
	const loaded = await text(
		spawn(process.execPath, ['--require', 'tsx/cjs', '--print', script]).stdout,
	);
	expect(loaded.includes('extractFromFiles')).toBe(true);
	expect(
		loaded.match(
			/node_modules\/(@zip|@embedpdf|zxing|7z-wasm|pngjs|tar-stream|@zone-eu|@kenjiuno|libmime|iconv-lite|htmlparser2|entities)/g,
		),
	).toBeNull();
});

describe('the process does not outlive its parent', () => {
	const parentReading = (content: string) =>
		spawn(process.execPath, ['--require', 'tsx/cjs', require.resolve('./readingParent'), content], {
			stdio: ['ignore', 'pipe', 'inherit'],
		});

	test('which it does not keep from ending', async () => {
		expect(await text(parentReading(BAD).stdout)).toBe(`${BAD}\n`);
	}, 30_000);

	test('that is killed while it is caught in a loop', async () => {
		const parent = parentReading('fault:loop');
		expect(String(await once(parent.stdout, 'data'))).toBe('looping');
		parent.kill('SIGKILL');
		await once(parent.stdout, 'end');
	}, 30_000);
});
