import type { INodeType, INodeTypeDescription } from 'n8n-workflow';

import { declarativeNode, subtitleOf } from '../shared/runtime/actionNode';
import { customOperationsOf } from '../shared/runtime/entryPoints';
import type { Resource } from '../shared/runtime/operation';
import { create } from './collection/create';
import { getAll } from './falsePositive/getAll';

export const resources: Resource[] = [
	{ value: 'falsePositive', name: 'False Positive', operations: [getAll] },
	{ value: 'collection', name: 'Collection', operations: [create] },
];

export class AbuseChHunting implements INodeType {
	description: INodeTypeDescription = {
		// Longer than "abuse.ch Trigger", or the node panel could rank this first in a search for abuse.ch.
		displayName: 'abuse.ch Hunting API',
		name: 'abuseChHunting',
		version: 1,
		description:
			"Get abuse.ch's false-positive list and create collections. For verdicts and triggers, add the abuse.ch node.",
		icon: { light: 'file:../../icons/hunting.svg', dark: 'file:../../icons/hunting.dark.svg' },
		subtitle: subtitleOf(resources),
		defaults: { name: 'abuse.ch Hunting' },
		usableAsTool: true,
		...declarativeNode(resources),
	};

	customOperations = customOperationsOf(resources);
}
