import assert from 'node:assert/strict';
import { test } from 'node:test';

import { IS_N8N_1 } from '../../support/host/cache';
import { html, stall } from '../../support/sandbox/replies';
import { formOf, itemsAt, type Stage } from '../stage';
import { assertFailed, assertRefused, Playbook, resultOf, UNREADABLE } from './playbook';

const ALERT = { user: 'j.green', dest_ip: '192.0.2.1', dest_port: 443, host: 'pc-7.corp.example' };

export function alerts(stage: Stage) {
	test('enrich-alert reads an alert however it is posted', async (context) => {
		const playbook = await Playbook.publish(stage, context, 'enrich-alert');
		const hit = resultOf(await playbook.post(ALERT));
		assert.deepEqual(
			hit.listed.map(({ indicator, found_in }) => [indicator, found_in]),
			[['192.0.2.1:443', ['body.dest_ip']]],
		);
		assert.match(hit.text, /192\S+1:443: listed, PaperKite/);

		const body = JSON.stringify(ALERT);
		const requests: RequestInit[] = [
			{ body: Buffer.from(body) },
			{ body, headers: { 'Content-Type': 'text/plain' } },
			{ body, headers: { 'Content-Type': 'application/x-www-form-urlencoded' } },
			{ body: `{}\n${body}\n`, headers: { 'Content-Type': 'application/x-ndjson' } },
			{ body: formOf({ alert: [body, 'alert.json'] }) },
		];
		for (const request of requests) {
			const { listed } = resultOf(await playbook.request({ method: 'POST', ...request }));
			assert.equal(listed[0]?.indicator, '192.0.2.1:443', JSON.stringify(request));
		}
		assert.equal(resultOf(await playbook.post({ to: 'unknown.example' })).verdict, 'not_listed');
		assert.equal(resultOf(await playbook.post({ user: 'j.green' })).verdict, 'no_indicators');
		assert.doesNotMatch(JSON.stringify(playbook.sandbox.bodies), /j\.green|corp\.example/);
	});

	test('enrich-alert gives the cause of a failure, and a hit stands beside one', async (context) => {
		const playbook = await Playbook.publish(stage, context, 'enrich-alert');
		playbook.sandbox.fault = ({ body }) =>
			body.search_term === 'broken.example' ? html() : undefined;
		const hit = resultOf(await playbook.post({ message: 'c2.example and broken.example' }));
		assert.deepEqual([hit.verdict, hit.complete], ['listed', false]);

		const failed = await playbook.post({ message: 'unknown.example broken.example' });
		assertRefused(failed, 502, UNREADABLE);
	});

	test('enrich-alert gives up on a service that hangs', async (context) => {
		const playbook = await Playbook.publish(stage, context, 'enrich-alert', {
			'Look Up': { parameters: { requestOptions: { timeout: 100 } } },
		});
		playbook.sandbox.alwaysAnswer(stall);
		assertRefused(await playbook.post({ message: 'slow.example' }), 502, /did not answer within/);
	});

	test('keep-alert-misses and recheck-alert-misses report a miss once', async (context) => {
		const value = await stage.api.addTable('abusech_misses', ['indicator', 'ticket']);
		// Only n8n 2 finds a table by its name.
		const table = IS_N8N_1
			? { parameters: { dataTableId: { __rl: true, mode: 'list', value } } }
			: {};
		const keep = await Playbook.publish(stage, context, 'keep-alert-misses', {
			'Keep Them': table,
		});
		const publishRecheck = () =>
			Playbook.publish(stage, context, 'recheck-alert-misses', {
				'Get the Misses': table,
				'Forget Them': table,
			});
		const alert = { seen: ['c2.example', 'later.example', 'never.example'] };
		for (const query of ['?ticket=INC-1', '?ticket=INC-1', '?ticket=INC-2', ''])
			assert.equal((await keep.post(alert, query)).execution.status, 'success');
		keep.sandbox.alwaysAnswer(html());
		assertFailed((await keep.post({ to: 'later.example' }, '?ticket=INC-3')).execution, UNREADABLE);

		const failing = await publishRecheck();
		failing.sandbox.alwaysAnswer(html());
		assertFailed(await failing.runNow(), UNREADABLE);

		const recheck = await publishRecheck();
		recheck.sandbox.threatFox.add('later.example');
		const reported = itemsAt([await recheck.runNow()], 'Placeholder: Reopen the Ticket');
		assert.deepEqual(
			reported.map(({ json }) => `${json.ticket} ${json.indicator}`),
			['INC-1 later.example', 'INC-2 later.example', 'none later.example'],
		);
		assert.match((reported[0].json.intel as { text: string }).text, /later\(\.\)example: listed/);
		const nextDay = await recheck.runNow();
		assert.equal(nextDay.status, 'success');
		assert.equal(itemsAt([nextDay], 'Get the Misses').length, 3);
		assert.deepEqual(itemsAt([nextDay], 'Placeholder: Reopen the Ticket'), []);
		assert.doesNotMatch(JSON.stringify(recheck.sandbox.bodies), /\.example/);
	});
}
