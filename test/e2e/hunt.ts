import assert from 'node:assert/strict';
import { test } from 'node:test';
import { gzipSync } from 'node:zlib';

import { chain, ours, webhook } from '../support/host/workflows';
import { formOf, type Stage } from './stage';

const LOG = [
	'sep=;',
	'Proxy export',
	'time;dest_ip;dest_port;url;note',
	'09:00:01;198.51.100.9;443;https://ok.example/;"fine, really"',
	'09:00:02;198.51.100.9;443;https://files.example/u/a.exe;200',
	'09:00:03;192.0.2.1;22;;another port',
	'09:00:04;192.0.2.1;443;;',
].join('\r\n');

export function hunt(stage: Stage) {
	test('Hunt gives the line numbers of a gzipped semicolon log, and sends no value', async () => {
		const { api, sandbox } = stage;
		await api.activate(chain('Hunt', webhook('hunt'), ours('Hunt', 'abuseCh.log.hunt')));
		const before = sandbox.requests.length;
		const response = await api.post(
			'/webhook/hunt',
			formOf({ log: [gzipSync(LOG), 'proxy.csv.gz'] }),
		);
		const { verdict, complete, lines_read, hits } = (await response.json()) as {
			[key: string]: unknown;
			hits: Array<Record<string, unknown>>;
		};
		assert.deepEqual([verdict, complete, lines_read], ['listed', true, 7]);
		assert.deepEqual(
			hits.map(({ file, line_number, indicator }) => [file, line_number, indicator]),
			[
				['proxy.csv.gz', 5, 'https://files.example/u/a.exe'],
				['proxy.csv.gz', 7, '192.0.2.1:443'],
			],
		);
		const sent = JSON.stringify(sandbox.requests.slice(before).map(({ body }) => body));
		assert.doesNotMatch(sent, /\.example|192\.0\.2|198\.51/);
	});
}
