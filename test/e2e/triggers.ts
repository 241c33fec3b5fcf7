import assert from 'node:assert/strict';
import { test } from 'node:test';

import { eventually } from '../support/host/processes';
import { chain, example, ours, type WorkflowFile } from '../support/host/workflows';
import { stamp } from '../support/sandbox/records';
import { html } from '../support/sandbox/replies';
import { valuesAt, type Stage } from './stage';

const EXAMPLES = ['block-new-iocs', 'unblock-false-positives', 'hunting-rule-alert'];

function everyMinute(workflow: WorkflowFile) {
	for (const node of workflow.nodes.filter(({ type }) => type.endsWith('abuseChTrigger')))
		node.parameters = { ...node.parameters, pollTimes: { item: [{ mode: 'everyMinute' }] } };
	return workflow;
}

const trigger = (name: string, event: string) => ours(name, 'abuseChTrigger', { event });

// These share their waits for n8n's shortest schedule, a minute.
export function triggers(stage: Stage) {
	const ids: Record<string, string> = {};
	let newFile = '';

	test('triggers take their baselines at activation', async () => {
		const { api, sandbox } = stage;
		sandbox.threatFox.add('203.0.113.5:80');
		sandbox.threatFox.add('203.0.113.5:443');
		sandbox.threatFox.add('192.0.2.15:443');
		sandbox.threatFox.add('again.example');
		sandbox.threatFox.add('victim.example', { first_seen: stamp(Date.now() - 3_600_000) });
		const pair = {
			...chain('Pair', trigger('IOCs', 'newIoc'), trigger('URLs', 'newUrl')),
			connections: {},
		};
		const workflows = {
			feed: chain('Feed', trigger('Trigger', 'newIoc')),
			pair,
			...Object.fromEntries(EXAMPLES.map((name) => [name, example(name)])),
		};
		for (const [name, workflow] of Object.entries(workflows))
			ids[name] = await api.activate(everyMinute(workflow));
		const baselines = async (id: string) =>
			JSON.stringify(await api.call('GET', `/workflows/${id}`)).split('lastGoodPoll').length - 1;
		await eventually(
			'the saved baselines',
			async () => String(await Promise.all(Object.values(ids).map(baselines))) === '1,2,1,1,1',
		);
		assert.deepEqual(await api.executions(ids.feed), []);

		await api.republish(ids.pair, ([first]) => Object.assign(first.parameters, { output: 'raw' }));
		sandbox.threatFox.add('198.51.100.9:8080');
		sandbox.threatFox.add('shop.corp.example');
		sandbox.threatFox.add('8.8.8.8:53');
		// The filters left this one out of the blocklist, so it must not keep the site blocked.
		sandbox.hunting.remove('victim.example', { time_stamp: stamp(Date.now() - 1_800_000) });
		sandbox.threatFox.add('victim.example', {
			threat_type: 'payload_delivery',
			is_compromised: true,
			first_seen: stamp(Date.now()),
		});
		sandbox.urlhaus.add('http://first.example/a');
		for (const value of ['203.0.113.5:80', 'myfiles.example', '192.0.2.15:443'])
			sandbox.hunting.remove(value);
		sandbox.hunting.remove('again.example', { time_stamp: stamp(Date.now() - 1_800_000) });
		sandbox.threatFox.add('again.example', { first_seen: stamp(Date.now()), confidence_level: 80 });
		newFile = sandbox.yaraify.scan('paper-kite-marker, new').file.record.sha256_hash;
		sandbox.yaraify.scan('matches no rule of mine');
	});

	test('block-new-iocs', async () => {
		const executions = await stage.api.ended(ids['block-new-iocs']);
		assert.deepEqual(valuesAt(executions, 'Placeholder: Block', 'ips'), [['198.51.100.9']]);
		assert.deepEqual(valuesAt(executions, 'Placeholder: Block', 'domains'), [['again.example']]);
	});

	test('unblock-false-positives', async () => {
		const executions = await stage.api.ended(ids['unblock-false-positives']);
		assert.deepEqual(valuesAt(executions, 'Placeholder: Unblock', 'unblock'), [
			'victim.example',
			'myfiles.example',
			'192.0.2.15',
		]);
		assert.deepEqual(valuesAt(executions, 'Placeholder: Keep Blocked', 'unblock'), [
			'203.0.113.5',
			'again.example',
		]);
	});

	test('hunting-rule-alert', async () => {
		const executions = await stage.api.ended(ids['hunting-rule-alert']);
		assert.deepEqual(valuesAt(executions, 'Placeholder: Notify the Team', 'message'), [
			`New file ${newFile} matches win_paperkite`,
		]);
	});

	const emitted = [
		'198.51.100.9:8080',
		'shop.corp.example',
		'8.8.8.8:53',
		'victim.example',
		'again.example',
		'while-down.example',
	];

	test('each IOC is emitted once across a restart', async () => {
		const { n8n, api, sandbox } = stage;
		await Promise.all([api.ended(ids.feed), api.ended(ids.pair, 2)]);
		await n8n.restart(() => {
			sandbox.threatFox.add('while-down.example', { id: 50 });
			sandbox.urlhaus.add('http://second.example/a');
		});
		assert.deepEqual(valuesAt(await api.ended(ids.feed, 2), 'Trigger', 'ioc'), emitted);
	});

	test('so it is with two triggers in one workflow, of which one was edited', async () => {
		const executions = await stage.api.ended(ids.pair, 4);
		assert.deepEqual(
			[valuesAt(executions, 'IOCs', 'ioc'), valuesAt(executions, 'URLs', 'url')],
			[emitted, ['http://first.example/a', 'http://second.example/a']],
		);
	});

	test('when the service fails, each trigger example has a failed execution', async () => {
		const { api, sandbox } = stage;
		sandbox.alwaysAnswer(html());
		for (const name of EXAMPLES) {
			const failure = async () =>
				(await api.executions(ids[name])).find(({ status }) => status === 'error');
			const { data } = (await eventually(`the failure of ${name}`, failure))!;
			assert.match(data.resultData.error!.message, /cannot be read/);
		}
	});
}
