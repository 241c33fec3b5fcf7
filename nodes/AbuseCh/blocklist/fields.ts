import {
	choiceField,
	collectionField,
	multiChoiceField,
	numberField,
	shownWhen,
	switchField,
	type Values,
} from '../../shared/fields/field';
import { FILTERS, maxAgeField } from '../../shared/fields/filters';
import { indicatorAllowlistField } from '../../shared/fields/indicatorFields';
import { minEntriesField } from '../../shared/lists/feedOutput';
import { formatChoices } from '../../shared/lists/formats/table';
import { IOC_FEED } from '../../shared/services/threatFox/feed';
import { KIND_FILTERS } from '../../shared/services/threatFox/filters';
import { URL_FEED } from '../../shared/services/urlhaus/feed';

const SERVICES = [IOC_FEED, URL_FEED].map(({ publisher }) => ({
	name: publisher.name,
	value: publisher.key,
}));

export const FIELDS = {
	format: choiceField(
		{ displayName: 'Format', default: 'ips', description: 'What your device or product reads' },
		formatChoices([
			...IOC_FEED.listFormats,
			...(['panosUrls', 'adblock', 'wazuh', 'suricata'] as const),
			...(['stix', 'opencti', 'defender', 'sentinel', 'rows'] as const),
		]),
	),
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
	maxAgeDays: maxAgeField(
		90,
		'Leave out what was last seen longer ago, unless URLhaus has it online. 0 keeps all.',
	),
	minConfidence: numberField(
		{
			displayName: 'Minimum Confidence',
			default: 75,
			description: "Leave out ThreatFox's IOCs below this confidence level",
		},
		0,
		100,
	),
	maxEntries: numberField(
		{
			displayName: 'Maximum Entries',
			default: 0,
			description: 'How many entries your device takes. Those seen last are kept. 0 keeps all.',
		},
		0,
		10_000_000,
	),
	minEntries: minEntriesField,
	filters: collectionField(FILTERS, {
		...KIND_FILTERS,
		allowlist: indicatorAllowlistField(
			'Never list these hashes, URLs, domains (with their subdomains), addresses and CIDR ranges',
		),
	}),
};

export const OPTIONS = {
	includePopular: switchField({
		displayName: 'Include Popular Hosts',
		description:
			"Whether to keep the domains and addresses of the world's most used services. A URL with a path on one is always kept.",
	}),
	includeCompromisedSites: switchField({
		displayName: 'Include Compromised Sites',
		description:
			'Whether to keep the domains of legitimate sites that were broken into. Their addresses and their URLs with a path are always kept.',
	}),
};

export type BlocklistInput = Values<typeof FIELDS> & { options: Values<typeof OPTIONS> };
