import { gzipSync } from 'node:zlib';

import type { IDataObject } from 'n8n-workflow';

import { lockedZipOf, sha256 } from '../shared/files/inputs';
import {
	attachment,
	base64Lines,
	htmlPart,
	mail,
	multipart,
	part,
	textPart,
} from '../shared/indicators/mails';
import { storedFile } from '../support/engine/engine';
import { engine, sandbox } from '../support/engine/testBed';
import { cabinetOf, packed, rarOf, written } from '../support/fixtures/archives';
import {
	bytes,
	docxOf,
	officeXml,
	pdfOf,
	pdfOfObjects,
	pdfText,
	signedOf,
	zipOf,
} from '../support/fixtures/documents';
import { compoundFileOf, msgOf, tnefAttribute, tnefOf } from '../support/fixtures/outlook';

// Whatever a recipient can reach is listed, or the result says what was not seen.

const U = 'http://share.example/u/a.exe';
const LOOK_UP = 'abuseCh.indicator.lookUp';

type Content = Buffer | string | Promise<Buffer>;

interface Summary {
	verdict: string;
	complete: boolean;
	listed: Array<{ indicator: string; found_in: string[] }>;
	unchecked: Array<{ name: string; reason: string }>;
}

beforeEach(() => {
	for (const ioc of [U, 'http://share.example/u/a-b.exe', 'xn--mller-kva.example'])
		sandbox.threatFox.add(ioc);
});

async function lookUp(item: { json?: IDataObject; files?: Record<string, Content> }, more = {}) {
	const binary = {};
	for (const [at, [name, content]] of Object.entries(item.files ?? {}).entries())
		Object.assign(binary, { [`file${at}`]: await storedFile(await content, name) });
	const parameters = { source: 'item', services: ['threatfox'], ...more };
	const [summary] = await engine.json(LOOK_UP, parameters, {
		items: [{ json: item.json ?? {}, binary }],
	});
	const { verdict, listed, unchecked } = summary as unknown as Summary;
	return {
		verdict,
		places: listed.flatMap(({ found_in }) => found_in),
		unchecked: unchecked.map(({ name, reason }) => `${name}: ${reason}`),
	};
}

/** The file is named `a`. A row gives where the link is found, and then what is unchecked. */
function listedIn(
	rows: Array<[title: string, file: Content, path: string, ...unchecked: string[]]>,
) {
	test.each(rows.map(([title, file, path, ...unchecked]) => ({ title, file, path, unchecked })))(
		'$title',
		async ({ file, path, unchecked }) =>
			expect(await lookUp({ files: { a: file } })).toEqual({
				verdict: 'listed',
				places: expect.arrayContaining([path]),
				unchecked,
			}),
	);
}

function incomplete(rows: Array<[title: string, file: Content, unchecked: string]>) {
	test.each(rows)('%s is incomplete', async (_, a, unchecked) =>
		expect(await lookUp({ files: { a } })).toEqual({
			verdict: 'incomplete',
			places: [],
			unchecked: [unchecked],
		}),
	);
}

const latin1 = (text: string) => Buffer.from(text, 'latin1');
const utf16 = (text: string) => Buffer.from(text, 'utf16le');
const escaped = (text: Buffer | string, prefix: string) =>
	bytes(text).toString('hex').replace(/../g, `${prefix}$&`);
const withU = zipOf({ 'b.txt': U });

