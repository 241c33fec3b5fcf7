import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Readable } from 'node:stream';
import { text } from 'node:stream/consumers';
import { deflateSync } from 'node:zlib';

import fc from 'fast-check';

import { listZip } from '../../../nodes/shared/base/archive';
import { tokenizer } from '../../../nodes/shared/files/markup';
import type { FilePart, FormatReader } from '../../../nodes/shared/files/reader';
import { html, readHtml } from '../../../nodes/shared/files/readers/html';
import { decompressRtf } from '../../../nodes/shared/files/readers/outlook/compressedRtf';
import { msg } from '../../../nodes/shared/files/readers/outlook/msg';
import { tnef } from '../../../nodes/shared/files/readers/outlook/tnef';
import { pdf } from '../../../nodes/shared/files/readers/pdf/pdf';
import { rtf } from '../../../nodes/shared/files/readers/rtf';
import { sheetsOf } from '../../../nodes/shared/files/readers/sheets';
import { smime } from '../../../nodes/shared/files/readers/smime';
import { archive as zip } from '../../../nodes/shared/files/readers/archive';
import { deflatedZeros, rawZip, written } from '../../support/fixtures/archives';
import {
	bytes,
	docxOf,
	numbers,
	officeXml,
	pdfOf,
	pdfOfObjects,
	pdfStream,
	pptxOf,
	rtfOf,
	signedOf,
	xlsxOf,
	zipOf,
} from '../../support/fixtures/documents';
import {
	compoundFileOf,
	compressedRtfOf,
	msgOf,
	streamsOf,
	tnefAttribute,
	tnefOf,
} from '../../support/fixtures/outlook';

const LINK = 'https://bad.example/a';
const MB = 1024 * 1024;
const SEEDED = { seed: 20, numRuns: 50 };

/** What some parts come to. HTML among them is read, and files are not opened. */
function summaryOf(given: FilePart[]) {
	const parts = given.flatMap((part) => (part.kind === 'html' ? [...readHtml(part.html)] : part));
	const all = <Kind extends FilePart['kind']>(kind: Kind) =>
		parts.filter((part): part is Extract<FilePart, { kind: Kind }> => part.kind === kind);
	return {
		links: [...new Set(all('link').map(({ link }) => link))],
		words: all('text').flatMap(({ text }) => text.match(/\S+/g) ?? []),
		files: Object.fromEntries(all('file').map(({ name, content }) => [name, content])),
		unwrapped: all('unwrapped').map(({ content }) => content),
		senders: all('sender').map(({ name, address }) => `${name}: ${address}`),
		recipients: all('recipient').map(({ address }) => address),
		unchecked: all('unchecked').map(({ name, reason }) => (name ? `${name}: ${reason}` : reason)),
	};
}

async function read(reader: FormatReader, content: Buffer, maxBytes = 50 * MB) {
	expect(reader.accepts(content)).toBe(true);
	let spent = 0;
	const parts: FilePart[] = [];
	try {
		const budget = { maxBytes, passwords: ['infected'], spend: (more: number) => (spent += more) };
		for await (const part of reader.read({ name: 'file', content }, budget)) parts.push(part);
	} catch {
		parts.push({ kind: 'unchecked', reason: 'damaged' });
	}
	return { ...summaryOf(parts), spent };
}

const page = (markup: string) => summaryOf([...readHtml(markup)]);
const blobs = (minLength = 0) =>
	fc.uint8Array({ minLength, maxLength: 600, size: 'max' }).map((each) => Buffer.from(each));

