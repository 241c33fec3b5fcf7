import { randomBytes } from 'node:crypto';
import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

import { attachment, htmlPart, mail as mailOf, multipart } from '../../shared/indicators/mails';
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

export async function mail(rig: Rig) {
	const fileSelector = join(rig.n8n.folder, 'files/mail.eml');
	const body = htmlPart(
		'<a href="https://bad.example/a">Open</a> '.repeat(5000),
		'quoted-printable',
	);
	// Base64 and its line breaks bring this to 25 MB.
	writeFileSync(
		fileSelector,
		mailOf(multipart([body, attachment('a.zip', randomBytes(19_000_000))])),
	);
	const read = builtIn('Read', 'readWriteFile', 1, { fileSelector });
	const run = await rig.workflow(
		'indicator',
		read,
		ours('Extract', 'threatFox.indicator.extract', { source: 'mail' }),
	);
	const result = await compare('A mail of 25 MB', ROUNDS, { Extract: () => run({}, 3) });
	target('Freeze in s', result.Extract.freezeSeconds!, 'under', 0.3);
	rmSync(fileSelector);
}
