import assert from 'node:assert/strict';
import { test, type TestContext } from 'node:test';

import { IS_N8N_1 } from '../../support/host/cache';
import { builtIn } from '../../support/host/workflows';
import { html, stall } from '../../support/sandbox/replies';
import { formOf, itemsAt, valuesAt, type Stage } from '../stage';
import {
	assertFailed,
	assertRefused,
	failing,
	placeholdersReached,
	Playbook,
	REFUSED,
	resultOf,
	UNREADABLE,
} from './playbook';

const ALERT = { user: 'j.green', dest_ip: '192.0.2.1', dest_port: 443, host: 'pc-7.corp.example' };

export function alerts(stage: Stage) {
	test('enrich-alert reads an alert however it is posted', async (context) => {
		const playbook = await Playbook.publish(stage, context, 'enrich-alert');
		const hit = resultOf(await playbook.post(ALERT));
		assert.deepEqual(
			hit.listed.map(({ indicator, found_in }) => [indicator, found_in]),
			[['192.0.2.1:443', ['body.dest_ip']]],
		);
		assert.match(hit.text, /192\S+1:443: listed, outbound, PaperKite/);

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
		assertRefused(await playbook.post({ log: 'a '.repeat(5_500_000) }), 400, /limit of 10 MB/);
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

	async function publishContain(context: TestContext, entries = {}) {
		const secret = { name: 'X-Alert-Key', value: 'sandbox' };
		const credentials = await stage.api.addCredential('httpHeaderAuth', 'Alerts', secret);
		const playbook = await Playbook.publish(stage, context, 'contain-or-block', {
			Alert: { credentials },
			...entries,
		});
		const send = async (alert: object) => {
			const [body, headers] = [JSON.stringify(alert), { [secret.name]: secret.value }];
			return (await playbook.request({ method: 'POST', body, headers })).execution;
		};
		return { send, sandbox: playbook.sandbox };
	}
	const OUTBOUND = { src_ip: '10.0.0.7', src_port: 51234, dest_ip: '192.0.2.1', dest_port: 443 };
	const INBOUND = { src_ip: '192.0.2.1', src_port: 51234, dest_ip: '10.0.0.9', dest_port: 22 };

	test('contain-or-block acts by the direction, and asks a person in doubt', async (context) => {
		const { send, sandbox } = await publishContain(context);
		for (const [alert, placeholder, key, value] of [
			[OUTBOUND, 'Contain the Host', 'asset', '10.0.0.7'],
			[INBOUND, 'Block the Source', 'host', '192.0.2.1'],
			[{ note: 'seen c2.example' }, 'Ask a Person', 'verdict', 'listed'],
			[{ ...OUTBOUND, src_ip: undefined }, 'Ask a Person', 'asset', null],
			[{ ...OUTBOUND, dest_port: 25 }, 'Ask a Person', 'verdict', 'related'],
		] as const) {
			const execution = await send(alert);
			assert.deepEqual(placeholdersReached(execution), [placeholder]);
			assert.deepEqual(valuesAt([execution], `Placeholder: ${placeholder}`, key), [value]);
		}
		assert.deepEqual(placeholdersReached(await send({ ...OUTBOUND, dest_ip: '192.0.2.99' })), []);

		sandbox.alwaysAnswer(html());
		const failed = await send({ ...OUTBOUND, dest_ip: '192.0.2.98' });
		assertFailed(failed, UNREADABLE);
		assert.deepEqual(placeholdersReached(failed), ['Ask a Person']);
	});

	test('contain-or-block fails when the host cannot be contained', async (context) => {
		const { send } = await publishContain(context, failing('Contain the Host'));
		assertFailed(await send(OUTBOUND), REFUSED);
	});

	test('recheck-alert-misses repeats only the ticket that was refused', async (context) => {
		const value = await stage.api.addTable('abusech_misses', ['indicator', 'ticket']);
		// Only n8n 2 finds a table by its name.
		const table = IS_N8N_1
			? { parameters: { dataTableId: { __rl: true, mode: 'list', value } } }
			: {};
		const REOPEN = 'Placeholder: Reopen the Ticket';
		const number = { id: 'id', name: 'id', type: 'number', value: '={{ $json.ticket }}' };
		const publish = () =>
			Playbook.publish(stage, context, 'recheck-alert-misses', {
				'Keep Them': table,
				'Get the Misses': table,
				'Forget It': table,
				// It refuses a ticket that is no number.
				[REOPEN]: builtIn(REOPEN, 'set', 3.4, { assignments: { assignments: [number] } }),
			});
		const first = await publish();
		const alert = { seen: ['c2.example', 'later.example', 'never.example'] };
		for (const query of ['?ticket=1', '?ticket=1', '?ticket=closed', '?ticket=3', ''])
			assert.equal((await first.post(alert, query)).execution.status, 'success');
		first.sandbox.alwaysAnswer(html());
		assertFailed((await first.post({ to: 'later.example' }, '?ticket=4')).execution, UNREADABLE);
		assertFailed(await first.runNow(), UNREADABLE);
		await first.unpublish();

		const playbook = await publish();
		playbook.sandbox.threatFox.add('later.example');
		const reports = async (count: number) => {
			await playbook.start();
			const [, ...each] = await playbook.executions(1 + count);
			const items = itemsAt(each, 'Now Listed');
			assert.match((items[0].json.intel as { text: string }).text, /later\(\.\)example: listed/);
			return items.map(({ json }, at) => `${json.ticket} ${each[at].status}`);
		};
		assert.deepEqual(await reports(4), ['1 success', 'closed error', '3 success', 'null success']);
		assert.deepEqual(await reports(1), ['closed error']);
		assert.doesNotMatch(JSON.stringify(playbook.sandbox.bodies), /\.example/);
	});
}