describe('HTML', () => {
	test.each([
		['<a href="https://m&uuml;ller.example/">', 'https://xn--mller-kva.example/'],
		['<a href="https://c&#156;ur.example/">', 'https://xn--cur-fya.example/'],
		[`<a href="${LINK}?b=1&copy=2&amp;c">`, `${LINK}?b=1&copy=2&c`],
		[`<a href="${LINK})">`, `${LINK})`],
		[`<a href='${LINK}.'>`, `${LINK}.`],
		[`<A title=">" HREF=${LINK}*>`, `${LINK}*`],
		[`<a href="${LINK} b">`, `${LINK}%20b`],
		['<a href=" ht&#9;tps:\\\\bad.exam\nple\\a">', LINK],
		['<img src="//bad.example/a">', LINK],
		['<a href="a"></a><base href="https://bad.example/"><base href="#">', LINK],
		[`<meta http-equiv="Refresh" content="0; URL='${LINK}'">`, LINK],
		[`<form action="${LINK}">`, LINK],
		[`<button formaction="${LINK}">`, LINK],
		[`<img srcset="small.png 1x,${LINK},b 2x">`, `${LINK},b`],
		[`<svg><a xlink:href="${LINK}"/></svg>`, LINK],
		[`<td style="background: url(&quot;${LINK}&quot;)">`, LINK],
		[`<style>@import '${LINK}'; td.top {}</style>`, LINK],
		[`<!--[if mso]><v:roundrect href="${LINK}"><![endif]-->`, LINK],
		[`<!--><a href="${LINK}">`, LINK],
	])('%s leads to %s', (markup, link) => expect(page(markup).links).toContain(link));

	test.each([
		['https://bad.<b>exam</b><x-y>pl<!-- x --><wbr>e</x-y>/a<p>next', LINK],
		[`<td>${LINK}</td><td>next</td>`, LINK],
		[`<!-- ${LINK} -->`, LINK],
		[`<script>go( "${LINK}" )</script>`, `"${LINK}"`],
		[`<svg><script><![CDATA[ a<b; ${LINK} ]]></script></svg>`, LINK],
		[`<body onload="go( '${LINK}' )">`, `'${LINK}'`],
		[`<div data-next="${LINK}">`, LINK],
		[`<textarea>${LINK}</textarea>`, LINK],
		[`<!DOCTYPE svg [<!ENTITY a "${LINK}">]>`, `"${LINK}"`],
		['<a href="mailto:a%40bad.example">', 'mailto:a@bad.example'],
		['<img src="file://bad.example/share/a.png">', 'bad.example'],
	])('%s has the word %s', (markup, word) => expect(page(markup).words).toContain(word));

	test('namespaces, schemas, selectors and classes give nothing', () => {
		const { links, words } = page(`<!DOCTYPE html PUBLIC "-//W3C//DTD" "http://dtd.example/a.dtd">
			<html xmlns="http://ns.example/" xmlns:o="http://ns.example/o"><style>td.top { top: 0 }</style>
			<p class="td.top" itemtype="http://type.example/A"><link href="http://schema.org/InStock">
			<img src="cid:a@mail.example"><a href="#top"></a><script>"http://www.w3.org/2000/svg"</script>`);
		expect({ links, words }).toEqual({ links: [], words: ['""'] });
	});

	test('a data URI is a file with its exact bytes, and a frame is a page', () => {
		expect(page('<a href="data:text/html;base64,/w\nA%3D">').files).toEqual({
			'data URI': Buffer.of(255, 0),
		});
		expect(page('<a href="data:,%FF%00">').files).toEqual({ 'data URI': Buffer.of(255, 0) });
		expect([...readHtml('<iframe srcdoc="&lt;p>">')][0]).toMatchObject({
			kind: 'html',
			html: '<p>',
		});
	});

	test('a file is read in the charset that it declares', async () => {
		const file = Buffer.from(
			'<meta charset="windows-1252"><a href="https://müller.example/">',
			'latin1',
		);
		expect((await read(html, file)).links).toEqual(['https://xn--mller-kva.example/']);
	});

	test.each([
		[`<!--${' '.repeat(9000)}--><script>`, true],
		['\uFEFF<?xml version="1.0"?><svg>', true],
		['<?xml version="1.0"?><Event><body>', false],
		['<134>Oct 1 proxy GET /?q=<script>', false],
		['document.write("<p>")', false],
	])('tells a page from other text (%#)', (text, isPage) =>
		expect(html.accepts(bytes(text))).toBe(isPage),
	);

	test.each(['<!--', '<![CDATA[', '</ ', '<b>'])('reads on behind 50,000 times %s', (opener) => {
		expect(page(`${opener.repeat(50_000)}><a href="${LINK}">`).links).toEqual([LINK]);
	});

	test('the tokens do not depend on where the markup is cut', () => {
		const markup = `<a b="c&amp;d" e=f>g&uuml;h<!-- i --><br/><script>j<k</script><![CDATA[l]]></a>`;
		function tokensIn(...pieces: string[]) {
			const tokenize = tokenizer('html');
			const tokens = [...pieces, undefined].flatMap((piece) => tokenize(piece));
			return tokens
				.map((token) => (token.kind === 'text' ? token.text : JSON.stringify(token)))
				.join('');
		}
		expect(tokensIn(...markup)).toBe(tokensIn(markup));
	});
});

