import { gzipSync } from 'node:zlib';

import { cabinetOf, packed, rarOf, written } from '../../support/fixtures/archives';
import {
	bytes,
	docxOf,
	pdfOf,
	rtfOf,
	signedOf,
	xlsxOf,
	zipOf,
} from '../../support/fixtures/documents';
import { msgOf, tnefOf } from '../../support/fixtures/outlook';
import { fc } from '../../support/seeded';
import {
	attachment,
	base64Lines,
	htmlPart,
	mail,
	multipart,
	part,
	textPart,
} from '../indicators/mails';
import { lockedZipOf, opened, uuencoded } from './inputs';

/** The link that the QR codes among the fixtures hold. */
export const LINK = 'http://share.example/u/a.exe';

const anchor = `<html><a href="${LINK}">Pay</a></html>`;

const HOLDERS = {
	text: bytes(`See ${LINK} today`),
	utf16: Buffer.from(`\uFEFF${anchor}`, 'utf16le'),
	page: bytes(anchor),
	script: bytes(`location = atob("${btoa(LINK)}")`),
	mail: mail(htmlPart(anchor, 'quoted-printable')),
	calendar: bytes(`BEGIN:VCALENDAR\r\nURL:${LINK}\r\n`),
	shortcut: bytes(`[InternetShortcut]\r\nURL=${LINK}\r\n`),
	rtf: rtfOf({ link: LINK }),
	docx: docxOf({ link: LINK }),
	xlsx: xlsxOf({ text: LINK }),
	pdfLink: pdfOf({ link: LINK }),
	pdfText: pdfOf({ text: LINK }),
	qrCode: written('qr.png'),
};

type Wrapper = (content: Buffer) => Buffer | string | Promise<Buffer>;

/** These have a checksum or a structure for every byte, so any damage to them can be noticed. */
const CHECKED = {
	zip: (b) => zipOf({ a: 'Hello', b }),
	lockedZip: (b) => lockedZipOf('b', b, 'infected'),
	gzip: (b) => gzipSync(b),
	sevenZip: (b) => packed('a.7z', { a: 'Hello', b }),
	lockedSevenZip: (b) => packed('a.7z', { b }, '-pinfected', '-mhe'),
	xz: (b) => packed('a.xz', { b }),
	bzip2: (b) => packed('a.bz2', { b }),
	rar: (b) => rarOf({ b }),
	docx: (b) => docxOf({ files: { 'word/embeddings/b.bin': b } }),
	pdf: (b) => pdfOf({ files: { b } }),
} satisfies Record<string, Wrapper>;

/** A changed byte in these may just make another link, but a missing end can be noticed. */
const CLOSED = {
	mail: (b) => mail(multipart([textPart('Hello'), attachment('b', b)])),
	tar: (b) => packed('a.tar', { b }),
	cabinet: (b) => (b.length < 32_768 ? cabinetOf('b', b) : b),
	msg: (b) => msgOf({ files: { b } }),
	tnef: (b) => tnefOf({ files: { b } }),
	smime: (b) => signedOf(attachment('b', b)),
} satisfies Record<string, Wrapper>;

const WRAPPERS: Record<string, Wrapper> = {
	...CHECKED,
	...CLOSED,
	quotedPrintable: (b) => mail(part('application/octet-stream', b, 'quoted-printable')),
	mbox: (b) => [mail(textPart('Hello')), CLOSED.mail(b)].map((each) => `From \n${each}\n`).join(''),
	paste: (b) => `${'Some words.\n'.repeat(30)}${attachment('b', b)}`,
	pasteInDocx: (b) => docxOf({ text: attachment('b', b) }),
	uuencoded: (b) => uuencoded('b', b),
	dataUri: (b) => `<a href="data:;base64,${b.toString('base64')}">`,
	script: (b) => `var file = atob("${b.toString('base64')}");`,
	calendar: (b) =>
		`BEGIN:VCALENDAR\r\nATTACH;ENCODING=BASE64:${base64Lines(b).replaceAll('\n', '\n ')}\r\n`,
	joinedZips: (b) => bytes(zipOf({ b }), zipOf({ a: 'Hello' })),
};

const keyOf = <Table extends object>(table: Table) =>
	fc.constantFrom(...(Object.keys(table) as Array<keyof Table & string>));
const wrappers = (maxLength: number) => fc.array(keyOf(WRAPPERS), { maxLength });

async function wrapped(content: Buffer, names: string[]) {
	for (const name of names) content = bytes(await WRAPPERS[name](content));
	return content;
}

export const linkIsFound = fc.asyncProperty(keyOf(HOLDERS), wrappers(4), async (holder, names) => {
	const { found, unchecked } = await opened({ a: await wrapped(HOLDERS[holder], names) });
	expect([LINK in found, unchecked]).toEqual([true, {}]);
});

/** The first bytes stay, since a file that has lost nearly all of them is a short text. */
const DAMAGES = {
	cut: (file: Buffer, at: number) =>
		file.subarray(0, Math.max(at, Math.min(300, file.length >> 1))),
	flip: (file: Buffer, at: number) => Buffer.from(file).fill(file[at] ^ 0x55, at, at + 1),
	zero: (file: Buffer, at: number) => Buffer.from(file).fill(0, at, Math.min(at + 4, file.length)),
	drop: (file: Buffer, at: number) => bytes(file.subarray(0, at), file.subarray(at + 7)),
};

export const damageIsNoticed = fc.asyncProperty(
	keyOf(HOLDERS),
	wrappers(1),
	fc.oneof(
		fc.tuple(keyOf(CHECKED), keyOf(DAMAGES)),
		fc.tuple(keyOf(CHECKED), keyOf(DAMAGES)),
		fc.tuple(keyOf(CLOSED), fc.constant('cut' as const)),
	),
	fc.noBias(fc.nat(9999)),
	wrappers(1),
	async (holder, inner, [name, damage], share, outer) => {
		const whole = await wrapped(HOLDERS[holder], [...inner, name]);
		const damaged = DAMAGES[damage](whole, Math.floor((whole.length * share) / 10_000));
		const { found, unchecked } = await opened({ a: await wrapped(damaged, outer) });
		expect(LINK in found || Object.keys(unchecked).length > 0).toBe(true);
	},
);