describe('pictures and pages', () => {
	const withObjects = (...objects: string[]) =>
		pdfOfObjects(['<</Type/Catalog/Pages 2 0 R>>', '<</Type/Pages/Kids[]>>', ...objects]);
	/** The rows of `qr.bmp`, which has one bit a pixel and is padded to 160 of them. */
	const qrPage = `q 160 0 0 160 99 99 cm BI /W 160 /H 160 /BPC 1 /CS /G /F /AHx ID ${written('qr.bmp').toString('hex', 62)}${'ff'.repeat(560)}> EI Q`;

	listedIn([
		...[
			'qr.png',
			'qr-palette.png',
			'qr-transparent.png',
			'qr.jpg',
			'qr.gif',
			'qr.bmp',
			'scan.pdf',
		].map((name): [string, Buffer, string] => [
			`a QR code in ${name}`,
			written(name),
			'a > QR code',
		]),
		[
			'a QR code in a PNG without its last chunk',
			written('qr-transparent.png').subarray(0, -12),
			'a > QR code',
		],
		['a QR code in a docx', written('scan.docx'), 'a > word/media/image1.png > QR code'],
		['a QR code in an odt', written('scan.odt'), 'a > Thumbnails/thumbnail.png > QR code'],
		['a QR code in RTF', written('scan.rtf.gz'), 'a > a > picture > QR code'],
		['a QR code in a flat odt', written('scan.fodt.gz'), 'a > a > picture > QR code'],
		['a QR code in Word 2003 XML', written('scan.xml'), 'a > wordml://Image1 > QR code'],
		[
			'a QR code on the ninth page',
			pdfOf({ pages: [...Array(8).fill(''), qrPage] }),
			'a > QR code',
		],
		['a link that is printed on a page', pdfOf({ text: `Get ${U} now` }), 'a'],
		['a link on the ninth page', pdfOf({ pages: [...Array(8).fill(''), pdfText(U)] }), 'a'],
		[
			'a link that is printed on two lines',
			pdfOf({ text: 'Get http://share.exam\nple/u/a.exe now' }),
			'a',
		],
		[
			'a link that is broken at a hyphen',
			pdfOf({ text: 'Get http://share.example/u/a-\nb.exe now' }),
			'a',
		],
		['a file that is a URL', withObjects(`<</FS/URL/F(${U})>>`), 'a'],
		['a comment', withObjects(`<</Subtype/Text/Rect[0 0 9 9]/Contents(${U})>>`), 'a'],
		['a URI in UTF-16LE', withObjects(`<</URI<FFFE${utf16(U).toString('hex')}>>>`), 'a'],
		['a URI in UTF-16LE without a mark', withObjects(`<</URI<${utf16(U).toString('hex')}>>>`), 'a'],
		['a URI in Latin-1', withObjects('<</URI(http://m\\374ller.example/)>>'), 'a'],
		["a PDF's script", withObjects(`<</JS(app.launchURL(unescape("${escaped(U, '%')}")))>>`), 'a'],
		['a zip behind a PDF', bytes(pdfOf({}), withU), 'a > b.txt'],
		['a PDF without its end', pdfOf({ link: U }).subarray(0, -70), 'a', 'a: damaged'],
	]);
	incomplete([
		['a TIFF', written('qr.tif'), 'a: unsupported'],
		['a WebP', written('qr.webp'), 'a: unsupported'],
		['a HEIC', latin1('\0\0\0\x18ftypheic\0\0\0\0mif1\x01\x02'), 'a: unsupported'],
		['a PNG that is cut', written('qr.png').subarray(0, 150), 'a: damaged'],
		['a transparent PNG that is cut', written('qr-transparent.png').subarray(0, 300), 'a: damaged'],
		['a JPEG that is cut', written('qr.jpg').subarray(0, 1500), 'a: damaged'],
	]);

	const cells = `<table>${'<td class="a">&nbsp;</td><td></td>'.repeat(200)}</table>`;
	const pasted = { source: 'text', text: String(mail(htmlPart(cells, 'base64'))) };

	test.each([
		['html', { html: cells }, {}],
		['body.content', { body: { content: '&#9608; '.repeat(200) } }, {}],
		['textPlain', { textPlain: String(written('qr.txt')) }, {}],
		['text', {}, pasted],
	])('a code that is drawn in %s is incomplete', async (field, json, parameters) =>
		expect(await lookUp({ json }, parameters)).toMatchObject({
			verdict: 'incomplete',
			unchecked: [`${field} > drawing: unsupported`],
		}),
	);

	test('a page behind the bytes of a picture is incomplete', async () =>
		expect(
			await lookUp({ files: { 'a.html': bytes(written('logo.png'), '<script>go()</script>') } }),
		).toMatchObject({
			verdict: 'incomplete',
		}));
});