describe('zip', () => {
	test('tries the password infected, and a member that stays shut costs only itself', async () => {
		const { files, unchecked } = await read(zip, written('mixed.zip'));
		const content = bytes(`${LINK}\n`);
		expect(files).toEqual({ 'open.txt': content, 'crypto.txt': content, 'aes.txt': content });
		expect(unchecked.sort()).toEqual([
			'bzip2.txt: unsupported',
			'locked.txt: encrypted',
			'other.txt: encrypted',
		]);
	});

	test('a damaged or oversize member costs only itself', async () => {
		const archive = zipOf({
			broken: 'some text',
			large: Buffer.alloc(2 * MB),
			'marked/': 'a',
			last: LINK,
		});
		archive[38] ^= 1;
		const { files, unchecked, spent } = await read(zip, archive, MB);
		expect(files).toEqual({ 'marked/': bytes('a'), last: bytes(LINK) });
		expect(unchecked).toEqual(['broken: damaged', 'large: too_large']);
		expect(spent).toBeLessThan(100);
	});

	test('a false size does not get past the budget', async () => {
		const { files, unchecked, spent } = await read(zip, rawZip(1, deflatedZeros(500), MB), MB);
		expect({ files, unchecked }).toEqual({ files: {}, unchecked: ['0.yar: damaged'] });
		expect(spent).toBeLessThan(2 * MB);
	});

	test('what inflates is spent, and an archive without its end is damaged', async () => {
		const archive = zipOf({ a: Buffer.alloc(MB), b: 'b' });
		expect((await read(zip, archive)).spent).toBe(MB + 1);
		expect((await read(zip, archive.subarray(0, -30))).unchecked).toEqual(['damaged']);
	});
});

