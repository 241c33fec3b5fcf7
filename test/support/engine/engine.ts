import './environment';

import { Logger } from '@n8n/backend-common';
import { Container } from '@n8n/di';
import {
	BinaryDataService,
	ExecutionLifecycleHooks,
	LoadOptionsContext,
	PollContext,
	WorkflowExecute,
} from 'n8n-core';
import {
	createRunExecutionData,
	Workflow,
	type IConnections,
	type IDataObject,
	type IHttpRequestOptions,
	type INode,
	type INodeExecutionData,
	type INodeParameters,
	type INodeTypeDescription,
	type IWorkflowBase,
	type IWorkflowExecuteAdditionalData,
	type IWorkflowSettings,
} from 'n8n-workflow';

import { credentialType, nodeTypes } from './nodeTypes';

export interface RunOptions extends Partial<
	Pick<
		INode,
		'typeVersion' | 'onError' | 'executeOnce' | 'retryOnFail' | 'maxTries' | 'waitBetweenTries'
	>
> {
	items?: INodeExecutionData[];
	/** Runs the node as an AI agent's tool, called once for each item. */
	asTool?: boolean;
	/** The execution is cancelled when this settles. */
	cancelWhen?: Promise<unknown>;
	workflowSettings?: IWorkflowSettings;
}

/** Every line that n8n's logger gets. */
export const logLines: string[] = [];
const logger = Container.get(Logger);
for (const level of ['error', 'warn', 'info', 'debug'] as const) {
	logger[level] = (message, details) =>
		void logLines.push(`${level}: ${message} ${details ? JSON.stringify(details) : ''}`);
}

export const binaryData = Container.get(BinaryDataService);
let binaryDataReady: Promise<void> | undefined;

/** A file in n8n's filesystem storage: the item holds only its id. */
export async function storedFile(content: Buffer | string, fileName?: string) {
	await (binaryDataReady ??= binaryData.init());
	const location = { type: 'execution', workflowId: 'workflow', executionId: '1' } as const;
	return binaryData.store(location, Buffer.from(content), {
		data: '',
		mimeType: 'application/octet-stream',
		fileName,
	});
}

export const contentOf = (item: INodeExecutionData, field = 'data') =>
	binaryData.getAsBuffer(item.binary![field]);

/** The editor adds a node in its latest version. A resource that it lacks needs an earlier one. */
function latestVersion(type: string, { resource }: INodeParameters): number {
	const { version, properties } = nodeTypes.getByName(type).description as INodeTypeDescription;
	const offering = properties
		.filter(({ name }) => name === 'resource')
		.filter(({ options }) => options?.some((one) => 'value' in one && one.value === resource))
		.flatMap(({ displayOptions }) => (displayOptions?.show?.['@version'] ?? []) as number[]);
	return Math.max(...(offering.length > 0 ? offering : [version].flat()));
}

function nodeOf(name: string, type: string, parameters: object = {}): INode {
	const credentials = { abuseChApi: { id: '1', name: 'abuse.ch' } };
	return {
		id: name,
		name,
		type: `n8n-nodes-abusech.${type}`,
		typeVersion: latestVersion(type, parameters as INodeParameters),
		position: [0, 0],
		parameters: parameters as INodeParameters,
		credentials,
	};
}

function workflowOf(nodes: INode[], more: Partial<ConstructorParameters<typeof Workflow>[0]> = {}) {
	return new Workflow({ id: 'workflow', nodes, connections: {}, nodeTypes, active: true, ...more });
}

/** A workflow of one node, as the editor holds it. */
export function workflowWith(type: string, parameters: object) {
	const workflow = workflowOf([nodeOf('Node', type, parameters)]);
	return { workflow, node: workflow.nodes.Node };
}

/** n8n-core's own engine, with the little that n8n's server would supply. */
export class Engine {
	constructor(readonly credential: IDataObject) {}