describe('scripts', () => {
	const page = (script: string) => `<html><script>${script}</script></html>`;
	const zip = withU.toString('base64');

	listedIn([
		['atob in a page', page(`location=atob("${btoa(U)}")`), 'a', 'a: script'],
		['atob in an SVG', `<svg onload="location=atob('${btoa(U)}')"/>`, 'a', 'a: script'],
		['atob in a link', `<a href="javascript:location=atob('${btoa(U)}')">`, 'a', 'a: script'],
		['atob twice', page(`location=atob(atob("${btoa(btoa(U))}"))`), 'a', 'a: script'],
		[
			'joined strings',
			page(`location=atob("${btoa(U).replace(/.{7}/g, '$&" + "')}")`),
			'a',
			'a: script',
		],
		[
			'a string in an attribute',
			`<p data-to="${btoa(U)}"><script src="go.js"></script>`,
			'a',
			'a: script',
		],
		[
			'unescape',
			page(`document.write(unescape("${escaped(`<a href="${U}">`, '%')}"))`),
			'a',
			'a: script',
		],
		['\\x', page(`location="${escaped(U, '\\x')}"`), 'a', 'a: script'],
		['\\u', page(`location="${escaped(U, '\\u00')}"`), 'a', 'a: script'],
		['one escaped letter', page(`location="${U.replace('sh', '\\163h')}"`), 'a', 'a: script'],
		['a zip in base64', page(`save("${zip}")`), 'a > encoded file > b.txt', 'a: script'],
		[
			'a zip in escapes',
			page(`save("${escaped(withU, '\\x')}")`),
			'a > encoded file > b.txt',
			'a: script',
		],
		[
			'a zip in a hidden element',
			`<div hidden>${base64Lines(withU)}</div>`,
			'a > encoded file > b.txt',
		],
		['a script file', `var to = atob("${btoa(U)}");`, 'a'],
		['PowerShell', `[Convert]::FromBase64String('${utf16(U).toString('base64')}')`, 'a'],
		["a script in a mail's body", mail(htmlPart(page(`location=atob("${btoa(U)}")`))), 'a > html'],
	]);
	incomplete([
		[
			'a page that computes its link',
			page('location=[104,116].map(String.fromCharCode)'),
			'a: script',
		],
		['a frame with a script', '<iframe srcdoc="&lt;script>go()&lt;/script>">', 'a: script'],
	]);

	test('a page is known by its name behind other text', async () =>
		expect((await lookUp({ files: { 'a.htm': 'Wait <script>go()</script>' } })).unchecked).toEqual([
			'a.htm: script',
		]));

	test('the hash of a file in a page is looked up', async () => {
		const harmless = zipOf({ 'b.txt': 'Hello' });
		sandbox.threatFox.add(sha256(harmless));
		expect(
			(await lookUp({ files: { a: page(`save("${harmless.toString('base64')}")`) } })).places,
		).toEqual(['a > encoded file']);
	});
});

describe('archives', () => {
	const other = zipOf({ 'c.txt': 'Hello' });
	const uncounted = Buffer.from(withU).fill(0, withU.length - 14, withU.length - 10);

	listedIn([
		['7z', written('files.7z'), 'a > docs/link.txt'],
		['wim', written('files.wim'), 'a > docs/link.txt'],
		['a zip that was written into a pipe', written('streamed.zip'), 'a > docs/link.txt'],
		...['files.tar.xz', 'files.tar.bz2', 'files.tar.zst', 'files.iso.xz'].map(
			(name): [string, Buffer, string] => [name, written(name), 'a > a > docs/link.txt'],
		),
		['UDF', written('udf.iso.xz'), 'a > a > DOCS/LINK.TXT'],
		['rar', rarOf({ 'b.txt': U }), 'a > b.txt'],
		['cab', cabinetOf('b.txt', U), 'a > b.txt'],
		['the first of two zips', bytes(withU, other), 'a > b.txt'],
		['the second of two zips', bytes(other, withU), 'a > b.txt'],
		[
			'the second of two 7z',
			packed('a.7z', { c: 'Hello' }).then((first) => bytes(first, written('files.7z'))),
			'a > docs/link.txt',
		],
		['a zip whose count is zeroed', uncounted, 'a > b.txt', 'a: damaged'],
		[
			'a zip without its directory',
			withU.subarray(0, withU.indexOf('PK\x01\x02')),
			'a > b.txt',
			'a: damaged',
		],
		['text behind a zip', bytes(other, U), 'a'],
		["a zip's comment", bytes(other.subarray(0, -2), Buffer.of(U.length, 0), U), 'a'],
		['a zip behind a picture', bytes(written('logo.jpg'), withU), 'a > b.txt'],
		[
			'a 7z behind a program',
			bytes(latin1('MZ\x90\0\x03\0\x04\0'), written('files.7z')),
			'a > docs/link.txt',
		],
		['a gzip behind a script', bytes('#!/bin/sh\n', gzipSync(U)), 'a > a'],
		['gzip, padding and gzip', bytes(gzipSync('Hello'), Buffer.alloc(512), gzipSync(U)), 'a > a'],
		['a gzip with a last line break', bytes(gzipSync(U), '\r\n'), 'a > a'],
		[
			'an xz with bytes behind it',
			packed('a.xz', { b: U }).then((xz) => bytes(xz, 'Hello')),
			'a',
			'a: damaged',
		],
	]);
	incomplete([
		['unknown bytes behind a zip', bytes(other, '\x01\x02\x03\x04'), 'a: unsupported'],
		['a 7z with hidden names', written('locked.7z'), 'a: encrypted'],
		[
			'a 7z on whose names 7-Zip aborts',
			packed('a.7z', { b: U }, '-punknown', '-mhe'),
			'a: encrypted',
		],
		['a 7z with an unknown password', packed('a.7z', { b: U }, '-punknown'), 'a > b: encrypted'],
	]);
});

