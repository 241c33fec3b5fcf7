import { join } from 'node:path';

import type { INodePropertyOptions } from 'n8n-workflow';

import { AbuseChApi } from '../../../credentials/AbuseChApi.credentials.ts';
import type { Field, Fields } from '../../../nodes/shared/fields/field';
import { verdictOptions } from '../../../nodes/AbuseCh/verdict/options';
import { savedIndicator } from '../../../nodes/ThreatFox/migrate';
import { ACTION_NODES, events } from '../../support/forms';
import { OTHER_OUTPUTS, RECORDS } from './outputs';

export const PAGE = join(__dirname, '../../../docs/operations.md');

/** Listed once, above the tables. */
const SHARED = [
	'fields',
	'output',
	'returnAll',
	'limit',
	'listFormat',
	'minEntries',
	'options.maxConcurrency',
];

const VERDICT_OPTIONS = Object.keys(verdictOptions).map((name) => `options.${name}`);

const code = (names: readonly unknown[]) => names.map((name) => `\`${name}\``).join(', ');
const valuesOf = ({ property }: Pick<Field<unknown>, 'property'>) =>
	((property.options ?? []) as INodePropertyOptions[]).map(({ value }) => value);
const table = (...rows: string[][]) =>
	[rows[0], rows[0].map(() => '---'), ...rows.slice(1)]
		.map((row) => `| ${row.join(' | ')} |`)
		.join('\n');

function outputOf(name: string, fields: Fields) {
	const offered = fields.fields ? String(valuesOf(fields.fields)) : '';
	const [record] =
		Object.entries(RECORDS).find(
			([, view]) => String([...view.simplified, ...view.more].sort()) === offered,
		) ?? [];
	const parts = [
		record && `${fields.limit ? 'a list: ' : ''}[${record}](#records)`,
		OTHER_OUTPUTS[name],
	].filter(Boolean);
	if (parts.length === 0) throw new Error(`Describe the output of ${name} in outputs.ts`);
	return parts.join('; ');
}

function describe(name: string, field: Pick<Field<unknown>, 'property' | 'whenAbsent'>) {
	const { displayName, type } = field.property;
	const value = field.whenAbsent ? field.whenAbsent.value : field.property.default;
	const choices = /options/i.test(type) && name !== 'fields' ? valuesOf(field).filter(Boolean) : [];
	const isBlank = typeof value === 'object' || value === '' || value === false;
	const values =
		choices.length > 0
			? choices.map((choice) => (choice === value ? `**${choice}**` : choice))
			: isBlank
				? []
				: [`**${String(value).replace('*', '\\*')}**`];
	return `${displayName}: \`${name}\`${values.length > 0 ? ` (${values.join(', ')})` : ''}`;
}

const flattened = (fields: Fields) =>
	Object.entries(fields)
		.flatMap(([name, field]) =>
			field.children
				? Object.entries(field.children).map(
						([child, inner]) => [`${name}.${child}`, inner] as const,
					)
				: [[name, field] as const],
		)
		.filter(([, { property }]) => property.type !== 'notice');

const listOf = (fields: Fields, wanted: (name: string) => boolean) =>
	flattened(fields)
		.filter(([name]) => wanted(name))
		.map(([name, field]) => describe(name, field))
		.join('<br>');

const isFilter = (name: string) => name.startsWith('filters.');

function ownParameters(fields: Fields) {
	const names = flattened(fields).map(([name]) => name);
	const hasVerdict = VERDICT_OPTIONS.every((name) => names.includes(name));
	// Only the services' lists share their filters and their Minimum Entries.
	const isShared = (name: string) =>
		name === 'minEntries' || isFilter(name)
			? 'output' in fields
			: SHARED.includes(name) || (hasVerdict && VERDICT_OPTIONS.includes(name));
	return listOf(fields, (name) => !isShared(name)) + (hasVerdict ? '<br>The verdict options' : '');
}

function listParameters(type: string, resource: string) {
	const { operations } = ACTION_NODES.find((node) => node.type === type)!.resources.find(
		({ value }) => value === resource,
	)!;
	const { fields } = operations.find(({ value }) => value === 'getAll')!;
	return [
		listOf(fields, (name) => ['output', 'listFormat', 'minEntries'].includes(name)),
		listOf(fields, isFilter),
	];
}

export function operationsPage() {
	const sections = ACTION_NODES.map(({ type, title, resources }) => {
		const rows = resources.flatMap((resource) =>
			resource.operations.map(({ value, name, query, fields }) => [
				`${resource.name}, ${name}${resource === savedIndicator ? ' (version 1)' : ''}<br>\`${resource.value}.${value}\``,
				query.replace(/\b[a-z]+_\w+|^(ioc|types|taginfo|malwareinfo|[\w/]+\/)$/g, '`$&`'),
				ownParameters(fields),
				outputOf(`${resource.value}.${value}`, fields),
			]),
		);
		return `## ${title} (\`${type}\`)\n\n${table(['Operation', 'Query', 'Parameters', 'Output'], ...rows)}`;
	});
	const eventRows = events.map(({ name, value, fields }) => [
		`${name}<br>\`${value}\``,
		ownParameters(fields),
		outputOf(value, fields),
	]);
	const records = Object.entries(RECORDS).map(([name, { simplified, more }]) => [
		name,
		code(simplified),
		code(more),
	]);
	const credential = new AbuseChApi().properties.map(
		(property) => `- ${describe(property.name, { property })}`,
	);
	return `# Reference

<!-- Written from the node descriptions by \`npm run docs\`. -->

This page gives each label in the editor with the name that a saved workflow holds. Defaults are in bold, and a switch without one is off. The tables leave out what operations share:

- Every operation has Max Concurrent Requests: \`options.maxConcurrency\` (**5**, 1 to 20).
- The verdict options are ${Object.entries(verdictOptions)
		.map(([name, field]) => describe(`options.${name}`, field))
		.join('; ')}.
- A list has Return All and Limit: \`returnAll\`, \`limit\` (**50**). It gives no items when nothing is found. As an AI tool it gives \`found: false\` instead.
- A read of one thing gives one item: \`found: false\` with the key asked for, or the record with \`found: true\`.
- A record has Output: \`output\` (**simplified**, raw, fields). Simplified has ISO 8601 times, numbers as numbers and ids as text. Raw is the service's record. Selected Fields gives those in \`fields\`.
- Lists of IOCs and URLs have [more outputs, and filters](#lists-of-iocs-and-urls).

${sections.join('\n\n')}

## abuse.ch Trigger (\`abuseChTrigger\`)

${table(['Event (`event`)', 'Parameters', 'Output'], ...eventRows)}

## Lists of IOCs and URLs

The events New IOC and New URL have the same, but for the text list.

${table(['', 'Output', 'Filters'], ['IOCs', ...listParameters('threatFox', 'ioc')], ['URLs', ...listParameters('urlhaus', 'url')])}

## Records

${table(['Record', 'Simplified', 'Also under Selected Fields'], ...records)}

## Credential (\`abuseChApi\`)

${credential.join('\n')}
`;
}
