import assert from 'node:assert/strict';
import { after, before, describe, test } from 'node:test';
import { setTimeout as delay } from 'node:timers/promises';

import type { IDataObject } from 'n8n-workflow';

import { ageCopies } from '../support/host/copies';
import { builtIn, chain, ours, webhook } from '../support/host/workflows';
import { HOUR, stamp } from '../support/sandbox/records';
import { bytes, html } from '../support/sandbox/replies';
import { Sandbox } from '../support/sandbox/server';
import type { Stage } from './stage';

const hoursAgo = (hours: number) => stamp(Date.now() - hours * HOUR);

/** Get Blocklist and Submit. They have a sandbox of their own, since n8n keeps a copy of its export. */
export function blocklist(stage: Stage) {
	describe('blocklists and submissions', () => {
		let sandbox: Sandbox;
		let credential: object;

		before(async () => {
			sandbox = await Sandbox.start();
			credential = await stage.api.addCredential('abuseChApi', 'Lists', sandbox.credential);
			sandbox.threatFox.add('203.0.113.1:443', {
				first_seen: hoursAgo(900),
				last_seen: hoursAgo(0.1),
			});
			sandbox.urlhaus.add('http://203.0.113.2/a', { date_added: hoursAgo(0.2) });
			sandbox.threatFox.add('203.0.113.3:443', { first_seen: hoursAgo(0.3) });
			sandbox.threatFox.add('8.8.8.8:53', { first_seen: hoursAgo(0) });
		});
		after(() => sandbox.stop());

		test('a webhook serves a capped list over both services, new reports first', async () => {
			const workflow = chain(
				'Serve',
				webhook('capped-list', 'responseNode'),
				ours('List', 'abuseCh.blocklist.get', { maxEntries: 2 }),
				builtIn('Respond', 'respondToWebhook', 1.1, {
					respondWith: 'text',
					responseBody: '={{ $json.text }}',
				}),
			);
			await stage.api.activate(workflow, credential);
			const response = await stage.api.post('/webhook/capped-list', {});
			assert.equal(await response.text(), '203.0.113.2\n203.0.113.3\n');
		});

		test('the workers and a restart cost one download, and the list survives with every service down', async () => {
			const { api, n8n } = stage;
			const workflow = chain(
				'Lasting',
				webhook('lasting-list'),
				ours('List', 'abuseCh.blocklist.get', { format: 'rows' }),
				builtIn('Together', 'aggregate', 1, { aggregate: 'aggregateAllItemData' }),
			);
			const own = await Sandbox.start();
			try {
				await api.activate(workflow, await api.addCredential('abuseChApi', 'Own', own.credential));
				const pull = async () => {
					const response = await api.post('/webhook/lasting-list', {});
					const { data } = (await response.json()) as { data: IDataObject[] };
					return [data.map(({ value }) => value).join(' '), data[0].complete];
				};
				// A worker takes five at a time, and the download waits until both workers have begun.
				const begun = () => n8n.workers.map(({ output }) => output.split('Worker started').length);
				const before = begun();
				const zip = await own.threatFox.fullExport();
				own.alwaysAnswer(async (response) => {
					while (begun().some((count, at) => count === before[at])) await delay(50);
					bytes(zip)(response);
				}, 'full.json.zip');
				const lists = await Promise.all(Array.from({ length: 10 }, pull));
				const [[values]] = lists;
				assert.match(String(values), /c2\.example.*bin\.sh|bin\.sh.*c2\.example/);
				assert.deepEqual(lists, Array(10).fill([values, undefined]));

				own.alwaysAnswer(html(503));
				await n8n.restartWithWorkers(() => ageCopies(n8n.folder, own.credential, HOUR));
				assert.deepEqual(await pull(), [values, false]);
				assert.equal(own.queries.filter((query) => query === 'full.json.zip').length, 1);
			} finally {
				await own.stop();
			}
		});

		test('a mixed column is submitted in one step, and one risky value stops it', async () => {
			const { api } = stage;
			const submit = ours('Submit', 'threatFox.ioc.submit', {
				threatType: 'botnet_cc',
				iocType: 'auto',
				malware: { __rl: true, mode: 'name', value: 'win.paperkite' },
				iocs: '={{ $json.ioc }}',
			});
			const rows = builtIn('Rows', 'splitOut', 1, { fieldToSplitOut: 'body.rows' });
			const workflow = chain('Submit', webhook('submit-column'), rows, {
				...submit,
				typeVersion: 2,
			});
			const id = await api.activate(workflow, credential);
			const post = (...column: string[]) =>
				api.post('/webhook/submit-column', { rows: column.map((ioc) => ({ ioc })) });
			const sent = () =>
				sandbox.bodies
					.filter(({ query }) => query === 'submit_ioc')
					.map(({ threat_type, ioc_type, iocs }) => `${threat_type} ${ioc_type} ${iocs}`);
			const column = [
				'new[.]example',
				'203.0.113.9:8080',
				'hxxps://new.example/a',
				'cd'.repeat(16),
			];

			await post(...column, 'https://new.example/login?user=j.green%40corp.example');
			const [{ status, data }] = await api.ended(id);
			assert.deepEqual([status, sent()], ['error', []]);
			assert.match(data.resultData.error?.description ?? '', /holds an e-mail address/);

			assert.equal((await post(...column)).status, 200);
			assert.deepEqual(sent().sort(), [
				'botnet_cc domain new.example',
				'botnet_cc ip:port 203.0.113.9:8080',
				'botnet_cc url https://new.example/a',
				`payload md5_hash ${'cd'.repeat(16)}`,
			]);
		});
	});
}
