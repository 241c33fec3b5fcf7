import assert from 'node:assert/strict';
import { randomUUID } from 'node:crypto';
import { test } from 'node:test';

import type { INodeTypeDescription } from 'n8n-workflow';

import { addSampleRecords, INPUT } from '../compatibility/samples';
import { asOpened, isOurs, RELEASES, savedWorkflow, workflowNames } from '../compatibility/saved';
import { eventually } from '../support/host/processes';
import type { Execution } from '../support/host/restApi';
import { builtIn, type WorkflowFile } from '../support/host/workflows';
import { Sandbox } from '../support/sandbox/server';
import { formOf, itemsAt, type Stage } from './stage';

/** The part of `actual` for which `saved` has keys. */
function partOf(actual: unknown, saved: unknown): unknown {
	if (!actual || !saved || typeof saved !== 'object' || Array.isArray(saved)) return actual;
	return Object.fromEntries(
		Object.entries(saved).map(([key, value]) => [key, partOf(Reflect.get(actual, key), value)]),
	);
}

/** Between the webhook and the saved nodes, it makes the item that they expect. */
function addInput({ nodes, connections }: WorkflowFile) {
	const parameters = {
		mode: 'raw',
		jsonOutput: JSON.stringify(INPUT.json),
		includeOtherFields: true,
		options: { stripBinary: false },
	};
	// The editor gives a webhook this ID, without which n8n 1.x serves it under another path.
	Object.assign(
		nodes.find(({ name }) => name === 'Webhook')!,
		{ webhookId: randomUUID() },
	);
	nodes.push({ ...builtIn('Input', 'set', 3.4, parameters), position: [120, 0] });
	connections.Input = connections.Webhook;
	connections.Webhook = { main: [[{ node: 'Input', type: 'main', index: 0 }]] };
}

export function savedWorkflows(stage: Stage) {
	for (const release of RELEASES) {
		test(`workflows saved with ${release} open with all their settings`, async () => {
			const { api } = stage;
			const response = await api.get('/types/nodes.json', { headers: { Cookie: api.cookie } });
			const types = (await response.json()) as INodeTypeDescription[];
			for (const name of workflowNames(release)) {
				const saved = savedWorkflow(release, name);
				const { id } = await api.import(saved);
				const { nodes } = await api.call<WorkflowFile>('GET', `/workflows/${id}`);
				for (const { name: nodeName, parameters } of saved.nodes.filter(isOurs)) {
					const node = nodes.find((one) => one.name === nodeName)!;
					const type = types.find(
						(one) => one.name === node.type && [one.version].flat().includes(node.typeVersion),
					)!;
					assert.deepEqual(partOf(asOpened(node, type), parameters), parameters);
				}
			}
		});

		test(`every operation and event saved with ${release} runs`, async (context) => {
			const { api } = stage;
			const sandbox = await Sandbox.start();
			context.after(() => sandbox.stop());
			addSampleRecords(sandbox);
			const workflow = savedWorkflow(release, 'every-setting');
			const actions = workflow.connections.Webhook.main[0].map(({ node }) => node);
			addInput(workflow);

			// n8n polls each trigger once as it publishes, and refuses to publish if one fails.
			const credential = await api.addCredential('abuseChApi', release, sandbox.credential);
			const id = await api.activate(workflow, credential);
			try {
				const files = Object.entries(INPUT.files).map(([field, content]) => [
					field,
					[content, `${field}.txt`],
				]);
				await api.post('/webhook/every-setting', formOf(Object.fromEntries(files)));
				const isOurCall = ({ data }: Execution) => 'Webhook' in data.resultData.runData;
				const ended = async () => (await api.ended(id)).find(isOurCall);
				const { error, runData } = (await eventually('the execution', ended, 150))!.data.resultData;
				assert.ifError(error);
				assert.deepEqual(
					actions.filter((name) => runData[name]?.[0].executionStatus !== 'success'),
					[],
				);
			} finally {
				await api.call('POST', `/workflows/${id}/deactivate`, {});
			}
		});

		test(`the playbook for alerts that was saved with ${release} finds a listed host`, async () => {
			const { api } = stage;
			const workflow = savedWorkflow(release, 'enrich-alert');
			const { path } = workflow.nodes.find(({ type }) => type.endsWith('.webhook'))!.parameters as {
				path: string;
			};
			const { name } = workflow.nodes.find(isOurs)!;
			const id = await api.activate(workflow);
			try {
				await api.post(`/webhook/${path}`, { text: 'A beacon to c2[.]example' });
				const results = itemsAt(await api.ended(id), name);
				assert.match(JSON.stringify(results), /"indicator":"c2\.example"/);
			} finally {
				await api.call('POST', `/workflows/${id}/deactivate`, {});
			}
		});
	}
}
