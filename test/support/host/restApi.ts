import { parse } from 'flatted';

import type { IRunExecutionData } from 'n8n-workflow';

import { eventually } from './processes';
import type { WorkflowFile, WorkflowNode } from './workflows';

export const OWNER = { email: 'owner@sandbox.example', password: 'Sandbox-2026' };

export interface Execution {
	id: string;
	status: string;
	data: IRunExecutionData;
}

/** The API that n8n's editor uses. */
export class RestApi {
	cookie = '';
	/** Given to every node of this package in an imported workflow. */
	credential = {};

	constructor(readonly url: string) {}

	async call<T>(method: string, path: string, body?: object) {
		const headers = { 'Content-Type': 'application/json', Cookie: this.cookie };
		const response = await fetch(`${this.url}/rest${path}`, {
			method,
			headers,
			body: JSON.stringify(body),
		});
		const text = await response.text();
		if (!response.ok)
			throw new Error(`${method} ${path}: ${response.status} ${text.slice(0, 500)}`);
		this.cookie = response.headers.getSetCookie().at(0)?.split(';')[0] ?? this.cookie;
		return JSON.parse(text).data as T;
	}

	setUpOwner() {
		return this.call('POST', '/owner/setup', { ...OWNER, firstName: 'Sandbox', lastName: 'Owner' });
	}

	async addCredential(type: string, name: string, data: object) {
		const { id } = await this.call<{ id: string }>('POST', '/credentials', { type, name, data });
		return { [type]: { id, name } };
	}

	async useCredential(data: object) {
		this.credential = await this.addCredential('abuseChApi', 'abuse.ch sandbox', data);
	}

	/** A data table of text columns in the owner's project. Gives its id. */
	async addTable(name: string, columns: string[]) {
		const project = await this.call<{ id: string }>('GET', '/projects/personal');
		const table = await this.call<{ id: string }>('POST', `/projects/${project.id}/data-tables`, {
			name,
			columns: columns.map((column) => ({ name: column, type: 'string' })),
		});
		return table.id;
	}

	import(workflow: WorkflowFile, credentials = this.credential) {
		const nodes = workflow.nodes.map((node) =>
			node.type.startsWith('n8n-nodes-abusech.') ? { ...node, credentials } : node,
		);
		// Without `pinData`, the editor's Execute Step fails from the second time on.
		return this.call<{ id: string; versionId: string }>('POST', '/workflows', {
			...workflow,
			nodes,
			pinData: {},
			active: false,
		});
	}

	async activate(workflow: WorkflowFile, credentials = this.credential) {
		const { id, versionId } = await this.import(workflow, credentials);
		await this.call('POST', `/workflows/${id}/activate`, { versionId });
		return id;
	}

	/** Edits a published workflow and publishes it again, as the editor does. */
	async republish(id: string, edit: (nodes: WorkflowNode[]) => void) {
		const { nodes, connections, versionId } = await this.call<WorkflowFile & { versionId: string }>(
			'GET',
			`/workflows/${id}`,
		);
		edit(nodes);
		const saved = await this.call<{ versionId: string }>('PATCH', `/workflows/${id}`, {
			nodes,
			connections,
			versionId,
		});
		await this.call('POST', `/workflows/${id}/activate`, { versionId: saved.versionId });
	}

	/** Activation is asynchronous, so a 404 is tried again. */
	async get(path: string, request?: RequestInit) {
		const registered = (response: Response) => (response.status === 404 ? undefined : response);
		return (await eventually(path, () => fetch(this.url + path, request).then(registered), 30))!;
	}

	/** Bytes go with the content type that `curl --data-binary` gives them. */
	post(path: string, body: FormData | Buffer | object) {
		if (body instanceof FormData) return this.get(path, { method: 'POST', body });
		const [content, type] = Buffer.isBuffer(body)
			? [body, 'application/x-www-form-urlencoded']
			: [JSON.stringify(body), 'application/json'];
		return this.get(path, { method: 'POST', body: content, headers: { 'Content-Type': type } });
	}

	/** Oldest first. */
	async executions(workflowId: string): Promise<Execution[]> {
		const { results } = await this.call<{ results: Execution[] }>(
			'GET',
			`/executions?limit=100&filter=${JSON.stringify({ workflowId })}`,
		);
		// One that ends during the call is listed twice: as running, and as finished.
		const ids = [...new Set(results.map(({ id }) => id))].sort((a, b) => Number(a) - Number(b));
		const stored = await Promise.all(
			ids.map((id) =>
				this.call<{ id: string; status: string; data: string }>('GET', `/executions/${id}`),
			),
		);
		return stored.map((execution) => ({ ...execution, data: parse(execution.data) }));
	}

	/** Waits until so many executions have ended. */
	async ended(workflowId: string, count = 1) {
		const enough = async () => {
			// n8n 1.x stores the status a moment before the data.
			const over = (await this.executions(workflowId)).filter(
				({ status, data }) =>
					!['new', 'running', 'waiting'].includes(status) && data.resultData.lastNodeExecuted,
			);
			return over.length >= count ? over : undefined;
		};
		return (await eventually(`${count} execution(s)`, enough, 150))!;
	}
}