	private additionalData() {
		const defaults = Object.fromEntries(
			credentialType.properties.map((property) => [property.name, property.default]),
		);
		const authenticate = credentialType.authenticate as (
			data: unknown,
			options: IHttpRequestOptions,
		) => unknown;
		return {
			executionId: '1',
			webhookWaitingBaseUrl: 'http://127.0.0.1/waiting',
			formWaitingBaseUrl: 'http://127.0.0.1/form',
			variables: {},
			hooks: new ExecutionLifecycleHooks('trigger', '1', {} as IWorkflowBase),
			logAiEvent: () => undefined,
			credentialsHelper: {
				getDecrypted: async () => ({ ...defaults, ...this.credential }),
				authenticate: (data: unknown, _type: string, options: IHttpRequestOptions) =>
					authenticate(data, options),
				preAuthentication: async () => undefined,
				getParentTypes: () => [],
				isCredentialUsableByNode: () => true,
			},
		} as unknown as IWorkflowExecuteAdditionalData;
	}

	/** `operation` is as in the manual, such as `threatFox.ioc.get`. */
	async run(
		operation: string,
		parameters: object = {},
		{ items = [{ json: {} }], asTool, cancelWhen, workflowSettings, ...settings }: RunOptions = {},
	) {
		await (binaryDataReady ??= binaryData.init());
		const [type, resource, name] = operation.split('.');
		const node = {
			...nodeOf('Node', asTool ? `${type}Tool` : type, {
				resource,
				operation: name,
				...parameters,
			}),
			...settings,
		};
		const [start, agent] = [nodeOf('Start', 'start'), nodeOf('Agent', 'agent')];
		const last = asTool ? agent : node;
		const connections: IConnections = {
			Start: { main: [[{ node: last.name, type: 'main', index: 0 }]] },
			...(asTool && { Node: { ai_tool: [[{ node: 'Agent', type: 'ai_tool', index: 0 }]] } }),
		};
		const workflow = workflowOf(asTool ? [start, node, agent] : [start, node], {
			connections,
			settings: workflowSettings,
		});
		const nodeExecutionStack = [{ node: start, data: { main: [items] }, source: null }];
		const data = createRunExecutionData({ executionData: { nodeExecutionStack } });
		const execution = new WorkflowExecute(
			this.additionalData(),
			'trigger',
			data,
		).processRunExecutionData(workflow);
		void cancelWhen?.then(() => execution.cancel());
		const { resultData } = (await execution).data;

		const [output, errorOutput] = resultData.runData[last.name]?.[0]?.data?.main ?? [];
		return {
			items: output ?? [],
			json: (output ?? []).map((item) => item.json),
			errorItems: errorOutput ?? [],
			hints: (resultData.runData[last.name]?.[0]?.hints ?? []).map(({ message }) => message),
			error: resultData.error,
			resultData,
		};
	}

	/** The results of a run that must succeed. */
	async json(...args: Parameters<Engine['run']>) {
		const { error, json } = await this.run(...args);
		if (error) throw new Error(`${error.message}: ${error.description}`);
		return json;
	}

	/** An active trigger. Pass what `saved` gave to start it again as after a restart. */
	trigger(parameters: object, saved = '{}', name = 'Trigger') {
		const node = nodeOf(name, 'abuseChTrigger', parameters);
		const workflow = workflowOf([node], { staticData: JSON.parse(saved) });
		const poll = async (mode: 'trigger' | 'manual' = 'trigger') => {
			const context = new PollContext(workflow, node, this.additionalData(), mode, 'activate');
			const output = await nodeTypes.getByNameAndVersion(node.type).poll!.call(context);
			return output?.[0].map((item) => item.json) ?? null;
		};
		return { poll, saved: () => JSON.stringify(workflow.staticData), workflow };
	}

	/** What the editor gets for a dropdown or a searchable list. */
	dropdown(type: string, method: string, parameters: INodeParameters = {}, ...args: string[]) {
		const node = nodeOf('Node', type, parameters);
		const additionalData = { ...this.additionalData(), currentNodeParameters: parameters };
		const context = new LoadOptionsContext(
			workflowOf([node]),
			node,
			additionalData,
			`parameters.${method}`,
		);
		const { loadOptions, listSearch } = nodeTypes.getByNameAndVersion(node.type).methods!;
		return (
			loadOptions?.[method]?.call(context) ?? listSearch![method].call(context, args[0], args[1])
		);
	}
}