describe('passwords', () => {
	const offering = (text: string, file: Buffer) =>
		mail(multipart([attachment('b', file), textPart(text)]));

	listedIn([
		['infected', packed('a.7z', { b: U }, '-pinfected', '-mhe'), 'a > b'],
		[
			'of a 7z',
			offering('The password is Grün-42.', written('locked.7z')),
			'a > b > docs/link.txt',
		],
		...[
			['names in the open', '-mhe=off'],
			['hidden names', '-mhe'],
		].map(([title, names]): [string, Content, string] => [
			`of a 7z with ${title}`,
			packed('a.7z', { c: U }, '-pInv-2026', names).then((file) =>
				offering('Code 1234, password Inv-2026.', file),
			),
			'a > b > c',
		]),
		['of a PDF', offering('PIN: 4711', written('scan-locked.pdf')), 'a > b > QR code'],
		[
			'of a zip',
			lockedZipOf('c', bytes(U), 'x7!').then((zip) => offering('Use x7! as the password', zip)),
			'a > b > c',
		],
		[
			'of an old zip',
			packed('a.zip', { c: U }, '-p2026').then((zip) => offering('pw 2026', zip)),
			'a > b > c',
		],
		[
			'in HTML',
			msgOf({ html: '<p>Password:<br><b>4711</b>', files: { b: written('scan-locked.pdf') } }),
			'a > b > QR code',
		],
		[
			'in the subject',
			mail(multipart([attachment('b', written('scan-locked.pdf'))]), { Subject: 'Kennwort 4711' }),
			'a > b > QR code',
		],
	]);

	const locked = { 'a.7z': written('locked.7z') };
	test.each<[string, Parameters<typeof lookUp>[0], object]>([
		[
			"in a mail node's item",
			{ json: { html: '<p>Password: <b>Grün-42</b></p>' }, files: locked },
			{},
		],
		[
			'in a pasted mail',
			{ json: { raw: String(offering('Password: Grün-42', locked['a.7z'])) } },
			{},
		],
		['in the option', { files: locked }, { options: { passwords: 'other, Grün-42' } }],
	])('one %s is tried, and neither sent nor shown', async (_, item, parameters) => {
		const result = await lookUp(item, parameters);
		expect(result).toMatchObject({ verdict: 'listed', unchecked: [] });
		expect(JSON.stringify([result, sandbox.requests])).not.toContain('n-42');
	});

	test('one with a comma is tried whole', async () =>
		expect(
			await lookUp(
				{ files: { a: lockedZipOf('b', bytes(U), 'a,b') } },
				{ options: { passwords: 'a,b' } },
			),
		).toMatchObject({ verdict: 'listed' }));
});

