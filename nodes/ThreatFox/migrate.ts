import type { INodeProperties } from 'n8n-workflow';

import { extract } from '../AbuseCh/indicator/extract';
import { LOOK_UP_FIELDS, lookUp, lookUpItem, type LookUpInput } from '../AbuseCh/indicator/lookUp';
import { LOOK_UP_OPTIONS } from '../AbuseCh/indicator/options';
import {
	CONTENT_SOURCES,
	contentFields,
	sourceField,
	VALUE_SOURCES,
	valueFields,
} from '../AbuseCh/indicator/sources/fields';
import {
	nameList,
	shownWhen,
	switchField,
	textField,
	type Choice,
	type Fields,
} from '../shared/fields/field';
import { INPUT_FIELD } from '../shared/fields/fileFields';
import { resourceProperty } from '../shared/runtime/actionNode';
import { defineOperation, type Input, type Resource } from '../shared/runtime/operation';

// Version 1 of this node has Look Up and Extract. n8n drops a saved parameter that a node does not
// declare, so their fields stand here as they were saved. The abuse.ch node does the work.

function savedContentFields(sources: Array<Choice<string>>): Fields {
	const file = { ...INPUT_FIELD, description: 'The binary field that holds the file' };
	return {
		source: sourceField(
			sources.map((source) => (source.value === 'file' ? { ...source, value: 'mail' } : source)),
		),
		text: contentFields.text,
		binaryPropertyName: shownWhen({ source: ['mail'] }, textField(file, nameList)),
	};
}

const INCLUDED = [
	{ option: 'includeUrlhaus', name: 'URLhaus', key: 'urlhaus' },
	{ option: 'includeMalwareBazaar', name: 'MalwareBazaar', key: 'malwarebazaar' },
	{ option: 'includeYaraify', name: 'YARAify', key: 'yaraify' },
];
const SENDS_HASHES = 'MalwareBazaar and YARAify are sent the hashes, whatever Search In says.';

const { includeFiles: hashFiles, ...sameOptions } = LOOK_UP_OPTIONS;
const savedOptions: Fields = { ...sameOptions, hashFiles };
for (const { option, name } of INCLUDED) {
	const description = `Whether to ask ${name} too. ${SENDS_HASHES}`;
	savedOptions[option] = switchField({ displayName: `Include ${name}`, description });
}

/** The saved parameters as those of the abuse.ch node. */
function migrated(saved: Input): LookUpInput {
	const options = saved.options as Input;
	const included = INCLUDED.filter(({ option }) => options[option]).map(({ key }) => key);
	return {
		...saved,
		source: saved.source === 'mail' ? 'file' : saved.source,
		services: ['threatfox', ...included],
		options: { ...options, includeFiles: options.hashFiles },
	} as LookUpInput;
}

const { source, ...content } = savedContentFields([...VALUE_SOURCES, ...CONTENT_SOURCES]);
const summarize = switchField({ ...LOOK_UP_FIELDS.summarize.property, default: false });

export const savedIndicator: Resource = {
	value: 'indicator',
	name: 'Indicator',
	operations: [
		defineOperation({
			...lookUp,
			fields: { source, ...valueFields, ...content, summarize },
			options: savedOptions,
			check: undefined,
			run: (saved, context) => lookUpItem(migrated(saved), context),
		}),
		defineOperation({
			...extract,
			fields: savedContentFields(CONTENT_SOURCES),
			run: (saved, context) => extract.run(migrated(saved), context),
		}),
	],
};

/** n8n leaves a default out of a saved workflow, so version 1 keeps Indicator as its first resource. */
export function resourcePropertiesFor(resources: Resource[]): INodeProperties[] {
	const byVersion = [resources, resources.filter((resource) => resource !== savedIndicator)];
	return byVersion.map((offered, at) => ({
		...resourceProperty(offered),
		displayOptions: { show: { '@version': [at + 1] } },
	}));
}
