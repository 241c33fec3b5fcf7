import assert from 'node:assert/strict';
import { randomUUID } from 'node:crypto';
import type { TestContext } from 'node:test';

import { eventually } from '../../support/host/processes';
import type { Execution, RestApi } from '../../support/host/restApi';
import {
	builtIn,
	example,
	webhook,
	type WorkflowFile,
	type WorkflowNode,
} from '../../support/host/workflows';
import { Sandbox } from '../../support/sandbox/server';
import { formOf, type Stage } from '../stage';

export const UNREADABLE = /\w+ sent an answer that cannot be read/;

/** What a user fills in or swaps, by the name of the node. */
type Entries = Record<string, Partial<WorkflowNode>>;

export const REFUSED = /Our own system refused it/;

/** Puts a node that fails in the place of each of these placeholders. */
export function failing(...placeholders: string[]): Entries {
	const entries = placeholders.map((name) => [
		`Placeholder: ${name}`,
		builtIn(`Placeholder: ${name}`, 'stopAndError', 1, { errorMessage: REFUSED.source }),
	]);
	return Object.fromEntries(entries);
}

export function filledIn(name: string, entries: Entries) {
	const workflow = example(name);
	for (const [nodeName, entry] of Object.entries(entries)) {
		const node = workflow.nodes.find((some) => some.name === nodeName)!;
		Object.assign(node, entry, { parameters: { ...node.parameters, ...entry.parameters } });
	}
	return workflow;
}

/** Each flow on a schedule can then also be started at once, by a request. */
function addStarters(workflow: WorkflowFile, path: string) {
	const schedules = workflow.nodes.filter(({ type }) => type.endsWith('.scheduleTrigger'));
	schedules.forEach((schedule, at) => {
		const name = `Starter ${at}`;
		workflow.nodes.push({ ...webhook(`${path}-${at}`, 'onReceived'), name, position: [0, 200] });
		workflow.connections[name] = workflow.connections[schedule.name];
		// It would otherwise start an execution of its own at its hour.
		schedule.disabled = true;
	});
}

export const placeholdersReached = (execution: Execution) =>
	Object.keys(execution.data.resultData.runData)
		.filter((name) => name.startsWith('Placeholder: '))
		.map((name) => name.replace('Placeholder: ', ''));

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
		/** It gives the addresses, as it does to a user. */
		private readonly note: string,
	) {}

	/** It has a sandbox of its own, because n8n keeps a copy of the lists that it has downloaded. */
	static async publish({ api }: Stage, context: TestContext, name: string, entries: Entries = {}) {
		const workflow = filledIn(name, entries);
		const playbook = new Playbook(api, await Sandbox.start(), JSON.stringify(workflow.nodes[0]));
		context.after(() => playbook.sandbox.stop());
		addStarters(workflow, playbook.starter);
		const data = { ...playbook.sandbox.credential, ownNetworks: 'corp.example' };
		playbook.id = await api.activate(workflow, await api.addCredential('abuseChApi', name, data));
		context.after(() => playbook.unpublish());
		return playbook;
	}

	/** Frees its addresses. */
	async unpublish() {
		await this.api.call('POST', `/workflows/${this.id}/deactivate`, {});
	}

	private address(kind: 'webhook' | 'form') {
		return new RegExp(`/${kind}/[\\w-]+`).exec(this.note)![0];
	}

	/** Waits for the end of the executions that were started since the last call. */
	async executions(count: number) {
		return (await this.api.ended(this.id, (this.runs += count))).slice(-count);
	}

	async execution() {
		return (await this.executions(1))[0];
	}

	async start(schedule = 0) {
		await this.api.post(`/webhook/${this.starter}-${schedule}`, {});
	}

	async runNow(schedule = 0) {
		await this.start(schedule);
		return await this.execution();
	}

	private async answered(response: Response) {
		const { status, headers } = response;
		return { status, headers, text: await response.text(), execution: await this.execution() };
	}

	async request(init?: RequestInit) {
		return await this.answered(await this.api.get(this.address('webhook'), init));
	}

	async post(body: FormData | Buffer | object, query = '') {
		return await this.answered(await this.api.post(this.address('webhook') + query, body));
	}

	/** Does what the form's script does in a browser, and gives the reply page, which a reload must keep. */
	async submit(entry?: Parameters<typeof formOf>[0][string]) {
		const response = await this.api.post(
			this.address('form'),
			formOf(entry ? { 'field-0': entry } : {}),
		);
		const { formWaitingUrl } = (await response.json()) as { formWaitingUrl: string };
		const statusUrl = new URL(formWaitingUrl);
		statusUrl.pathname += '/n8n-execution-status';
		await eventually(
			'the reply page',
			async () => (await (await fetch(statusUrl)).text()) === 'form-waiting',
			30,
		);
		const load = async () =>
			/<body>(.*?)<script>/s.exec(await (await fetch(formWaitingUrl)).text())?.[1] ?? '';
		const page = await load();
		await fetch(formWaitingUrl, { method: 'POST' });
		const execution = await this.execution();
		// Of a failed execution, n8n shows only that it has failed.
		if (execution.status === 'success') assert.equal(await load(), page, 'after a reload');
		return { page, execution };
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

type Reply = Awaited<ReturnType<Playbook['submit']>>;

/** The person learns that nothing is known, and the cause is kept for the workflow's owner. */
export function assertOutagePage({ page, execution }: Reply) {
	assert.match(page, /Not checked.*failed on our side/s);
	assertFailed(execution, UNREADABLE);
}

/** A slip of the person's is theirs to mend, and alarms nobody. */
export function assertAdvicePage({ page, execution }: Reply, advice: RegExp) {
	assert.match(page, advice);
	assert.deepEqual([execution.status, placeholdersReached(execution)], ['success', []]);
}
