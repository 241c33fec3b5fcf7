import {
	NodeConnectionTypes,
	type IExecuteFunctions,
	type INodePropertyRouting,
	type INodeType,
} from 'n8n-workflow';

import { badInput } from '../fields/field';
import { toNodeError } from './errors';
import type { InputItem, Operation, Resource } from './operation';
import { runItems } from './runItems';

// n8n calls a declarative node in one of two ways. Both only hand their items to `runItems`.

function itemsOf(host: IExecuteFunctions): InputItem[] {
	return host.getInputData().map((data, index) => ({
		index,
		data,
		getNodeParameter: (name, fallback) => host.getNodeParameter(name, index, fallback),
		assertBinaryData: (path) => host.helpers.assertBinaryData(index, path),
		getBinaryDataBuffer: (path) => host.helpers.getBinaryDataBuffer(index, path),
	}));
}

/** In a workflow: one call with all items, in place of n8n's router. */
export function customOperationsOf(resources: Resource[]): INodeType['customOperations'] {
	const entryFor = (operation: Operation): [string, NonNullable<INodeType['execute']>] => [
		operation.value,
		async function () {
			const outputs = await runItems(this, operation, itemsOf(this));
			// The editor shows a tab only for the outputs that it is given.
			return this.getNodeOutputs().map((_, at) => outputs[at] ?? []);
		},
	];
	return Object.fromEntries(
		resources.map(({ value, operations }) => [value, Object.fromEntries(operations.map(entryFor))]),
	);
}

/** As an AI tool, n8n uses its router, with one item. Only the pagination hook can replace its request. */
export function routingOf(resources: Resource[]): INodePropertyRouting {
	return {
		send: { paginate: true },
		operations: {
			async pagination() {
				const { parameters } = this.getNode();
				const operation = resources
					.find(({ value }) => value === parameters.resource)
					?.operations.find(({ value }) => value === parameters.operation);
				if (!operation) {
					const fault = 'is not one that this node has';
					const failure = badInput('Operation', 'operation', fault, 'Pick one from the list.');
					throw toNodeError(this.getNode(), failure);
				}
				const item: InputItem = {
					index: this.getItemIndex(),
					data: this.getInputData(0, NodeConnectionTypes.AiTool),
					getNodeParameter: (name, fallback) => this.getNodeParameter(name, fallback),
					assertBinaryData: (path) => this.helpers.assertBinaryData(path),
					getBinaryDataBuffer: (path) => this.helpers.getBinaryDataBuffer(path),
				};
				return (await runItems(this, operation, [item])).flat();
			},
		},
	};
}
