import { join } from 'node:path';

import type { INodePropertyOptions } from 'n8n-workflow';

import { resources as hunting } from '../../../nodes/AbuseChHunting/AbuseChHunting.node.ts';
import type { Field } from '../../../nodes/shared/fields/field';
import type { Operation } from '../../../nodes/shared/runtime/operation';
import { resources as threatFox } from '../../../nodes/ThreatFox/ThreatFox.node.ts';
import { resources as malwareBazaar } from '../../../nodes/MalwareBazaar/MalwareBazaar.node.ts';
import { resources as urlhaus } from '../../../nodes/Urlhaus/Urlhaus.node.ts';
import { resources as yaraify } from '../../../nodes/Yaraify/Yaraify.node.ts';
import { FALSE_POSITIVE_VIEW } from '../../../nodes/shared/services/hunting/falsePositive';
import { FILE_VIEW } from '../../../nodes/shared/services/yaraify/records/file';
import { IOC_VIEW } from '../../../nodes/shared/services/threatFox/ioc';
import {
	FAMILY_VIEW,
	IOC_TYPE_VIEW,
	TAG_VIEW,
} from '../../../nodes/shared/services/threatFox/reference';
import { RULE_VIEW } from '../../../nodes/shared/services/yaraify/records/rule';
import { SCAN_VIEW } from '../../../nodes/shared/services/yaraify/records/scan';
import { TASK_VIEW } from '../../../nodes/shared/services/yaraify/records/task';

export const PAGE = join(__dirname, '../../../docs/operations.md');

export const ACTION_NODES = [
	{ type: 'threatFox', title: 'ThreatFox', resources: threatFox },
	{ type: 'yaraify', title: 'YARAify', resources: yaraify },
	{ type: 'urlhaus', title: 'URLhaus', resources: urlhaus },
	{ type: 'malwareBazaar', title: 'MalwareBazaar', resources: malwareBazaar },
	{ type: 'abuseChHunting', title: 'abuse.ch Hunting', resources: hunting },
];

const RECORDS = {
	IOC: IOC_VIEW,
	family: FAMILY_VIEW,
	'IOC type': IOC_TYPE_VIEW,
	tag: TAG_VIEW,
	'scan result': SCAN_VIEW,
	file: FILE_VIEW,
	task: TASK_VIEW,
	rule: RULE_VIEW,
	'false positive': FALSE_POSITIVE_VIEW,
};

const DOWNLOAD = '`found`, `sha256_hash`, `file_name`, `file_size`, `extracted`, and the file';

/** What the operations without an Output parameter give. */
const OTHER_OUTPUTS: Record<string, string> = {
	'indicator.lookUp': 'a [verdict](indicators.md#look-up) an indicator',
	'indicator.extract': '`indicator`, `defanged`, `type`',
	'ioc.submit': '`accepted`, `ignored`, `duplicated`, `reward`; for a dry run `dry_run`, `request`',
	'file.download': DOWNLOAD,
	'file.downloadUnpacked': DOWNLOAD,
	'identifier.create': '`identifier`',
	'rule.deploy': '`deployed`, `rule_name`, `yarahub_uuid`',
	'rule.delete': '`deleted`',
	'rule.download': '`found`, `yarahub_uuid`, `rule_text`',
	'rule.downloadAll': 'the zip; extracted, `file_name` and `rule_text` a rule',
	'collection.create': "`created`, `collection_name`, and the service's `data`",
};

const code = (names: readonly unknown[]) => names.map((name) => `\`${name}\``).join(', ');
const valuesOf = ({ property }: Field<unknown>) =>
	((property.options ?? []) as INodePropertyOptions[]).map(({ value }) => value);
const table = (...rows: string[][]) =>
	[rows[0], rows[0].map(() => '---'), ...rows.slice(1)]
		.map((row) => `| ${row.join(' | ')} |`)
		.join('\n');

function outputOf(name: string, { fields }: Operation) {
	const offered = fields.fields ? String(valuesOf(fields.fields)) : '';
	const [record] =
		Object.entries(RECORDS).find(
			([, view]) => String([...view.simplified, ...view.more].sort()) === offered,
		) ?? [];
	if (!record && !OTHER_OUTPUTS[name])
		throw new Error(`Describe the output of ${name} in ${__filename}`);
	return record ? `${fields.limit ? 'a list: ' : ''}[${record}](#records)` : OTHER_OUTPUTS[name];
}

function parametersOf({ fields }: Operation) {
	return Object.entries(fields)
		.flatMap(([name, field]) =>
			name === 'options'
				? Object.entries(field.children!).map(
						([child, inner]) => [`options.${child}`, inner] as const,
					)
				: [[name, field] as const],
		)
		.filter(
			([name, { property }]) =>
				property.type !== 'notice' &&
				!['fields', 'output', 'returnAll', 'limit', 'options.maxConcurrency'].includes(name),
		)
		.map(([name, field]) => {
			const { default: value } = field.property;
			const choices = field.property.type === 'options' ? valuesOf(field).filter(Boolean) : [];
			if (choices.length > 0)
				return `\`${name}\` (${choices.map((choice) => (choice === value ? `**${choice}**` : choice)).join(', ')})`;
			return typeof value === 'object' || value === '' || value === false
				? `\`${name}\``
				: `\`${name}\` (**${value}**)`;
		})
		.join(', ');
}

export function operationsPage() {
	const sections = ACTION_NODES.map(({ type, title, resources }) => {
		const rows = resources.flatMap((resource) =>
			resource.operations.map((operation) => {
				const name = `${resource.value}.${operation.value}`;
				return [
					operation.query.replace(/\b[a-z]+_\w+|^(ioc|types|taginfo|malwareinfo)$/g, '`$&`'),
					`${operation.action}<br>\`${name}\``,
					parametersOf(operation),
					outputOf(name, operation),
				];
			}),
		);
		return `## ${title} (\`${type}\`)\n\n${table(['Query', 'Operation', 'Parameters', 'Output'], ...rows)}`;
	});
	const records = Object.entries(RECORDS).map(([name, { simplified, more }]) => [
		name,
		code(simplified),
		code(more),
	]);
	return `# Operations

<!-- Written from the node descriptions by \`npm run docs\`. -->

Defaults are in bold; a switch without one is off. The tables leave out what operations share:

- \`options.maxConcurrency\` (**5**, 1 to 20) is on every operation.
- A list has \`returnAll\` and \`limit\` (**50**), and gives no items when nothing is found. As an AI tool it gives \`found: false\` instead.
- A read of one thing gives one item: \`found: false\` with the key asked for, or the record with \`found: true\` (not in Raw output).
- A record has \`output\`: **simplified** (ISO 8601 times, numbers as numbers, ids as text), raw (the service's record) or fields (those in \`fields\`).
- IOC lists also take \`filters\` and three export formats; see [Feeds](feeds.md).

${sections.join('\n\n')}

## Records

${table(['Record', 'Simplified', 'Also under Selected Fields'], ...records)}
`;
}
