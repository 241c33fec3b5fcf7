import type { INodeType, INodeTypeDescription } from 'n8n-workflow';

import { declarativeNode, subtitleOf } from '../shared/runtime/actionNode';
import { customOperationsOf } from '../shared/runtime/entryPoints';
import type { Resource } from '../shared/runtime/operation';
import { download } from './payload/download';
import { get as getPayload } from './payload/get';
import { getRecent as getRecentPayloads } from './payload/getRecent';
import { get, getById } from './url/get';
import { urlLists } from './url/lists';

export const resources: Resource[] = [
	{ value: 'url', name: 'URL', operations: [get, getById, ...urlLists] },
	{ value: 'payload', name: 'Payload', operations: [getPayload, getRecentPayloads, download] },
];

export class Urlhaus implements INodeType {
	description: INodeTypeDescription = {
		displayName: 'URLhaus',
		name: 'urlhaus',
		version: 1,
		description:
			"Look up and list malware URLs and the files they serve, with abuse.ch's URLhaus. For verdicts and triggers, add the abuse.ch node.",
		icon: { light: 'file:../../icons/urlhaus.svg', dark: 'file:../../icons/urlhaus.dark.svg' },
		subtitle: subtitleOf(resources),
		defaults: { name: 'URLhaus' },
		usableAsTool: true,
		...declarativeNode(resources),
	};

	customOperations = customOperationsOf(resources);
}