describe('Office', () => {
	test.each([
		['note.docx', `${LINK}?b=1&c=2`, ['https://split.example/b', 'müller.example']],
		['table.xlsx', 'https://formula.example/a%20b', [LINK]],
		['slides.pptx', LINK, ['https://shown.example/b']],
	])(
		"LibreOffice's %s gives its link and its text, and none of its plumbing",
		async (name, link, names) => {
			const found = await read(zip, written(name));
			expect(found).toMatchObject({ links: [link], unchecked: [] });
			expect(found.files).toEqual({});
			expect(found.words.filter((word) => /\w\.\w/.test(word))).toEqual(names);
		},
	);

	test.each([docxOf, xlsxOf, pptxOf])('%p gives an embedded file', async (build) => {
		const files = { 'word/embeddings/a.pdf': pdfOf({}) };
		const found = await read(zip, build({ link: LINK, text: 'a<b', files }));
		expect(found).toMatchObject({ links: [LINK], words: ['a<b'], files });
	});

	const part = (inner: string) =>
		read(zip, docxOf({ files: { 'word/part.xml': officeXml('part', inner) } }));

	test.each([
		`<w:instrText>HYPERLINK "https://bad.</w:instrText><w:r/><w:instrText>example/a"</w:instrText>`,
		`<w:fldSimple w:instr='INCLUDEPICTURE \\d "${LINK}"'/>`,
		'<c><f>HYPERLINK("https://bad." &amp; "example/a", T.INFO)</f></c>',
		`<webPr url="${LINK}"/>`,
	])('%s is a link', async (inner) =>
		expect(await part(inner)).toMatchObject({ links: [LINK], words: [] }),
	);

	test.each([
		`<w:instrText>DDEAUTO cmd "/c start ${LINK} "</w:instrText>`,
		`<c><f>cmd|'/c start ${LINK} '!A0</f></c>`,
		`<si><t>${LINK}_x000D_next</t></si>`,
		`<w:t>${LINK}</w:t><w:tab/><w:t>next</w:t>`,
	])('%s has the link as a word', async (inner) =>
		expect((await part(inner)).words).toContain(LINK),
	);

	test('macros and OLE objects do not pass as read', async () => {
		const project = compoundFileOf({ VBA: { dir: bytes('code') } });
		const files = {
			'xl/vbaProject.bin': project,
			'xl/macrosheets/sheet1.xml': officeXml('macrosheet', ''),
		};
		const found = await read(zip, xlsxOf({ files }));
		expect(found.unchecked).toEqual(['xl/macrosheets/sheet1.xml: unsupported']);
		expect((await read(msg, found.files['xl/vbaProject.bin'])).unchecked).toEqual(['unsupported']);
	});

	test('a member is not hidden by a name that plumbing has', async () => {
		const names = [
			'run.js',
			'word/styles.xml',
			'word/media/image1.png',
			'word/fonts/font1.odttf',
			'customXml/item1.xml',
			'xl/printerSettings/printerSettings1.bin',
		];
		const files = Object.fromEntries(names.map((name) => [name, `get("${LINK}")`]));
		const picture = { 'word/media/image2.png': Buffer.from('\x89PNG\r\n\x1A\n', 'latin1') };
		const found = await read(zip, docxOf({ files: { ...files, ...picture } }));
		expect(Object.keys(found.files)).toEqual(names);
	});

	test('an OpenDocument gives its links and none of its plumbing', async () => {
		const xml = (inner: string) => `<doc xmlns="urn:oasis:names:tc:opendocument">${inner}</doc>`;
		const found = await read(
			zip,
			zipOf({
				mimetype: 'application/vnd.oasis.opendocument.text',
				'META-INF/manifest.xml': xml(''),
				'meta.xml': xml('<generator>Office/7.4.7.2</generator>'),
				'content.xml': xml(`<text:a xlink:href="${LINK}"/>`),
			}),
		);
		expect(found).toMatchObject({ links: [LINK], words: [], unchecked: [] });
		expect(found.files).toEqual({});
	});

	test('a document with a password is encrypted', async () => {
		const locked = compoundFileOf({ EncryptionInfo: bytes('a'), EncryptedPackage: bytes('b') });
		expect((await read(msg, locked)).unchecked).toEqual(['encrypted']);
	});

	async function rowsIn(workbook: Buffer) {
		const rows: Record<string, string> = {};
		for (const sheet of await sheetsOf((await listZip(workbook, [])).members))
			rows[sheet.name!] = await text(Readable.from(sheet.chunks()));
		return rows;
	}

	test('rows keep their numbers, and cells their columns', async () => {
		expect(await rowsIn(written('table.xlsx'))).toEqual({
			table: `time\turl\tport\n1\t${LINK}\t443\n\n3\topen\t80\n`,
		});
		const cells =
			'<c r="B7" t="inlineStr"><is><t>a\nb</t><rPh><t>x</t></rPh></is></c><c r="D7"><v>1</v></c>';
		const files = {
			'xl/worksheets/sheet1.xml': officeXml('worksheet', `<row r="7">${cells}</row>`),
		};
		expect(await rowsIn(xlsxOf({ files }))).toEqual({ Log: `${'\n'.repeat(6)}\ta b\t\t1\n` });
	});
});

