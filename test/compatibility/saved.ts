import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

import { NodeHelpers, type INodeParameters, type INodeTypeDescription } from 'n8n-workflow';

import type { WorkflowFile, WorkflowNode } from '../support/host/workflows';

/** Each has a folder, which record.ts wrote from that release. None may be changed. */
export const RELEASES = readdirSync(__dirname).filter((name) => /^\d/.test(name));

export const savedText = (release: string, file: string) =>
	readFileSync(join(__dirname, release, file), 'utf8').trim();

/** The lines of names.txt or keys.txt. A release's file holds those that it added. */
export const savedLines = (file: string) =>
	RELEASES.flatMap((release) => savedText(release, file).split('\n')).filter(Boolean);

export const workflowNames = (release: string) =>
	readdirSync(join(__dirname, release, 'workflows')).map((file) => file.replace('.json', ''));

export const savedWorkflow = (release: string, name: string): WorkflowFile =>
	JSON.parse(savedText(release, `workflows/${name}.json`));

export const isOurs = ({ type }: WorkflowNode) => type.startsWith('n8n-nodes-abusech.');

function parametersOf(node: WorkflowNode, type: INodeTypeDescription, withDefaults: boolean) {
	const given = node.parameters as INodeParameters;
	// Only n8n's server declares a trigger's poll times.
	const { pollTimes } = given;
	return {
		...(pollTimes && { pollTimes }),
		...NodeHelpers.getNodeParameters(type.properties, given, withDefaults, false, node, type),
	} as INodeParameters;
}

/** n8n adds the defaults, and drops what the node does not declare or show. */
export const asOpened = (node: WorkflowNode, type: INodeTypeDescription) =>
	parametersOf(node, type, true);

/** The editor leaves the defaults out. */
export const asSaved = (node: WorkflowNode, type: INodeTypeDescription) =>
	parametersOf({ ...node, parameters: asOpened(node, type) }, type, false);

/** The text of a workflow as the editor saves it with these node types, with a line for each node. */
export function workflowText({ nodes, ...rest }: WorkflowFile, types: INodeTypeDescription[]) {
	const lines = nodes.map((node) => {
		const type = types.find(({ name }) => node.type === `n8n-nodes-abusech.${name}`);
		return JSON.stringify(type ? { ...node, parameters: asSaved(node, type) } : node);
	});
	return `{"nodes":[\n${lines.join(',\n')}\n],\n${JSON.stringify(rest).slice(1)}`;
}
