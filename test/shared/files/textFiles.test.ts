import { gzipSync } from 'node:zlib';

import { runJob } from '../../../nodes/shared/files/process/runJob';
import type { TextPiece } from '../../../nodes/shared/files/textFiles';
import { packed, written } from '../../support/fixtures/archives';
import { bytes, docxOf, pdfOf, xlsxOf, zipOf } from '../../support/fixtures/documents';
import { fc } from '../../support/seeded';
import { Children } from './children';

const children = new Children();
afterAll(() => children.close());

/** Each text behind its path, and `…` behind one that breaks off. */
async function textsIn(file: Buffer, chunkBytes = file.length) {
	const input = [];
	for (let at = 0; at < file.length; at += chunkBytes)
		input.push(file.subarray(at, at + chunkBytes));
	const job = {
		path: require.resolve('./textFilesJob'),
		args: undefined,
		input,
		deadline: { msLeft: 60_000 },
	};
	const texts: string[] = [];
	for await (const piece of runJob<undefined, TextPiece>(job)) {
		if (piece.kind === 'start') texts.push(`${piece.path}: …`);
		else if (piece.kind === 'unchecked') texts.push(`${piece.path} is ${piece.reason}`);
		else texts.push(texts.pop()!.slice(0, -1) + (piece.kind === 'end' ? '' : `${piece.bytes}…`));
	}
	return texts;
}

const utf16 = (text: string) => Buffer.from(text, 'utf16le');
const inFiles = [
	'a > docs/link.txt: http://share.example/u/a.exe\n',
	'a > readme.txt: Nothing here.\n',
];
const noise = Buffer.from('\x01\x02\x03'.repeat(100_000));

test.each<[string, Buffer | Promise<Buffer>, string[]]>([
	['a text with a mark', bytes('\uFEFFone'), ['a: one']],
	['UTF-16', utf16('\uFEFFGrüße'), ['a: Grüße']],
	['big-endian UTF-16', utf16('\uFEFFGrüße').swap16(), ['a: Grüße']],
	['UTF-16 without a mark', utf16('one').swap16(), ['a: one']],
	['UTF-16 behind ASCII', bytes('one\n', utf16('two')), ['a: one\ntwo']],
	[
		'ASCII behind UTF-16',
		bytes(utf16('\uFEFFone\n'), 'the next one\r\n'),
		['a: one\nthe next one\r\n'],
	],
	['a text behind NULs', bytes(Buffer.alloc(100_000), 'one'), ['a: one']],
	['noise behind NULs', bytes(Buffer.alloc(100_000), noise), ['a is unsupported']],
	[
		'texts and gzips in a row',
		bytes('one\n', gzipSync('two'), '\0\0', gzipSync('three'), 'four'),
		['a: one\n', 'a: two', 'a: three', 'a: four'],
	],
	['a gzip that is cut', gzipSync('one').subarray(0, -4), ['a: one…', 'a is damaged']],
	['a gzip of noise', gzipSync(noise), ['a is unsupported']],
	...['files.tar.zst', 'files.tar.xz', 'files.tar.bz2', 'files.iso.xz', 'files.7z'].map(
		(name): [string, Buffer, string[]] => [name, written(name), inFiles],
	),
	...['a.tar', 'a.7z', 'a.zip'].map((name): [string, Promise<Buffer>, string[]] => [
		`noise beside a text in ${name}`,
		packed(name, { b: noise, c: gzipSync('one') }),
		['a > b is unsupported', 'a > c: one'],
	]),
	[
		'a tar.gz that is cut',
		packed('a.tar', { b: 'one' }).then((tar) => gzipSync(tar).subarray(0, -4)),
		['a > b: one', 'a is damaged'],
	],
	[
		'a workbook in a zip',
		zipOf({ b: xlsxOf({ rows: [['one', 'two']] }) }),
		['a > b > Log: one\ttwo\n'],
	],
	['a docx', docxOf({ text: 'one' }), ['a is unsupported']],
	['a PDF', pdfOf({ text: 'one' }), ['a is unsupported']],
])('%s', async (_, file, texts) => expect(await textsIn(await file)).toEqual(texts));

test('the texts do not depend on where the stream is cut', () =>
	fc.assert(
		fc.asyncProperty(
			fc.integer({ min: -12, max: 12 }),
			fc.integer({ min: 5000, max: 70_000 }),
			async (shift, chunkBytes) => {
				// The gzip starts around the end of the first block.
				const text = 'a'.repeat(256 * 1024 + shift);
				const texts = await textsIn(bytes(text, gzipSync(text), gzipSync('b')), chunkBytes);
				expect(texts.map((each) => each.replace(text, 'text'))).toEqual(['a: text', 'a: textb']);
			},
		),
		{ numRuns: 25 },
	));
