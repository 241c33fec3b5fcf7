import { execFileSync } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';

import { attachment, htmlPart, mail as mailOf, multipart } from '../../shared/indicators/mails';
import { written } from '../../support/fixtures/archives';
import { bytes, pdfOf, pdfText, zipOf } from '../../support/fixtures/documents';
import { seededRandom } from '../../support/seeded';
import { builtIn, ours } from '../../support/host/workflows';
import { compare, target, type Sample } from './measure';
import { ROUNDS, type Rig } from './rig';

const MB = 1024 * 1024;

const TEXTS = {
	ordinary:
		'At 12:30:45 setup.exe on 192.0.2.7:443 fetched hxxps://bad[.]example/a?b=1 (see report.pdf), and nothing else happened. ',
	'`a.`': 'a.',
	'`1.`': '1.',
	'`[.`': '[.',
	'a URL of commas': ',',
};

export async function extract(rig: Rig) {
	const run = await rig.workflow(
		'indicator',
		ours('Extract', 'abuseCh.indicator.extract', { text: '={{ $json.body.text }}' }),
	);
	const contenders: Record<string, () => Promise<Sample>> = {};
	for (const [name, unit] of Object.entries(TEXTS)) {
		for (const size of [1, 10]) {
			const opening = unit === ',' ? 'http://a.example/' : '';
			const text = `${opening}${unit.repeat(Math.floor((size * MB - 40) / unit.length))} last.example`;
			contenders[`${size} MB, ${name}`] = () =>
				run({ text }, name === 'ordinary' ? 3 : opening ? 2 : 1);
		}
	}
	const result = await compare('Extract', ROUNDS, contenders);
	for (const name of Object.keys(TEXTS)) {
		const [small, large] = [result[`1 MB, ${name}`], result[`10 MB, ${name}`]];
		target(`10 MB, times 1 MB, ${name}`, large.seconds / small.seconds, 'under', 12);
		target(`10 MB, freeze in s, ${name}`, large.freezeSeconds!, 'under', 0.3);
	}
}

/** Runs Extract on a file that n8n reads from its disk. */
async function extractFrom(rig: Rig, name: string, content: Buffer, parameters: object) {
	const fileSelector = join(rig.n8n.folder, 'files', name);
	writeFileSync(fileSelector, content);
	const read = builtIn('Read', 'readWriteFile', 1, { fileSelector });
	// A part that was not read has a place but no indicator, so the two counts would differ.
	const run = await rig.workflow(
		['indicator', 'source' in parameters && parameters.source === 'file' ? 'found_in' : 'type'],
		read,
		ours('Extract', 'abuseCh.indicator.extract', parameters),
	);
	return (body: object, results: number) => run(body, results, results);
}

function mailWith(links: number, files: Record<string, Buffer>) {
	const html = '<a href="https://bad.example/a">Open</a> '.repeat(links);
	const attachments = Object.entries(files).map(([name, content]) => attachment(name, content));
	return mailOf(multipart([htmlPart(html, 'quoted-printable'), ...attachments]));
}

/** Sound is only hashed. */
const soundOf = (size: number) => bytes('OggS\0', randomBytes(size));

/** A JPEG of 12 megapixels and 3 MB. Its Huffman codes are chosen so that each value is a byte. */
function photoOf(seed: number) {
	const random = seededRandom(seed);
	const hex = (digits: string) => Buffer.from(digits.replaceAll(' ', ''), 'hex');
	const header = hex(
		`ffd8 ffdb 0043 00 ${'04'.repeat(64)} ffc0 0011 08 0bb8 0fa0 03 012200 021100 031100` +
			`ffc4 0014 00 00000001${'00'.repeat(12)} 04 ffc4 0015 10 0000000100000001${'00'.repeat(8)} 0400` +
			'ffda 000c 03 0100 0200 0300 003f00',
	);
	const blocks = Buffer.alloc(250 * 188 * 6 * 11).map((_, at) => {
		if (at % 11 === 10) return 0x10;
		// The brightness goes up and down in turns, so that it stays in its range.
		if (at % 11 === 0) return Math.floor(at / 66) % 2 ? 15 : 0;
		return Math.floor(random() * 16);
	});
	return bytes(header, Buffer.from(blocks), hex('ffd9'));
}

const PAGE = pdfText(
	'The supplier delivers the goods to https://bad.example/a in time.\n'.repeat(60),
);

