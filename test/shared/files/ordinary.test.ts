import { gunzipSync } from 'node:zlib';

import { written } from '../../support/fixtures/archives';
import { bytes, officeXml, xlsxOf, zipOf } from '../../support/fixtures/documents';
import { attachment, htmlPart, mail, multipart, part, textPart } from '../indicators/mails';
import { Children } from './children';
import { opened } from './inputs';

// What people send every day is read whole, and gives nothing but its own links.

const [OFFER, TERMS] = ['https://www.corp.example/offer', 'https://shop.corp.example/terms'];

const children = new Children();
afterAll(() => children.close());

async function linksIn(a: Buffer | string) {
	const { found, unchecked } = await opened({ a });
	expect(unchecked).toEqual({});
	return Object.keys(found);
}

test.each(['letter.docx', 'letter.odt', 'letter.pdf', 'letter.rtf.gz', 'prices.ods'])(
	"LibreOffice's %s",
	async (name) => expect(await linksIn(written(name))).toEqual([OFFER, TERMS]),
);

test("LibreOffice's slides", async () =>
	expect(await linksIn(written('slides.odp'))).toEqual([
		'https://bad.example/a',
		'https://shown.example/b',
	]));

test('an old Word file is unchecked, and still gives its links', async () =>
	expect(await opened({ a: gunzipSync(written('letter.doc.gz')) })).toEqual({
		found: { [OFFER]: ['a'], [TERMS]: ['a'] },
		unchecked: { a: 'unsupported' },
	}));

test('a signed mail with logos, social links, an invitation and a PDF', async () => {
	const social = 'https://www.linkedin.com/company/corp';
	const signature = `<script type="application/ld+json">{"@context":"https://schema.org"}</script>
		<a href="${social}" onclick="track()"><img src="cid:logo@corp.example"></a> Your access code is 1234.`;
	const logos = ['png', 'jpg', 'gif'].map((type) =>
		attachment(`logo.${type}`, written(`logo.${type}`)),
	);
	const invitation = part(
		'text/calendar',
		'BEGIN:VCALENDAR\r\nUID:1@corp.example\r\nEND:VCALENDAR\r\n',
	);
	const bodies = [
		textPart('Grüße', 'base64'),
		multipart([htmlPart(signature, 'quoted-printable'), ...logos], 'related'),
		invitation,
	];
	const content = multipart([
		multipart(bodies, 'alternative'),
		attachment('offer.pdf', written('letter.pdf')),
	]);
	const signed = multipart([content, attachment('smime.p7s', written('detached.p7s'))], 'signed');
	expect(await linksIn(mail(signed))).toEqual(['sender@mail.example', social, OFFER, TERMS]);
});

const PLIST =
	'<?xml version="1.0"?><!DOCTYPE plist PUBLIC "-//Apple//DTD PLIST 1.0//EN" "http://www.apple.com/DTDs/PropertyList-1.0.dtd"><plist/>';
const xps = (inner: string) =>
	Buffer.from(
		`\uFEFF<FixedPage xmlns="http://schemas.microsoft.com/xps/2005/06">${inner}</FixedPage>`,
		'utf16le',
	);

test.each<[string, Buffer | string]>([
	[
		"a Mac's printer settings",
		xlsxOf({ files: { 'xl/printerSettings/printerSettings1.bin': bytes('\x01\0\0\0', PLIST) } }),
	],
	['a property list', PLIST],
	['a page of XPS', xps('<Path Data="M 1.5,2"/>')],
	[
		'a page that only has data in a script element',
		'<html><script type="application/json">{}</script><a href="javascript:void(0)">',
	],
	['a log that quotes a script', 'GET /?q=<script>alert(1)</script><svg onload=alert(1)>'],
	['a text in Latin-1', Buffer.from('Grüße aus Köln. Schöne Woche', 'latin1')],
])('%s gives nothing', async (_, file) => expect(await linksIn(file)).toEqual([]));

test('an XPS document gives its link and its text', async () => {
	const document = zipOf({
		'[Content_Types].xml': officeXml('Types', ''),
		'FixedDocumentSequence.fdseq': xps(''),
		'Documents/1/Pages/1.fpage': xps(
			`<Path FixedPage.NavigateUri="${OFFER}"/><Glyphs UnicodeString="${TERMS}"/>`,
		),
	});
	expect(await linksIn(document)).toEqual([OFFER, TERMS]);
});
