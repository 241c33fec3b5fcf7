import type { IDataObject } from 'n8n-workflow';

import type { N8n } from '../support/host/n8n';
import type { Execution, RestApi } from '../support/host/restApi';
import type { Sandbox } from '../support/sandbox/server';

export interface Stage {
	n8n: N8n;
	api: RestApi;
	sandbox: Sandbox;
	queue: boolean;
}

/** What left a node's first output, over all its runs. */
export const itemsAt = (executions: Execution[], node: string) =>
	executions
		.flatMap(({ data }) => data.resultData.runData[node] ?? [])
		.flatMap(({ data }) => data?.main[0] ?? []);

/** One key of every item that left a node. */
export const valuesAt = (executions: Execution[], node: string, key: string) =>
	itemsAt(executions, node).map(({ json }) => json[key] as IDataObject);

export function formOf(
	fields: Record<string, string | [content: Buffer | string, fileName: string]>,
) {
	const form = new FormData();
	for (const [name, value] of Object.entries(fields)) {
		if (typeof value === 'string') form.append(name, value);
		else form.append(name, new Blob([value[0]]), value[1]);
	}
	return form;
}
