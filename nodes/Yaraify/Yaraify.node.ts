import type { INodeType, INodeTypeDescription } from 'n8n-workflow';

import { declarativeNode, subtitleOf } from '../shared/runtime/actionNode';
import { customOperationsOf } from '../shared/runtime/entryPoints';
import type { Resource } from '../shared/runtime/operation';
import { searchOwnRules } from './dropdowns';
import { download, downloadUnpacked } from './file/download';
import { lookUp } from './file/lookUp';
import { rescan } from './file/rescan';
import { scan } from './file/scan';
import { scanLocal } from './file/scanLocal';
import { searches } from './file/search';
import { create } from './identifier/create';
import { deleteOwn } from './rule/delete';
import { deploy } from './rule/deploy';
import { download as downloadRule } from './rule/download';
import { downloadAll } from './rule/downloadAll';
import { getAll as getOwnRules, getRecent } from './rule/lists';
import { get } from './task/get';
import { getAll as getAllTasks } from './task/getAll';

export const resources: Resource[] = [
	{
		value: 'file',
		name: 'File',
		operations: [scan, scanLocal, rescan, lookUp, ...searches, download, downloadUnpacked],
	},
	{ value: 'task', name: 'Task', operations: [get, getAllTasks] },
	{ value: 'identifier', name: 'Identifier', operations: [create] },
	{
		value: 'rule',
		name: 'Rule',
		operations: [getRecent, getOwnRules, deploy, deleteOwn, downloadRule, downloadAll],
	},
];

export class Yaraify implements INodeType {
	description: INodeTypeDescription = {
		displayName: 'YARAify',
		name: 'yaraify',
		version: 1,
		description:
			"Scan files with YARA and ClamAV, find samples and manage rules on abuse.ch's YARAify. For verdicts and triggers, add the abuse.ch node.",
		icon: { light: 'file:../../icons/yaraify.svg', dark: 'file:../../icons/yaraify.dark.svg' },
		subtitle: subtitleOf(resources),
		defaults: { name: 'YARAify' },
		usableAsTool: true,
		...declarativeNode(resources),
	};

	customOperations = customOperationsOf(resources);

	methods = { listSearch: { searchOwnRules } };
}
