import assert from 'node:assert/strict';
import { test } from 'node:test';

import { eventually } from '../support/host/processes';
import { chain, example, ours, type WorkflowFile } from '../support/host/workflows';
import { stamp } from '../support/sandbox/records';
import { html } from '../support/sandbox/replies';
import { assertFailed, failing, filledIn, REFUSED } from './playbooks/playbook';
import { itemsAt, valuesAt, type Stage } from './stage';

function everyMinute(workflow: WorkflowFile) {
	for (const node of workflow.nodes.filter(({ type }) => type.endsWith('abuseChTrigger')))
		node.parameters = { ...node.parameters, pollTimes: { item: [{ mode: 'everyMinute' }] } };
	return workflow;
}

const trigger = (name: string, event: string, parameters = {}) =>
	ours(name, 'abuseChTrigger', { event, ...parameters });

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
		const filters = { allowlist: 'corp.example' };
		const options = { checkStillListed: true };
		const workflows = {
			feed: chain('Feed', trigger('Trigger', 'newIoc')),
			pair,
			block: chain('Block', trigger('Trigger', 'newIoc', { output: 'blocklist', filters })),
			unblock: chain('Unblock', trigger('Trigger', 'newFalsePositive', { filters, options })),
			ruleAlert: example('hunting-rule-alert'),
			failingRuleAlert: filledIn('hunting-rule-alert', failing('Notify the Team')),
		};
		for (const [name, workflow] of Object.entries(workflows))
			ids[name] = await api.activate(everyMinute(workflow));
		const baselines = async (id: string) =>
			JSON.stringify(await api.call('GET', `/workflows/${id}`)).split('lastGoodPoll').length - 1;
		await eventually(
			'the saved baselines',
			async () => String(await Promise.all(Object.values(ids).map(baselines))) === '1,2,1,1,1,1',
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

	test('new IOCs come as a blocklist', async () => {
		const executions = await stage.api.ended(ids.block);
		assert.deepEqual(valuesAt(executions, 'Trigger', 'ips'), [['198.51.100.9']]);
		assert.deepEqual(valuesAt(executions, 'Trigger', 'domains'), [['again.example']]);
	});

	test('a false positive says whether its value is still listed', async () => {
		const removals = itemsAt(await stage.api.ended(ids.unblock), 'Trigger');
		const valuesIf = (isListed: boolean) =>
			removals.filter(({ json }) => json.still_listed === isListed).map(({ json }) => json.unblock);
		assert.deepEqual(valuesIf(false), ['victim.example', 'myfiles.example', '192.0.2.15']);
		assert.deepEqual(valuesIf(true), ['203.0.113.5', 'again.example']);
	});

	test('hunting-rule-alert', async () => {
		const executions = await stage.api.ended(ids.ruleAlert);
		assert.deepEqual(valuesAt(executions, 'Placeholder: Notify the Team', 'message'), [
			`New file ${newFile} matches win_paperkite`,
		]);
		assertFailed((await stage.api.ended(ids.failingRuleAlert))[0], REFUSED);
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

	test('when the service fails, each trigger has a failed execution', async () => {
		const { api, sandbox } = stage;
		sandbox.alwaysAnswer(html());
		for (const name of ['block', 'unblock', 'ruleAlert']) {
			const failure = async () =>
				(await api.executions(ids[name])).find(({ status }) => status === 'error');
			const { data } = (await eventually(`the failure of ${name}`, failure))!;
			assert.match(data.resultData.error!.message, /cannot be read/);
		}
	});
}
