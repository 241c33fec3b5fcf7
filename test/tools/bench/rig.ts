import assert from 'node:assert/strict';

import type { N8n } from '../../support/host/n8n';
import { eventually } from '../../support/host/processes';
import { builtIn, chain, webhook, type WorkflowNode } from '../../support/host/workflows';
import type { Sandbox } from '../../support/sandbox/server';
import { watched } from './measure';

export const LATENCY_MS = 50;
const JITTER_MS = 20;
export const CONCURRENCY = 10;
export const ROUNDS = 3;

export class Rig {
	private workflows = 0;

	constructor(
		readonly n8n: N8n,
		readonly sandbox: Sandbox,
	) {
		sandbox.jitterMs = JITTER_MS;
	}

	/**
	 * A webhook, these nodes, and for each key a count of the items with a value under it. What it gives
	 * runs the workflow once, timed from the call to its answer, and fails unless the counts are right.
	 */
	async workflow(keyOrKeys: string | string[], ...nodes: WorkflowNode[]) {
		const keys = [keyOrKeys].flat();
		const path = `bench-${++this.workflows}`;
		const count = builtIn('Count', 'summarize', 1.1, {
			fieldsToSummarize: { values: keys.map((field) => ({ aggregation: 'count', field })) },
		});
		const workflow = chain(path, webhook(path), ...nodes, count);
		await this.n8n.api.activate({
			...workflow,
			settings: { ...workflow.settings, saveDataSuccessExecution: 'none' },
		});
		// Activation is asynchronous, and a restart would cut it short. Once it is done, a GET is told to POST.
		const answer = async () => await (await fetch(`${this.n8n.api.url}/webhook/${path}`)).text();
		await eventually(path, async () => (await answer()).includes('POST'));
		return (body: object, ...expected: number[]) =>
			watched(this.n8n, this.sandbox, async () => {
				const response = await this.n8n.api.post(`/webhook/${path}`, body);
				const counts = Object.fromEntries(keys.map((key, at) => [`count_${key}`, expected[at]]));
				assert.deepEqual(await response.json(), counts, this.n8n.log.slice(-1000));
			});
	}

	httpRequest(baseUrl: string, body: object) {
		const headerParameters = {
			parameters: [{ name: 'Auth-Key', value: this.sandbox.credential.authKey }],
		};
		return builtIn('HTTP Request', 'httpRequest', 4.2, {
			method: 'POST',
			url: `${baseUrl}/api/v1/`,
			sendHeaders: true,
			headerParameters,
			sendBody: true,
			...body,
		});
	}
}
