import { Uint8ArrayWriter, ZipWriter } from '@zip.js/zip.js';

import { rarOf, written } from '../../support/fixtures/archives';
import {
	bytes,
	docxOf,
	officeXml,
	pdfOf,
	pdfOfObjects,
	pdfStream,
} from '../../support/fixtures/documents';
import { htmlPart, mail, textPart } from '../indicators/mails';
import { Children } from './children';
import { opened } from './inputs';

// A QR code need not be a picture, and a link need not be in an archive's members.

const U = 'http://share.example/u/a.exe';

const children = new Children();
afterAll(() => children.close());

/** Whether each square of the code is dark. `qr.txt` draws two rows in a line, and the light ones. */
const SQUARES = String(written('qr.txt'))
	.trimEnd()
	.split('\n')
	.flatMap((line) => ['▀█', '▄█'].map((light) => [...line].map((sign) => !light.includes(sign))));

const drawn = (square: (isDark: boolean, x: number, y: number) => string, row = (s: string) => s) =>
	SQUARES.map((line, y) => row(line.map((isDark, x) => square(isDark, x, y)).join(''))).join('');

const color = (isDark: boolean) => (isDark ? '000000' : 'FFFFFF');
const table = (cell: (isDark: boolean) => string) =>
	`<table>${drawn(cell, (row) => `<tr>${row}</tr>`)}</table>`;
const word = (inner: string) => docxOf({ files: { 'word/part.xml': officeXml('part', inner) } });
const shapes = drawn((isDark, x, y) => (isDark ? `${99 + 4 * x} ${400 - 4 * y} 4 4 re f\n` : ''));
const blankPages = Array(8).fill('');

const page = (contents: string) => `<</Type/Page/MediaBox[0 0 595 842]${contents}>>`;
const inFormOnPageSix = pdfOfObjects([
	'<</Type/Catalog/Pages 2 0 R>>',
	'<</Type/Pages/Kids[5 0 R 6 0 R 7 0 R 8 0 R 9 0 R 10 0 R]/Count 6>>',
	pdfStream('/Subtype/Form/BBox[0 0 595 842]', shapes),
	pdfStream('', '/X Do'),
	...Array(5).fill(page('')),
	page('/Contents 4 0 R/Resources<</XObject<</X 3 0 R>>>>'),
]);
const inBanner = `q 160 0 0 320 99 99 cm BI /W 160 /H 320 /BPC 1 /CS /G /F /AHx ID ${written('qr.bmp').toString('hex', 62)}${'ff'.repeat(3760)}> EI Q`;

test.each([
	['over the frames of a GIF', written('qr-animated.gif')],
	['on a transparent GIF', written('qr-transparent.gif')],
	["of shapes on a PDF's ninth page", pdfOf({ pages: [...blankPages, shapes] })],
	['of shapes in a form on its sixth', inFormOnPageSix],
	['in a tall picture on its ninth', pdfOf({ pages: [...blankPages, inBanner] })],
])('a code %s is read', async (_, a) =>
	expect(await opened({ a })).toEqual({ found: { [U]: ['a > QR code'] }, unchecked: {} }),
);

test.each([
	['a table', mail(htmlPart(table((isDark) => `<td bgcolor="#${color(isDark)}">&nbsp;</td>`)))],
	[
		'a table that only Outlook shows',
		mail(htmlPart(`<!--[if mso]>${table((isDark) => `<td class="${isDark}"></td>`)}<![endif]-->`)),
	],
	[
		'two tiny pictures',
		mail(htmlPart(drawn((isDark) => `<img src="https://cdn.example/${isDark}.gif">`))),
	],
	['block characters', mail(textPart(String(written('qr.txt')), 'base64'))],
	['block entities', mail(htmlPart(drawn((is) => `<font color="#${color(is)}">&#9608;</font>`)))],
	['rectangles', `<svg>${drawn((is, x, y) => (is ? `<rect x="${x}" y="${y}"/>` : ''))}</svg>`],
	['one outline', written('qr-path.svg')],
	[
		"Office's rectangles",
		word(drawn((is) => (is ? '<p:sp><a:prstGeom prst="rect"/></p:sp>' : ''))),
	],
	["Word's cells", word(drawn((is) => `<w:tc><w:shd w:fill="${color(is)}"/><w:p/></w:tc>`))],
])('a code of %s is not seen, and says so', async (_, a) =>
	expect(Object.entries((await opened({ a })).unchecked)).toEqual([
		[expect.stringMatching(/ > drawing$/), 'unsupported'],
	]),
);

const times = (count: number, each: (at: number) => string) =>
	Array.from({ length: count }, (_, at) => each(at)).join('');

test.each([
	['a table with gaps', `<table>${times(900, (at) => `<td>${at % 20 ? '' : at}</td>`)}</table>`],
	[
		'a newsletter of pictures',
		`<table>${times(300, (at) => `<td><img src="https://cdn.example/${at}.jpg"></td>`)}</table>`,
	],
	['a logo', `<svg><path d="M0 0${times(900, (at) => `l${at / 7} ${at % 13}`)}"/></svg>`],
	['a map on a slide', word('<p:sp><a:custGeom/></p:sp>'.repeat(900))],
	['an empty form in Word', word('<w:tc><w:shd w:fill="auto"/><w:p/></w:tc>'.repeat(900))],
])('%s is no drawing', async (_, a) => expect((await opened({ a })).unchecked).toEqual({}));

test('an animated PNG is unchecked, and its first frame counts', async () => {
	const png = written('qr.png');
	const animation = bytes('\0\0\0\x08acTL', Buffer.alloc(12));
	expect(await opened({ a: bytes(png.subarray(0, 33), animation, png.subarray(33)) })).toEqual({
		found: { [U]: ['a > QR code'] },
		unchecked: { a: 'unsupported' },
	});
});

test('a GIF that is cut is damaged', async () =>
	expect((await opened({ a: written('qr.gif').subarray(0, -99) })).unchecked).toEqual({
		a: 'damaged',
	}));

test("a rar's comment is unchecked, and the members count", async () =>
	expect(await opened({ a: rarOf({ b: 'https://b.example/' }, `See ${U} now`) })).toMatchObject({
		found: { [U]: ['a'], 'https://b.example/': expect.arrayContaining(['a > b']) },
		unchecked: { a: 'unsupported' },
	}));

test("the comment of a zip's member is read", async () => {
	const zip = new ZipWriter(new Uint8ArrayWriter(), { useWebWorkers: false });
	await zip.add('b', undefined, { comment: `See ${U} now` });
	expect(await opened({ a: Buffer.from(await zip.close()) })).toEqual({
		found: { [U]: ['a'] },
		unchecked: {},
	});
});
