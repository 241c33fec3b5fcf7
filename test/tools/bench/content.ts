import { execFileSync } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';

import { attachment, htmlPart, mail as mailOf, multipart } from '../../shared/indicators/mails';
import { pdfOf } from '../../support/fixtures/documents';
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
		ours('Extract', 'threatFox.indicator.extract', { text: '={{ $json.body.text }}' }),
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
	return await rig.workflow(
		'indicator',
		read,
		ours('Extract', 'abuseCh.indicator.extract', parameters),
	);
}

const mailWith = (links: number, name: string, content: Buffer) => {
	const html = '<a href="https://bad.example/a">Open</a> '.repeat(links);
	return mailOf(multipart([htmlPart(html, 'quoted-printable'), attachment(name, content)]));
};

const pdfWith = (bytes: number) =>
	pdfOf({
		link: 'https://bad.example/b',
		files: { 'scan.jpg': Buffer.concat([Buffer.from('ffd8ffe00010', 'hex'), randomBytes(bytes)]) },
	});

/** With AES-256 and an empty password, by Debian's `qpdf`. */
function encrypted(rig: Rig, pdf: Buffer) {
	const path = join(rig.n8n.folder, 'files/plain.pdf');
	writeFileSync(path, pdf);
	return execFileSync('qpdf', ['--encrypt', '', 'owner', '256', '--', path, '-'], {
		maxBuffer: Infinity,
	});
}

export async function mail(rig: Rig) {
	const ordinary = mailWith(50, 'invoice.pdf', pdfWith(200_000));
	const asFile = await extractFrom(rig, 'ordinary.eml', ordinary, { source: 'file' });
	const floor = await extractFrom(rig, 'ordinary.eml', ordinary, {
		source: 'text',
		text: 'a.example',
	});
	// A sender, two links and three hashes.
	const first = await compare('The first file, which starts the reading process', 1, {
		Extract: () => asFile({}, 6),
	});
	const warm = await compare('An ordinary mail with a PDF', 3 * ROUNDS, {
		'The workflow, with the file unread': () => floor({}, 1),
		Extract: () => asFile({}, 6),
	});
	const floorSeconds = warm['The workflow, with the file unread'].seconds;
	console.log(`- The first file takes ${(first.Extract.seconds - floorSeconds).toFixed(2)} s`);
	target('Reading it, in ms', 1000 * (warm.Extract.seconds - floorSeconds), 'under', 50);

	// Base64 and its line breaks bring this to 25 MB.
	const largeMail = mailWith(5000, 'a.zip', randomBytes(19_000_000));
	const onMail = await extractFrom(rig, 'large.eml', largeMail, { source: 'file' });
	const onPdf = await extractFrom(rig, 'large.pdf', encrypted(rig, pdfWith(20 * MB)), {
		source: 'file',
	});
	const large = await compare('Large files', ROUNDS, {
		'A mail of 25 MB': () => onMail({}, 4),
		'An encrypted PDF of 20 MB': () => onPdf({}, 3),
	});
	for (const [name, { freezeSeconds }] of Object.entries(large))
		target(`${name}, freeze in s`, freezeSeconds!, 'under', 0.1);
}