describe('mail', () => {
	const [first, second] = ['Hello', U].map((text) => String(mail(textPart(text, 'base64'))));
	const mbox = (line = 'From a@mail.example Mon Jan  5 10:00:00 2026') =>
		`${line}\r\n${first}\r\n\r\n${line}\r\n${second}\r\n`;
	const inEncoding = (encoding: string) => mail(textPart(U, 'base64').replace('base64', encoding));
	const pem = `-----BEGIN PKCS7-----\n${base64Lines(signedOf(textPart(U)))}\n-----END PKCS7-----\n`;
	const wrongChecksum = tnefAttribute(1, 0x78008, bytes('IPM.Note\0'));
	wrongChecksum[wrongChecksum.length - 1] ^= 1;

	listedIn([
		['an mbox with a byte order mark', `\uFEFF${mbox()}`, 'a > mail 2 > text'],
		['an mbox with CR line ends', mbox().replaceAll('\n', ''), 'a > mail 2 > text'],
		['an mbox with bare From lines', mbox('From '), 'a > mail 2 > text'],
		[
			'an mbox with a quoted name',
			mbox('From "A B" Mon Jan  5 10:00:00 2026'),
			'a > mail 2 > text',
		],
		['two mails in a row', `${first}\r\n\r\n${second}`, 'a > text', 'a: unsupported'],
		['a footer behind base64', `${first}\r\n-- \r\n${U}`, 'a > text'],
		...['base64;', '"Base64"', 'base64 (encoded)'].map((name): [string, Buffer, string] => [
			`the encoding ${name}`,
			inEncoding(name),
			'a > text',
		]),
		['S/MIME in PEM', pem, 'a > encoded file > text'],
		[
			'TNEF with a wrong checksum of its class',
			bytes(tnefOf({ text: U }), wrongChecksum),
			'a > text',
		],
	]);
	incomplete([
		['uuencoding without its first line', inEncoding('x-uuencode'), 'a > text: unsupported'],
		['an unknown encoding', inEncoding('x-base85'), 'a > text: unsupported'],
		[
			'a mail that is cut in its attachment',
			mail(multipart([attachment('b.txt', `${'Hello '.repeat(50)}${U}`)])).subarray(0, -75),
			'a: damaged',
		],
		[
			'a mail that is cut in its only part',
			mail(textPart(`Hello ${U}`, 'base64')).subarray(0, -41),
			'a: damaged',
		],
		[
			'yEnc',
			mail(textPart('=ybegin line=128 size=1 name=b\r\nk\r\n=yend')),
			'a > text: unsupported',
		],
	]);
});

describe('after Gmail, with Download Attachments off', () => {
	const [text, html] = [
		'Dear Ann,\n'.repeat(100),
		'<p style="color:red">Dear Ann,</p>\n'.repeat(100),
	];
	const sent = (body: string) => body.replaceAll('\n', '\r\n');
	const bodies = [textPart(sent(text)), htmlPart(sent(html))];
	const inBase64 = [textPart(sent(text), 'base64'), htmlPart(sent(html), 'base64')];
	const file = attachment('b.pdf', pdfOf({ link: U }));

	/** As n8n's Gmail node gives a mail when Simplify is off. */
	function fromGmail(body: string, shown: IDataObject = { text, html }) {
		const source = String(mail(body));
		const lines = source.split('\r\n\r\n')[0].split('\r\n');
		const headers = Object.fromEntries(
			lines.map((line) => [line.split(':')[0].toLowerCase(), line]),
		);
		return lookUp({ json: { threadId: '1', sizeEstimate: source.length, headers, ...shown } });
	}

	test.each(['mixed', 'signed', 'related'])('an attachment in %s is missed', async (type) =>
		expect(
			(await fromGmail(multipart([multipart(bodies, 'alternative'), file], type))).unchecked,
		).toEqual(['mail attachments: unsupported']),
	);

	test.each([
		[
			'alternative',
			multipart([textPart('Hi'), multipart([htmlPart('Hi'), file])], 'alternative'),
			{ text: 'Hi', html: 'Hi' },
		],
		['a mail without a body', file, { html: false }],
	])('an attachment in %s is missed', async (_, body, shown) =>
		expect((await fromGmail(body, shown)).unchecked).toEqual(['mail attachments: unsupported']),
	);

	test.each([
		['mixed', multipart(bodies)],
		['mixed in base64', multipart(inBase64)],
		['alternative', multipart([bodies[0], inBase64[1]], 'alternative')],
		['alternative in mixed', multipart([multipart(bodies, 'alternative')])],
	])('%s without one is complete', async (_, body) =>
		expect(await fromGmail(body)).toMatchObject({ verdict: 'not_listed', unchecked: [] }),
	);

	test('an inline picture does not stand for the attachments', async () => {
		const logo = `<img src="data:image/png;base64,${written('logo.png').toString('base64')}">`;
		const body = multipart([
			htmlPart('<img src="cid:1">'),
			attachment('1', written('logo.png')),
			file,
		]);
		expect((await fromGmail(body, { html: logo })).unchecked).toEqual([
			'mail attachments: unsupported',
		]);
	});

	test('an inline picture of 9 MB is opened as a file', async () => {
		const picture = bytes(written('qr.png'), Buffer.alloc(9_000_000, 1)).toString('base64');
		expect(
			await lookUp({ json: { html: `<img src="data:image/png;base64,${picture}">` } }),
		).toEqual({
			verdict: 'listed',
			places: ['data URI > QR code'],
			unchecked: [],
		});
	});
});

