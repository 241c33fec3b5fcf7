import type { INodeType, INodeTypeDescription } from 'n8n-workflow';

import { declarativeNode, subtitleOf } from '../shared/runtime/actionNode';
import { customOperationsOf } from '../shared/runtime/entryPoints';
import type { Resource } from '../shared/runtime/operation';
import { get as getBlocklist } from './blocklist/get';
import { getChanges } from './blocklist/getChanges';
import { extract } from './indicator/extract';
import { investigate } from './indicator/investigate';
import { lookUp } from './indicator/lookUp';
import { hunt } from './log/hunt';
import { get as getStatistics } from './statistics/get';
import { outputsExpression } from './verdict/branches';

export const resources: Resource[] = [
	{ value: 'indicator', name: 'Indicator', operations: [lookUp, extract, investigate] },
	{ value: 'log', name: 'Log', operations: [hunt] },
	{ value: 'blocklist', name: 'Blocklist', operations: [getBlocklist, getChanges] },
	{ value: 'statistics', name: 'Statistics', operations: [getStatistics] },
];

export class AbuseCh implements INodeType {
	description: INodeTypeDescription = {
		displayName: 'abuse.ch',
		// The node panel shows a node and the trigger that has its name as one entry.
		name: 'abuseCh',
		version: 1,
		description:
			'Check alerts, mails, files and logs against ThreatFox, URLhaus, MalwareBazaar and YARAify, and serve blocklists',
		icon: { light: 'file:../../icons/shield.svg', dark: 'file:../../icons/shield.dark.svg' },
		subtitle: subtitleOf(resources),
		defaults: { name: 'abuse.ch' },
		usableAsTool: true,
		...declarativeNode(resources),
		outputs: outputsExpression([lookUp.value, hunt.value]),
	};

	customOperations = customOperationsOf(resources);
}
