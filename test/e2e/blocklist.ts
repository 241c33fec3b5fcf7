import assert from 'node:assert/strict';
import { after, before, describe, test } from 'node:test';

import { builtIn, chain, example, ours, webhook } from '../support/host/workflows';
import { MicrosoftSandbox } from '../support/sandbox/microsoft';
import { HOUR, stamp } from '../support/sandbox/records';
import { html } from '../support/sandbox/replies';
import { Sandbox } from '../support/sandbox/server';
import type { Stage } from './stage';

const hoursAgo = (hours: number) => stamp(Date.now() - hours * HOUR);

/** Get Blocklist and Submit. They have a sandbox of their own, since n8n keeps a copy of its export. */
export function blocklist(stage: Stage) {
	describe('blocklists and submissions', () => {
		let sandbox: Sandbox;
		let microsoft: MicrosoftSandbox;
		let credential: object;

		before(async () => {
			[sandbox, microsoft] = await Promise.all([Sandbox.start(), MicrosoftSandbox.start()]);
			credential = await stage.api.addCredential('abuseChApi', 'Lists', sandbox.credential);
			sandbox.threatFox.add('203.0.113.1:443', {
				first_seen: hoursAgo(900),
				last_seen: hoursAgo(0.1),
			});
			sandbox.urlhaus.add('http://203.0.113.2/a', { date_added: hoursAgo(0.2) });
			sandbox.threatFox.add('203.0.113.3:443', { first_seen: hoursAgo(0.3) });
			sandbox.threatFox.add('8.8.8.8:53', { first_seen: hoursAgo(0) });
			for (let at = 0; at < 1600; at++)
				sandbox.threatFox.add(`host-${at}.example`, { first_seen: hoursAgo(2) });
		});
		after(() => Promise.all([sandbox.stop(), microsoft.stop()]));

		test('a webhook serves a capped list over both services, newest first', async () => {
			const workflow = chain(
				'Serve',
				webhook('capped-list', 'responseNode'),
				ours('List', 'abuseCh.blocklist.get', { maxEntries: 3 }),
				builtIn('Respond', 'respondToWebhook', 1.1, {
					respondWith: 'text',
					responseBody: '={{ $json.text }}',
				}),
			);
			await stage.api.activate(workflow, credential);
			const response = await stage.api.post('/webhook/capped-list', {});
			assert.equal(await response.text(), '203.0.113.1\n203.0.113.2\n203.0.113.3\n');
		});

		/** Runs the playbook by its schedule, and gives its first execution. */
		async function push(abuseCh = credential) {
			const { api } = stage;
			const workflow = example('push-to-defender');
			const [, schedule, , send] = workflow.nodes;
			// One second of the minute, and soon, so that no second execution overlaps the first.
			const second = (new Date().getSeconds() + 4) % 60;
			schedule.parameters = {
				rule: { interval: [{ field: 'cronExpression', expression: `${second} * * * * *` }] },
			};
			send.parameters = { ...send.parameters, url: microsoft.urlOf('defender') };
			send.credentials = await api.addCredential('oAuth2Api', 'Defender', microsoft.credential);
			const id = await api.activate(workflow, abuseCh);
			const [{ status, data }] = await api.ended(id);
			await api.call('POST', `/workflows/${id}/deactivate`, {});
			return { status, message: data.resultData.error?.message ?? '' };
		}

		test('push-to-defender sends batches within the rate, and names an entry that failed', async () => {
			assert.deepEqual(await push(), { status: 'success', message: '' });
			const { indicators, refused } = microsoft.defender;
			assert.equal(indicators.size, 1500);
			assert.ok(indicators.has('203.0.113.1') && indicators.has('http://203.0.113.2/a'));
			const times = microsoft.requestsTo('defender').map(({ at }) => at);
			assert.equal(times.length, 3);
			// The first also waits for its token.
			assert.ok(times[2] - times[1] > 1500);

			refused.set('host-1000.example', 'Not allowed here');
			assert.deepEqual(await push(), {
				status: 'error',
				message: 'Defender refused host-1000.example: Not allowed here',
			});
		});

		test('push-to-defender fails when Defender does, and sends no half list when URLhaus does', async () => {
			microsoft.fault = () => html(503);
			assert.match((await push()).message, /Service unavailable/i);

			microsoft.requests = [];
			sandbox.alwaysAnswer(html(), 'online.json');
			const urlhausBaseUrl = `${sandbox.url}/urlhaus/sandbox-999`;
			const data = { ...sandbox.credential, urlhausBaseUrl };
			const { status, message } = await push(
				await stage.api.addCredential('abuseChApi', 'No copy', data),
			);
			assert.deepEqual([status, microsoft.requests], ['error', []]);
			assert.match(message, /^URLhaus/);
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
