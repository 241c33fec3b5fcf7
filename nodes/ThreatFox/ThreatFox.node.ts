import type { INodeType, INodeTypeDescription } from 'n8n-workflow';

import { declarativeNode, subtitleOf } from '../shared/runtime/actionNode';
import { customOperationsOf } from '../shared/runtime/entryPoints';
import type { Resource } from '../shared/runtime/operation';
import { getIocTypes, getThreatTypes, searchMalware, searchTags } from './dropdowns';
import { get } from './ioc/get';
import { getAll } from './ioc/getAll';
import { getRecent, searches } from './ioc/lists';
import { submit } from './ioc/submit';
import { resourcePropertiesFor, savedIndicator } from './migrate';
import { getAllFamilies, getAllIocTypes, getAllTags, getLabel } from './referenceLists';

export const resources: Resource[] = [
	savedIndicator,
	{ value: 'ioc', name: 'IOC', operations: [getRecent, getAll, get, ...searches, submit] },
	{ value: 'malware', name: 'Malware Family', operations: [getAllFamilies, getLabel] },
	{ value: 'iocType', name: 'IOC Type', operations: [getAllIocTypes] },
	{ value: 'tag', name: 'Tag', operations: [getAllTags] },
];

export class ThreatFox implements INodeType {
	description: INodeTypeDescription = {
		displayName: 'ThreatFox',
		name: 'threatFox',
		version: [1, 2],
		description:
			"List, search and share indicators of compromise (IOCs) with abuse.ch's ThreatFox. For verdicts and triggers, add the abuse.ch node.",
		icon: { light: 'file:../../icons/threatFox.svg', dark: 'file:../../icons/threatFox.dark.svg' },
		subtitle: subtitleOf(resources),
		defaults: { name: 'ThreatFox' },
		usableAsTool: true,
		...declarativeNode(resources, resourcePropertiesFor(resources)),
	};

	customOperations = customOperationsOf(resources);

	methods = {
		listSearch: { searchMalware, searchTags },
		loadOptions: { getThreatTypes, getIocTypes },
	};
}