describe('PDF', () => {
	const withObjects = (...objects: Array<Buffer | string>) =>
		pdfOfObjects(['<</Type/Catalog/Pages 2 0 R>>', '<</Type/Pages/Kids[]>>', ...objects]);
	const action = `<</S/URI/URI(${LINK})>>`;
	const script = (data: Buffer, filter = 'FlateDecode') => [
		'<</JS 4 0 R>>',
		pdfStream(`/Filter/${filter}`, data),
	];

	test.each(['rc4-40', 'rc4-128', 'aes-128', 'aes-256', 'aes-256-r5'])(
		"opens qpdf's %s with the empty password",
		async (name) => {
			const files = { 'note.txt': bytes('https://attached.example/b\n') };
			expect(await read(pdf, written(`${name}.pdf`))).toMatchObject({
				links: [LINK],
				files,
				unchecked: [],
			});
		},
	);

	test("reads LibreOffice's link, and a real password is encrypted", async () => {
		expect(await read(pdf, written('note.pdf'))).toMatchObject({
			links: [`${LINK}?b=1&c=2`],
			unchecked: [],
		});
		expect(await read(pdf, written('locked.pdf'))).toMatchObject({
			links: [],
			unchecked: ['encrypted'],
		});
	});

	test.each<[string, ...Array<Buffer | string>]>([
		['escapes', '<</S/URI/#55RI % note\n(https://b\\141d.exam\\\r\nple\\/a)>>'],
		['UTF-16', `<</URI<FEFF ${Buffer.from(LINK, 'utf16le').swap16().toString('hex')}>>>`],
		['a reference', '<</URI 4 0 R>>', `(${LINK})`],
		['a base', '<</URI<</Base(https://bad.example/)>>>>', '<</URI(a)>>'],
		['a chained action', `<</AA<</O<</S/Named/Next[${action}]>>>>>>`],
		['a form', `<</S/SubmitForm/F<</FS/URL/F(${LINK})>>>>`],
		['a file that is a URL', `<</FS/URL/F(${LINK})>>`],
		['an object that a later one replaces', `${action}\nendobj\n3 0 obj <<>>`],
		["another object's stream", pdfStream('', `9 0 obj ${action} endobj`)],
	])('finds a link behind %s', async (_, ...objects) => {
		expect(await read(pdf, withObjects(...objects))).toMatchObject({
			links: [LINK],
			unchecked: [],
		});
	});

	test('a plain PDF with the encryption settings of another does not pass as read', async () => {
		const both = bytes(withObjects(action), written('rc4-40.pdf'));
		expect((await read(pdf, both)).unchecked).not.toEqual([]);
	});

	test('searches scripts as text', async () => {
		const stream = pdfStream('/Filter[/FlateDecode]', deflateSync('b.example'));
		const { words } = await read(pdf, withObjects('<</JS(a.example)>>', '<</JS 5 0 R>>', stream));
		expect(words).toEqual(['a.example', 'b.example']);
	});

	test.each<[string, string, ...Array<Buffer | string>]>([
		['a page that does not inflate', 'damaged', pdfStream('/Filter/FlateDecode', 'no deflate')],
		[
			'an object stream that no table names',
			'damaged',
			pdfStream('/Type/ObjStm/N 1/First 4', '9 0 <<>>'),
		],
		['a script in an unknown filter', 'unsupported', ...script(bytes('a'), 'LZWDecode')],
		['a script over the budget', 'too_large', ...script(deflateSync(Buffer.alloc(2 * MB)))],
		['an object that is no value', 'damaged', '<</A )>>'],
		['a lost annotation', 'damaged', '<</Annots[99 0 R]>>'],
		['a lost attachment', 'a.exe: damaged', '<</F(a.exe)/EF<</F 2 0 R>>>>'],
	])('%s is %s, and the rest counts', async (_, reason, ...objects) => {
		expect(await read(pdf, withObjects(...objects, action), MB)).toMatchObject({
			links: [LINK],
			unchecked: [reason],
		});
	});

	test('an attached PDF keeps its bytes and its objects', async () => {
		const inner = pdfOf({ link: LINK });
		const outer = withObjects(
			bytes('<</Type/EmbeddedFile/Length 4 0 R>>stream\n', inner, '\nendstream'),
			`${inner.length}`,
		);
		expect(await read(pdf, outer)).toMatchObject({
			links: [],
			files: { attachment: inner },
			unchecked: [],
		});
	});

	test('any embedded file keeps its bytes', () =>
		fc.assert(
			fc.asyncProperty(blobs(), async (file) => {
				expect((await read(pdf, pdfOf({ files: { 'a(1)\\': file } }))).files).toEqual({
					'a(1)\\': file,
				});
			}),
			SEEDED,
		));
});

describe.each([
	['.msg', msg, msgOf],
	['TNEF', tnef, tnefOf],
])('%s', (_, reader, build) => {
	test('gives its people, its subject and each body', async () => {
		const mail = {
			from: 's@sender.example',
			to: 'v@victim.example',
			subject: 'Grüße',
			headers: 'Reply-To: Help\r\n <r@reply.example>\r\nSubject: Hi\r\n',
			text: 'plain',
			html: '<a href="https://html.example/">',
			rtf: rtfOf({ html: `<a href="${LINK}">` }),
		};
		expect(await read(reader, build(mail))).toMatchObject({
			senders: ['from: s@sender.example', 'reply-to: r@reply.example'],
			recipients: ['v@victim.example'],
			words: ['Grüße', 'plain'],
			links: ['https://html.example/', LINK],
			unchecked: [],
		});
	});

	test('gives an embedded message as a file', async () => {
		const { files } = await read(
			reader,
			build({ messages: { Fwd: { rtf: rtfOf({ link: LINK }) } } }),
		);
		expect((await read(reader, files.Fwd)).links).toEqual([LINK]);
	});

	test('an RTF body over the budget costs only itself', async () => {
		const mail = build({ rtf: rtfOf({ text: 'a'.repeat(2000) }), files: { a: 'a' } });
		expect(await read(reader, mail, 1000)).toMatchObject({
			files: { a: bytes('a') },
			unchecked: ['text: too_large'],
		});
	});

	test('any attachments keep their bytes', () =>
		fc.assert(
			fc.asyncProperty(blobs(), blobs(1), fc.nat(20), async (small, piece, times) => {
				const files = { 'ä.bin': small, large: Buffer.alloc(piece.length * times, piece) };
				expect((await read(reader, build({ files }))).files).toEqual(files);
			}),
			SEEDED,
		));
});

