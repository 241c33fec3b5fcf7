import assert from 'node:assert/strict';
import { randomUUID } from 'node:crypto';
import type { TestContext } from 'node:test';

import { eventually } from '../../support/host/processes';
import type { Execution, RestApi } from '../../support/host/restApi';
import { example, webhook, type WorkflowFile } from '../../support/host/workflows';
import { Sandbox } from '../../support/sandbox/server';
import { formOf, type Stage } from '../stage';

export const UNREADABLE = /\w+ sent an answer that cannot be read/;

/** What a user fills in, by the name of the node. */
type Entries = Record<string, { parameters?: object; credentials?: object }>;

/** The same flow can then be started at once, by a request, beside its schedule. */
function addStarter(workflow: WorkflowFile, path: string) {
	const schedule = workflow.nodes.find(({ type }) => type.endsWith('.scheduleTrigger'));
	if (!schedule) return;
	workflow.nodes.push({ ...webhook(path, 'onReceived'), position: [0, 200] });
	workflow.connections.Webhook = workflow.connections[schedule.name];
}

export function assertFailed({ status, data }: Execution, cause: RegExp) {
	assert.equal(status, 'error');
	assert.match(data.resultData.error!.message, cause);
}

/** An example that is published for one test. */
export class Playbook {
	private id = '';
	private runs = 0;
	private readonly starter = randomUUID();

	private constructor(
		private readonly api: RestApi,
		readonly sandbox: Sandbox,
		/** The path of its webhook or form, as its note gives it. */
		readonly address: string,
	) {}

	/** It has a sandbox of its own, because n8n keeps a copy of the lists that it has downloaded. */
	static async publish({ api }: Stage, context: TestContext, name: string, entries: Entries = {}) {
		const workflow = example(name);
		const address = /\/(webhook|form)\/[\w-]+/.exec(JSON.stringify(workflow.nodes[0]))?.[0];
		const playbook = new Playbook(api, await Sandbox.start(), address ?? '');
		context.after(() => playbook.sandbox.stop());
		for (const [nodeName, { parameters, credentials }] of Object.entries(entries)) {
			const node = workflow.nodes.find((some) => some.name === nodeName)!;
			Object.assign(node, { credentials, parameters: { ...node.parameters, ...parameters } });
		}
		addStarter(workflow, playbook.starter);
		const credential = await api.addCredential('abuseChApi', name, playbook.sandbox.credential);
		playbook.id = await api.activate(workflow, credential);
		context.after(() => api.call('POST', `/workflows/${playbook.id}/deactivate`, {}));
		return playbook;
	}

	/** Waits for the end of the one execution that was started since the last call. */
	async execution() {
		return (await this.api.ended(this.id, ++this.runs)).at(-1)!;
	}

	async runNow() {
		await this.api.post(`/webhook/${this.starter}`, {});
		return await this.execution();
	}

	private async answered(response: Response) {
		const { status, headers } = response;
		return { status, headers, text: await response.text(), execution: await this.execution() };
	}

	async request(init?: RequestInit) {
		return await this.answered(await this.api.get(this.address, init));
	}

	async post(body: FormData | Buffer | object, query = '') {
		return await this.answered(await this.api.post(this.address + query, body));
	}

	/** Does what the form's script does in a browser, and gives the reply page. */
	async submit(entry?: Parameters<typeof formOf>[0][string]) {
		const response = await this.api.post(this.address, formOf(entry ? { 'field-0': entry } : {}));
		const { formWaitingUrl } = (await response.json()) as { formWaitingUrl: string };
		const statusUrl = new URL(formWaitingUrl);
		statusUrl.pathname += '/n8n-execution-status';
		await eventually(
			'the reply page',
			async () => (await (await fetch(statusUrl)).text()) === 'form-waiting',
			30,
		);
		const html = await (await fetch(formWaitingUrl)).text();
		const page = /<body>(.*?)<script>/s.exec(html)![1];
		await fetch(formWaitingUrl, { method: 'POST' });
		return { page, execution: await this.execution() };
	}
}

type Answer = Awaited<ReturnType<Playbook['post']>>;

export function resultOf({ status, text, execution }: Answer) {
	assert.deepEqual([status, execution.status], [200, 'success'], text);
	return JSON.parse(text) as {
		verdict: string;
		complete: boolean;
		text: string;
		listed: Array<{ indicator: string; found_in: string[] }>;
		hits: Array<{ line_number: number; line: string }>;
	};
}

/** The caller is told the cause, and so is whoever watches the executions. */
export function assertRefused(answer: Answer, status: number, cause: RegExp) {
	assert.equal(answer.status, status, answer.text);
	assert.match(answer.text, cause);
	assertFailed(answer.execution, cause);
}

export function assertFailurePage(reply: Awaited<ReturnType<Playbook['submit']>>, cause: RegExp) {
	assert.match(reply.page, cause);
	assertFailed(reply.execution, cause);
}
