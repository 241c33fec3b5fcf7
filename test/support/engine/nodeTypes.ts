import './environment';

import { join } from 'node:path';

import { DirectoryLoader, RoutingNode, type ExecuteContext } from 'n8n-core';
import {
	NodeConnectionTypes,
	type ICredentialType,
	type IExecuteFunctions,
	type INodeType,
	type INodeTypeDescription,
	type INodeTypes,
} from 'n8n-workflow';

import manifest from '../../../package.json';

/** Jest runs the source. Everything else runs what `npm run build` made, as n8n would. */
function load<T>(builtPath: string): T {
	const path = process.env.JEST_WORKER_ID
		? builtPath.replace(/^dist\/(.*)\.js$/, '$1.ts')
		: builtPath;
	const className = /(\w+)\.\w+\.js$/.exec(builtPath)![1];
	// eslint-disable-next-line @typescript-eslint/no-require-imports -- the paths come from package.json
	return new (require(join(__dirname, '../../..', path))[className])();
}

export const credentialType = load<ICredentialType>(manifest.n8n.credentials[0]);
export const packageNodes = () => manifest.n8n.nodes.map((path) => load<INodeType>(path));

function plainNode(
	name: string,
	inputs: INodeTypeDescription['inputs'],
	execute: INodeType['execute'],
): INodeType {
	const description = {
		name,
		displayName: name,
		description: name,
		version: 1,
		group: [],
		defaults: {},
		properties: [],
	};
	return { description: { ...description, inputs, outputs: [NodeConnectionTypes.Main] }, execute };
}

const start = plainNode('start', [NodeConnectionTypes.Main], async function () {
	return [this.getInputData()];
});

/** Calls its tool once for each input item, as a model would. */
const agent = plainNode(
	'agent',
	[NodeConnectionTypes.Main, NodeConnectionTypes.AiTool],
	async function () {
		const [tool] = (await this.getInputConnectionData(NodeConnectionTypes.AiTool, 0)) as Array<{
			invoke(input: unknown): Promise<string>;
		}>;
		const answers = [];
		for (const { json } of this.getInputData())
			answers.push({ json: { answer: JSON.parse(await tool.invoke(json)) } });
		return [answers];
	},
);

/** What n8n's server does to a declarative node when it loads it, and to make a tool of it. */
function asLoaded(type: INodeType): INodeType[] {
	if (type.poll) return [type];
	DirectoryLoader.applyDeclarativeNodeOptionParameters(type);
	type.execute = async function (this: IExecuteFunctions) {
		return (await new RoutingNode(this as ExecuteContext, type).runNode()) ?? [];
	};
	const name = `${type.description.name}Tool`;
	return [
		type,
		{
			...type,
			description: { ...type.description, name, inputs: [], outputs: [NodeConnectionTypes.AiTool] },
		},
	];
}

function registryOf(nodes: INodeType[]): INodeTypes {
	const types = new Map([start, agent, ...nodes].map((type) => [type.description.name, type]));
	const byName = (name: string) => types.get(name.replace(`${manifest.name}.`, ''))!;
	return { getByName: byName, getByNameAndVersion: byName, getKnownTypes: () => ({}) };
}

export const nodeTypes = registryOf(packageNodes().flatMap(asLoaded));