describe('Outlook', () => {
	test('a .msg in a code page, with a cloud attachment, a lost one and an OLE object', async () => {
		const named = (name: string) => streamsOf([[0x3707001e, bytes(name)]]);
		const mail = msgOf(
			{},
			{
				'__properties_version1.0': bytes(
					Buffer.alloc(32),
					numbers(
						[4, 0x3ffd0003],
						[4, 0],
						[4, 1251],
						[4, 0],
						[4, 0x1000001e],
						[4, 0],
						[4, 3],
						[4, 0],
					),
				),
				...streamsOf([[0x1000001e, Buffer.of(0xf0, 0xf4)]]),
				'__attach_version1.0_#00000000': streamsOf([[0x370d001e, bytes(LINK)]]),
				'__attach_version1.0_#00000001': named('lost'),
				'__attach_version1.0_#00000002': {
					...named('object'),
					'__substg1.0_3701000D': { CONTENTS: bytes('a') },
				},
			},
		);
		const found = await read(msg, mail);
		expect(found).toMatchObject({ words: ['рф'], links: [LINK], unchecked: ['lost: damaged'] });
		expect((await read(msg, found.files.object)).unchecked).toEqual(['unsupported']);
	});

	test('an old document is not taken for the message in it', async () => {
		const document = compoundFileOf({
			WordDocument: bytes('a'),
			ObjectPool: streamsOf([[0x1000001e, bytes('a')]]),
		});
		expect((await read(msg, document)).unchecked).toEqual(['unsupported']);
	});

	test('TNEF reads on behind named, multiple and wide properties', async () => {
		const guid = Buffer.alloc(16, 7);
		const table = bytes(
			numbers([4, 4], [4, 0x80010003]),
			guid,
			numbers([4, 1], [4, 6]),
			'a\0b\0\0\0\0\0',
			numbers([4, 5]),
			numbers([4, 0x80021040]),
			guid,
			numbers([4, 0], [4, 9], [4, 2]),
			Buffer.alloc(16, 1),
			numbers([4, 0x0002000b], [4, 1]),
			numbers([4, 0x1000001e], [4, 1], [4, 5]),
			'body\0\0\0\0',
		);
		const mail = bytes(tnefOf({}), tnefAttribute(1, 0x69003, table), '\r\n');
		expect(await read(tnef, mail)).toMatchObject({ words: ['body'], unchecked: [] });
	});

	test('TNEF with a changed byte in an attachment is damaged, and the rest counts', async () => {
		const mail = tnefOf({ files: { a: 'first', b: 'second' } });
		mail[mail.indexOf('first')] ^= 1;
		expect(await read(tnef, mail)).toMatchObject({
			files: { b: bytes('second') },
			unchecked: ['damaged'],
		});
	});

	const samples = process.env.ABUSECH_SAMPLES_DIR ?? '';
	(samples ? test : test.skip)("reads Outlook's own files", async () => {
		const sample = (name: string) => read(msg, readFileSync(join(samples, name)));
		for (const name of readdirSync(samples).filter((each) => each.endsWith('.msg')))
			expect(await sample(name)).toMatchObject({
				unchecked: [],
				words: expect.arrayContaining([expect.any(String)]),
			});
		expect((await sample('htmlLink2.msg')).links).toHaveLength(1);
		expect(Object.keys((await sample('attachmentFiles.msg')).files)).toEqual([
			'jpg.jpg',
			'png.png',
			'tif.tif',
		]);
		const [inner] = Object.values((await sample('msgInMsg.msg')).files);
		expect((await read(msg, inner)).words).toContain('テスト');
	});
});

