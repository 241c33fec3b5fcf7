import type { IDataObject } from 'n8n-workflow';

import { IOC_VIEW, type Ioc } from './ioc';
import type { Shaped } from '../../records';
import { toBlocklist } from '../../formats/blocklist';
import { toMispEvent } from '../../formats/misp';
import { toStixBundle } from '../../formats/stix';
import { choiceField } from '../../fields/field';
import {
	OUTPUT,
	outputFields,
	present,
	RECORD_OUTPUTS,
	type OutputChoice,
} from '../../fields/output';

const EXPORTS: Partial<Record<string, (iocs: Ioc[], truncated: boolean) => IDataObject>> = {
	blocklist: toBlocklist,
	misp: toMispEvent,
	stix: toStixBundle,
};

export const iocOutputFields = {
	output: choiceField(OUTPUT, [
		...RECORD_OUTPUTS,
		{
			name: 'Blocklist',
			value: 'blocklist',
			description: 'One item with sorted addresses, domains, URLs and hashes',
		},
		{ name: 'MISP Event', value: 'misp', description: "One item, ready for MISP's events/add" },
		{
			name: 'STIX 2.1 Bundle',
			value: 'stix',
			description: 'One item with indicators, malware families and relationships',
		},
	]),
	fields: outputFields(IOC_VIEW).fields,
};

/** One item an IOC, or one export of them all. */
export function presentIocs(
	iocs: Array<Shaped<Ioc>>,
	choice: OutputChoice,
	truncated = false,
): IDataObject[] {
	const toExport = EXPORTS[choice.output ?? ''];
	if (toExport)
		return [
			toExport(
				iocs.map((ioc) => ioc.fields),
				truncated,
			),
		];
	return iocs.map((ioc) => present(ioc, IOC_VIEW, choice));
}