/** Each gives a file with so many of a thing, and the results that Extract gives for it. */
const SCALED: Record<string, (count: number) => [Buffer, number]> = {
	attributes: (count) => [
		bytes(`<meta${' a'.repeat(100 * count)}><a href="https://bad.example/a">`),
		2,
	],
	parts: (count) => [
		mailOf(multipart(Array(count).fill(htmlPart('<a href="https://bad.example/a">Open</a>')))),
		3,
	],
	members: (count) => [
		zipOf(Object.fromEntries(Array.from({ length: count }, (_, at) => [at, 'bad.example']))),
		3,
	],
	escapes: (count) => [
		bytes(`var a = unescape("${'%20\\x20'.repeat(100 * count)}bad%2Eexample")`),
		2,
	],
};

/** With AES-256 and an empty password, by Debian's `qpdf`. */
function encrypted(rig: Rig, pdf: Buffer) {
	const path = join(rig.n8n.folder, 'files/plain.pdf');
	writeFileSync(path, pdf);
	return execFileSync('qpdf', ['--encrypt', '', 'owner', '256', '--', path, '-'], {
		maxBuffer: Infinity,
	});
}

export async function mail(rig: Rig) {
	const onFile = (name: string, content: Buffer) =>
		extractFrom(rig, name, content, { source: 'file' });
	const logos = Object.fromEntries(
		['png', 'jpg', 'gif'].map((type) => [`logo.${type}`, written(`logo.${type}`)]),
	);
	const ordinary = mailWith(50, { ...logos, 'offer.pdf': written('letter.pdf') });
	const [onOrdinary, onPlain] = [
		await onFile('ordinary.eml', ordinary),
		await onFile('plain.eml', mailWith(50, {})),
	];
	const floor = await extractFrom(rig, 'ordinary.eml', ordinary, {
		source: 'text',
		text: 'a.example',
	});
	const first = await compare(
		'The first mails, which start the reading process and load its engines',
		1,
		{
			// Its hash, its sender and a link.
			'No picture or PDF': () => onPlain({}, 3),
			// Four more hashes, and the two links in the PDF.
			'Three logos and a two-page PDF': () => onOrdinary({}, 9),
		},
	);
	const warm = await compare('Ordinary mails', 3 * ROUNDS, {
		'The workflow, with the file unread': () => floor({}, 1),
		'No picture or PDF': () => onPlain({}, 3),
		'Three logos and a two-page PDF': () => onOrdinary({}, 9),
	});
	const reading = ({ seconds }: Sample) =>
		seconds - warm['The workflow, with the file unread'].seconds;
	console.log(`- The first file takes ${reading(first['No picture or PDF']).toFixed(2)} s`);
	target('No picture or PDF, in s', reading(warm['No picture or PDF']), 'under', 0.05);
	target(
		'Three logos and a PDF, in s',
		reading(warm['Three logos and a two-page PDF']),
		'under',
		0.25,
	);

	const photos = Object.fromEntries(
		Array.from({ length: 10 }, (_, at) => [`${at}.jpg`, photoOf(at)]),
	);
	// Base64 and its line breaks bring this to 25 MB.
	const onMail = await onFile('large.eml', mailWith(5000, { 'a.ogg': soundOf(19_000_000) }));
	const withSound = pdfOf({ link: 'https://bad.example/b', files: { 'a.ogg': soundOf(20 * MB) } });
	const onEncrypted = await onFile('large.pdf', encrypted(rig, withSound));
	const onPages = await onFile('long.pdf', pdfOf({ pages: Array(300).fill(PAGE) }));
	const onPhotos = await onFile('photos.eml', mailWith(1, photos));
	const large = await compare('Large files', ROUNDS, {
		'A mail of 25 MB': () => onMail({}, 4),
		'An encrypted PDF of 20 MB': () => onEncrypted({}, 3),
		'A PDF of 300 pages': () => onPages({}, 2),
		'Ten photos of 12 megapixels': () => onPhotos({}, 13),
	});
	target('A PDF of 300 pages, in s', large['A PDF of 300 pages'].seconds, 'under', 3);
	target('Ten photos, in s', large['Ten photos of 12 megapixels'].seconds, 'under', 6);
	for (const [name, { freezeSeconds }] of Object.entries(large))
		target(`${name}, freeze in s`, freezeSeconds!, 'under', 0.1);

	const contenders: Record<string, () => Promise<Sample>> = {};
	for (const [name, build] of Object.entries(SCALED)) {
		for (const times of [1, 10]) {
			const [content, results] = build(500 * times);
			const run = await onFile(`${name}-${times}`, content);
			contenders[`${name}, ${times}x`] = () => run({}, results);
		}
	}
	const scaled = await compare('Ten times as much in one file', 1, contenders);
	for (const name of Object.keys(SCALED))
		target(
			`Ten times the ${name}, times the time`,
			scaled[`${name}, 10x`].seconds / scaled[`${name}, 1x`].seconds,
			'under',
			12,
		);
}
