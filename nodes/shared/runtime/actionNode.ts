import { NodeConnectionTypes, type INodeProperties, type INodeTypeDescription } from 'n8n-workflow';

import { CREDENTIAL_NAME } from '../api/credential';
import { toProperties } from '../fields/properties';
import { subtitleFrom } from '../fields/subtitle';
import { routingOf } from './entryPoints';
import type { Resource } from './operation';

const byName = (a: { name: string }, b: { name: string }): number => a.name.localeCompare(b.name);

function operationProperty({ value: resource, operations }: Resource): INodeProperties {
	return {
		displayName: 'Operation',
		name: 'operation',
		type: 'options',
		noDataExpression: true,
		displayOptions: { show: { resource: [resource] } },
		options: operations
			.map(({ name, value, action, description }) => ({ name, value, action, description }))
			.sort(byName),
		default: operations[0].value,
	};
}

export function resourceProperty(resources: Resource[]): INodeProperties {
	return {
		displayName: 'Resource',
		name: 'resource',
		type: 'options',
		noDataExpression: true,
		options: resources.map(({ name, value }) => ({ name, value })).sort(byName),
		default: resources[0].value,
		// On the one property that is always shown, so that it holds for every operation.
		routing: routingOf(resources),
	};
}

function actionProperties(resources: Resource[]): INodeProperties[] {
	const forms = resources.flatMap(({ value, operations }) =>
		operations.map(({ value: operation, fields }) => ({
			scope: { resource: value, operation },
			fields,
		})),
	);
	return [...resources.map(operationProperty), ...toProperties(forms)];
}

export function subtitleOf(resources: Resource[]): string {
	const labels = resources.flatMap(({ value, name, operations }) =>
		operations.map((operation): [string[], string] => [
			[value, operation.value],
			`${operation.name}: ${name}`,
		]),
	);
	return subtitleFrom(['resource', 'operation'], labels);
}

/** What the descriptions of the action nodes have in common. */
export function declarativeNode(
	resources: Resource[],
	resourceProperties = [resourceProperty(resources)],
): Pick<
	INodeTypeDescription,
	'group' | 'inputs' | 'outputs' | 'credentials' | 'requestDefaults' | 'properties'
> {
	return {
		group: ['transform'],
		inputs: [NodeConnectionTypes.Main],
		outputs: [NodeConnectionTypes.Main],
		credentials: [{ name: CREDENTIAL_NAME, required: true }],
		// n8n runs a node that has dropdown methods through its router only when this is set.
		requestDefaults: {},
		properties: [...resourceProperties, ...actionProperties(resources)],
	};
}