describe('documents', () => {
	const rtf = (body: string) => `{\\rtf1\\ansi ${body}}`;
	const word = (inner: string) => docxOf({ files: { 'word/part.xml': officeXml('part', inner) } });
	const flatPackage = (name: string, content: Buffer) =>
		`<?xml version="1.0"?><pkg:package xmlns:pkg="http://schemas.microsoft.com/office/2006/xmlPackage"><pkg:part pkg:name="/${name}"><pkg:binaryData>${base64Lines(content)}</pkg:binaryData></pkg:part></pkg:package>`;
	const macro = latin1('ActiveMime\0\0\x01\xF0\x04\0\0\0').toString('base64');

	listedIn([
		['an RTF footnote', rtf(`See{\\*\\footnote ${U}}here`), 'a'],
		['an RTF comment', rtf(`See{\\*\\annotation ${U}}here`), 'a'],
		[
			'a linked picture in RTF',
			rtf(`{\\shp{\\*\\shpinst{\\sp{\\sn pibName}{\\sv ${U}}}{\\sp{\\sn pibFlags}{\\sv 14}}}}`),
			'a',
		],
		['an unknown RTF group', rtf(`{\\*\\new ${U}}`), 'a'],
		...['\\nestcell ', '\\emspace ', '{\\header Page}\\par '].map(
			(gap): [string, string, string] => [`words around ${gap}`, rtf(`${U}${gap}next`), 'a'],
		),
		['a link in an RTF header', rtf(`Dear{\\header ${U}}Ann`), 'a'],
		['a control word behind \\u', rtf(U.replace('s', '\\u115\\emdash ')), 'a'],
		[
			'an object in RTF',
			rtf(`{\\object{\\*\\objdata 01050000${utf16(U).toString('hex')}0000}}`),
			'a > embedded object',
			'a > embedded object: unsupported',
		],
		[
			'a hyphen that does not break',
			word('<w:t>http://share.example/u/a</w:t><w:noBreakHyphen/><w:t>b.exe</w:t>'),
			'a',
		],
		[
			'Flat OPC with a PDF',
			flatPackage('word/embeddings/b.pdf', pdfOf({ link: U })),
			'a > word/embeddings/b.pdf',
		],
		[
			'an old document',
			compoundFileOf({ WordDocument: utf16(`HYPERLINK "${U}"`) }),
			'a',
			'a: unsupported',
		],
		[
			'a contact card in quoted-printable',
			`BEGIN:VCARD\r\nURL;ENCODING=QUOTED-PRINTABLE:${escaped(U, '=').toUpperCase().replace('=2F', '=\r\n=2F')}\r\n`,
			'a',
		],
	]);
	incomplete([
		[
			'Word 2003 XML with a macro',
			`<?xml version="1.0"?><w:wordDocument xmlns:w="http://schemas.microsoft.com/office/word/2003/wordml"><w:binData w:name="editdata.mso">${macro}</w:binData></w:wordDocument>`,
			'a > editdata.mso: unsupported',
		],
	]);
});

describe('charsets', () => {
	const link = '<a href="http://müller.example/">';

	listedIn([
		['ucs-2 in the tag of an ASCII page', `<meta charset="ucs-2"><a href="${U}">`, 'a'],
		[
			'utf-16 in the header of an ASCII body',
			mail(part('text/plain; charset=utf-16', U)),
			'a > text',
		],
		['a UTF-8 mark with another tag', `\uFEFF<meta charset="windows-1252">${link}`, 'a'],
		['UTF-16 without a mark', utf16(`<a href="${U}">`), 'a'],
		['UTF-16 behind ASCII', bytes('Hello\r\n', utf16(U)), 'a'],
		['ASCII behind UTF-16', bytes(utf16('\uFEFFHello\r\n'), `${U}\r\n`), 'a'],
		['a text behind NULs', bytes(Buffer.alloc(8192), U), 'a'],
	]);
	incomplete([
		['an undeclared Latin-1 letter in a link', latin1(link), 'a: unsupported'],
		['an undeclared Latin-1 letter in a name', latin1('See müller.example'), 'a: unsupported'],
	]);
});
