import assert from 'node:assert/strict';
import { test } from 'node:test';

import { eventually } from '../support/host/processes';
import { chain, example, ours, type WorkflowFile } from '../support/host/workflows';
import { valuesAt, type Stage } from './stage';

function everyMinute(workflow: WorkflowFile) {
	for (const node of workflow.nodes.filter(({ type }) => type.endsWith('abuseChTrigger'))) {
		node.parameters = { ...node.parameters, pollTimes: { item: [{ mode: 'everyMinute' }] } };
	}
	return workflow;
}

// These share one wait for n8n's shortest schedule, a minute.
export function triggers(stage: Stage) {
	const ids = { feed: '', block: '', hunt: '' };
	let newFile = '';

	test('triggers take their baselines at activation', async () => {
		const { api, sandbox } = stage;
		sandbox.threatFox.add('203.0.113.5:80');
		sandbox.threatFox.add('203.0.113.5:443');
		ids.feed = await api.activate(
			everyMinute(chain('Feed', ours('Trigger', 'abuseChTrigger', { event: 'newIoc' }))),
		);
		ids.block = await api.activate(everyMinute(example('block-and-unblock')));
		ids.hunt = await api.activate(everyMinute(example('hunting-rule-alert')));
		const baselines = async (id: string) =>
			JSON.stringify(await api.call('GET', `/workflows/${id}`)).split('lastGoodPoll').length - 1;
		await eventually(
			'the saved baselines',
			async () => String(await Promise.all(Object.values(ids).map(baselines))) === '1,2,1',
		);
		for (const id of Object.values(ids)) assert.deepEqual(await api.executions(id), []);

		sandbox.threatFox.add('198.51.100.9:8080');
		sandbox.threatFox.add('victim.example', { is_compromised: true });
		sandbox.hunting.remove('203.0.113.5:80');
		sandbox.hunting.remove('myfiles.example');
		newFile = sandbox.yaraify.scan('paper-kite-marker, new').file.record.sha256_hash;
	});

	test('example: new IOCs are blocked, and false positives unblocked unless still listed', async () => {
		const executions = await stage.api.ended(ids.block, 2);
		assert.deepEqual(valuesAt(executions, 'Placeholder: Block', 'ips'), [['198.51.100.9']]);
		assert.deepEqual(valuesAt(executions, 'Placeholder: Block', 'domains'), [[]]);
		assert.deepEqual(valuesAt(executions, 'Placeholder: Unblock', 'host'), ['myfiles.example']);
	});

	test('example: a new match of a hunting rule is reported', async () => {
		assert.deepEqual(
			valuesAt(await stage.api.ended(ids.hunt), 'Placeholder: Notify the Team', 'message'),
			[`New file ${newFile} matches win_paperkite, win_paperkite_private`],
		);
	});

	test('each IOC is emitted once across a restart', async () => {
		const { n8n, api, sandbox } = stage;
		await api.ended(ids.feed);
		await n8n.restart(() => sandbox.threatFox.add('while-down.example', { id: 50 }));
		assert.deepEqual(valuesAt(await api.ended(ids.feed, 2), 'Trigger', 'ioc'), [
			'198.51.100.9:8080',
			'victim.example',
			'while-down.example',
		]);
	});
}
