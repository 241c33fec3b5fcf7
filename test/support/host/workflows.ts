import { randomUUID } from 'node:crypto';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

export interface WorkflowNode {
	name: string;
	type: string;
	typeVersion: number;
	parameters: object;
	[setting: string]: unknown;
}

export interface WorkflowFile {
	name: string;
	nodes: WorkflowNode[];
	connections: Record<
		string,
		{ main: Array<Array<{ node: string; type: string; index: number }>> }
	>;
	settings: object;
}

const EXAMPLES = join(__dirname, '../../../examples');

export const exampleNames = readdirSync(EXAMPLES).map((file) => file.replace('.json', ''));
export const example = (name: string): WorkflowFile =>
	JSON.parse(readFileSync(join(EXAMPLES, `${name}.json`), 'utf8'));

export function builtIn(
	name: string,
	type: string,
	typeVersion: number,
	parameters: object = {},
): WorkflowNode {
	return { name, type: `n8n-nodes-base.${type}`, typeVersion, parameters };
}

/** `operation` is as in the manual, such as `threatFox.ioc.get`. */
export function ours(name: string, operation: string, parameters: object = {}): WorkflowNode {
	const [type, resource, value] = operation.split('.');
	return {
		name,
		type: `n8n-nodes-abusech.${type}`,
		typeVersion: type.startsWith('threatFox') && resource !== 'indicator' ? 2 : 1,
		parameters: { ...(resource && { resource, operation: value }), ...parameters },
	};
}

/** It answers with the first item of the last node. */
export function webhook(path: string, responseMode = 'lastNode') {
	return {
		...builtIn('Webhook', 'webhook', 2, { httpMethod: 'POST', path, responseMode }),
		webhookId: randomUUID(),
	};
}

export function chain(name: string, ...nodes: WorkflowNode[]): WorkflowFile {
	const links = nodes
		.slice(1)
		.map((node, at) => [nodes[at].name, { main: [[{ node: node.name, type: 'main', index: 0 }]] }]);
	return {
		name,
		nodes: nodes.map((node, at) => ({ ...node, position: [at * 240, 0] })),
		connections: Object.fromEntries(links),
		settings: { executionOrder: 'v1' },
	};
}