describe('RTF', () => {
	test("reads LibreOffice's field and text", async () => {
		const { links, words } = await read(rtf, written('note.rtf'));
		expect(links).toEqual([`${LINK}?b=1&c=2`]);
		expect(words.join(' ')).toBe(
			'See the invoice or https://split.example/b today. müller.example',
		);
	});

	test.each([
		["\\ansicpg932 \\'83\\'65\\'83\r\n\\'58", ['テス']],
		["a{\\uc2\\u252\\'75\\'65}b\\u252?c", ['aübüc']],
		['a{\\*\\unknown b}{\\pict\\bin2 }}}c\\par d', ['ac', 'd']],
		['\\fromhtml1 {\\*\\htmltag <p>}a\\htmlrtf b\\htmlrtf0 c', ['ac']],
		[`{\\*\\template ${LINK}}`, [LINK]],
	])('%s has the words %j', async (source, words) => {
		expect(await read(rtf, bytes(`{\\rtf1${source}}`))).toMatchObject({ words, unchecked: [] });
	});

	test('an embedded object does not pass as read', async () => {
		const { unchecked } = await read(rtf, bytes('{\\rt{\\object{\\*\\objdata 0105}}}'));
		expect(unchecked).toEqual(['embedded object: unsupported']);
	});

	test('any text comes back', () =>
		fc.assert(
			fc.asyncProperty(
				fc.string({
					unit: fc.oneof(
						fc.string({ unit: 'binary', maxLength: 1 }),
						fc.constantFrom(..."\\{}'u1 "),
					),
				}),
				async (text) => {
					expect((await read(rtf, rtfOf({ text }))).words).toEqual(text.match(/\S+/g) ?? []);
				},
			),
			SEEDED,
		));

	test('anything comes back from compression, also beyond the window', () =>
		fc.assert(
			fc.property(blobs(1), fc.nat(10_000), (piece, length) => {
				const source = Buffer.alloc(length, piece);
				expect(decompressRtf(compressedRtfOf(source), length)?.equals(source)).toBe(true);
			}),
			SEEDED,
		));

	test('decompression trusts no declared size', () =>
		fc.assert(
			fc.property(blobs(), (noise) => {
				const packed = bytes(Buffer.alloc(8, 255), 'LZFu\0\0\0\0', noise);
				expect(decompressRtf(packed, 50 * MB)?.length).toBeLessThanOrEqual(9 * noise.length);
			}),
			SEEDED,
		));
});

describe('S/MIME', () => {
	const content = bytes(`Content-Type: text/plain\r\n\r\n${LINK}\r\n`);

	test.each([
		['signed.p7m', [content], []],
		['streamed.p7m', [content], []],
		['detached.p7s', [], []],
		['encrypted.p7m', [], ['encrypted']],
	])("reads OpenSSL's %s", async (name, unwrapped, unchecked) => {
		expect(await read(smime, written(name))).toMatchObject({ unwrapped, unchecked });
	});

	test('any content comes back, whole or in pieces', () =>
		fc.assert(
			fc.asyncProperty(blobs(1), fc.nat(50), async (signed, pieceBytes) => {
				expect(await read(smime, signedOf(signed, pieceBytes))).toMatchObject({
					unwrapped: [signed],
					unchecked: [],
				});
			}),
			SEEDED,
		));
});

describe.each<[string, FormatReader, Buffer]>([
	['PDF', pdf, pdfOf({ link: LINK, files: { a: 'a' } })],
	['encrypted PDF', pdf, written('aes-128.pdf')],
	['RTF', rtf, rtfOf({ link: LINK })],
	['S/MIME', smime, written('signed.p7m')],
	['streamed S/MIME', smime, written('streamed.p7m')],
	['TNEF', tnef, tnefOf({ rtf: rtfOf({ link: LINK, text: 'some text' }) })],
])('%s', (_, reader, whole) => {
	test('never passes as read when it is cut', () =>
		fc.assert(
			fc.asyncProperty(fc.integer({ min: 20, max: whole.length - 2 }), async (length) => {
				expect((await read(reader, whole.subarray(0, length))).unchecked).not.toEqual([]);
			}),
			SEEDED,
		));

	test('keeps to its budget when bytes are changed', () =>
		fc.assert(
			fc.asyncProperty(
				fc.array(fc.tuple(fc.integer({ min: 20, max: whole.length - 1 }), fc.nat(255))),
				async (changes) => {
					const damaged = Buffer.from(whole);
					for (const [at, byte] of changes) damaged[at] = byte;
					expect((await read(reader, damaged, 10_000)).spent).toBeLessThan(10_000);
				},
			),
			SEEDED,
		));
});
