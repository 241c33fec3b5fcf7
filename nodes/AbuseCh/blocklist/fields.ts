import {
	badInput,
	choiceField,
	collectionField,
	multiChoiceField,
	numberField,
	shownWhen,
	type Field,
	type Values,
} from '../../shared/fields/field';
import { FILTERS } from '../../shared/fields/filters';
import { allowlistField } from '../../shared/fields/indicatorFields';
import { formatChoices, type FormatName } from '../../shared/lists/formats/table';
import { minEntriesField } from '../../shared/lists/outputFields';
import { POLICY_FIELDS } from '../../shared/policy/fields';
import { IOC_FEED } from '../../shared/services/threatFox/feed';
import { KIND_FILTERS } from '../../shared/services/threatFox/filters';
import { URL_FEED } from '../../shared/services/urlhaus/feed';

const SERVICES = [IOC_FEED, URL_FEED].map(({ publisher }) => ({
	name: publisher.name,
	value: publisher.key,
}));

const { maxAgeDays, minConfidence, ...inclusions } = POLICY_FIELDS;

export function formatField<Name extends FormatName>(names: Name[]): Field<Name> {
	return choiceField(
		{ displayName: 'Format', default: names[0], description: 'What your device or product reads' },
		formatChoices(names),
	);
}

export function checkServices({ services }: { services: string[] }): void {
	if (services.length > 0) return;
	throw badInput('Services', 'services', 'must not be empty', 'Pick at least one service.');
}

export const FIELDS = {
	format: formatField([
		...IOC_FEED.listFormats,
		...(['panosUrls', 'adblock', 'wazuh', 'suricata'] as const),
		...(['stix', 'opencti', 'defender', 'sentinel', 'rows'] as const),
	]),
	action: shownWhen(
		{ format: ['defender'] },
		choiceField(
			{ displayName: 'Action', default: 'Audit', description: 'What Defender does on a match' },
			[
				{ name: 'Audit', value: 'Audit', description: 'Raise an alert, and block nothing' },
				{ name: 'Warn', value: 'Warn', description: 'Show a warning that the user can bypass' },
				{ name: 'Block', value: 'Block', description: 'Stop the connection or the file' },
				{
					name: 'Block and Remediate',
					value: 'BlockAndRemediate',
					description: 'Block, and also remove the files',
				},
			],
		),
	),
	services: multiChoiceField(
		{
			displayName: 'Services',
			default: SERVICES.map(({ value }) => value),
			description: 'ThreatFox gives its IOCs of the last 6 months, and URLhaus its online URLs',
		},
		SERVICES,
	),
	maxAgeDays,
	minConfidence,
	maxEntries: numberField(
		{
			displayName: 'Maximum Entries',
			default: 0,
			description:
				'How many entries your device takes. New reports are kept first. 0 keeps all, and for Defender 10,000.',
		},
		0,
		10_000_000,
	),
	minEntries: minEntriesField,
	filters: collectionField(FILTERS, {
		...KIND_FILTERS,
		seenWithinDays: numberField(
			{
				displayName: 'Seen Within (Days)',
				default: 0,
				description:
					'Keep only what was last seen within this many days, hashes too. Unlike Max Age, it does not make entries expire sooner. 0 keeps all.',
			},
			0,
			3650,
		),
		allowlist: allowlistField(
			'Never list these hashes, URLs, domains (with their subdomains), addresses and CIDR ranges',
		),
	}),
};

export const OPTIONS = inclusions;

export type BlocklistInput = Values<typeof FIELDS> & { options: Values<typeof OPTIONS> };
