import assert from 'node:assert/strict';
import { test } from 'node:test';
import { gzipSync } from 'node:zlib';

import { html } from '../../support/sandbox/replies';
import { formOf, type Stage } from '../stage';
import {
	assertAdvicePage,
	assertOutagePage,
	assertRefused,
	Playbook,
	resultOf,
	UNREADABLE,
} from './playbook';

const QUIET = '09:00;Green, J.;unknown.example;;200';
const LINES = [
	'\uFEFFsep=;',
	'Proxy export',
	'time;user;target;target;',
	QUIET,
	'09:01;short row',
	'09:02;<b>Smith</b>, A.;c2.example;unknown.example;200',
	'09:03;CORP\\nina;-;-;https://shared.example/u/Drop.exe',
];
const LOG = Buffer.from(LINES.join('\r\n'));

export function logs(stage: Stage) {
	test('hunt-in-logs', async (context) => {
		const playbook = await Playbook.publish(stage, context, 'hunt-in-logs');
		const { hits } = resultOf(await playbook.post(LOG));
		assert.deepEqual(
			hits.map(({ line_number, line }) => [line_number, line]),
			[6, 7].map((number) => [number, LINES[number - 1]]),
		);
		const large = `${QUIET}\n`.repeat(500_000) + LINES[5];
		const upload = resultOf(await playbook.post(formOf({ log: [large, 'proxy.csv'] })));
		assert.deepEqual([upload.complete, upload.hits[0].line_number], [true, 500_001]);
		assert.equal(resultOf(await playbook.post(Buffer.from(QUIET))).verdict, 'not_listed');
		assertRefused(await playbook.post(formOf({ log: 'no file' })), 400, /finds no file/);
		assert.doesNotMatch(JSON.stringify(playbook.sandbox.bodies), /\.example/);
	});

	test('hunt-in-logs shows the lines in its form, as text', async (context) => {
		const playbook = await Playbook.publish(stage, context, 'hunt-in-logs');
		const { page } = await playbook.submit([gzipSync(LOG), 'proxy.csv.gz']);
		assert.match(page, /2 hits in 7 lines/);
		assert.match(page, /<code>09:02;&lt;b&gt;Smith&lt;\/b&gt;, A\S+c2\[\.\]example/);
		assert.match(page.replace(/<.*?>/g, ''), /CORP\\nina/);
		assertAdvicePage(await playbook.submit(), /The file is empty/);
	});

	test('hunt-in-logs without the lists', async (context) => {
		const playbook = await Playbook.publish(stage, context, 'hunt-in-logs');
		playbook.sandbox.alwaysAnswer(html(), 'full.json.zip');
		assertRefused(await playbook.post(LOG), 502, UNREADABLE);
		assertOutagePage(await playbook.submit([LOG, 'proxy.csv']));
	});
}
