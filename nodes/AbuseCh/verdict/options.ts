import { choiceField, switchField, type Choice, type Field } from '../../shared/fields/field';
import { allowlistField } from '../../shared/fields/indicatorFields';
import { POLICY_FIELDS } from '../../shared/policy/fields';
import type { SearchIn } from './evidence';

export const DOWNLOADED_LISTS = [
	{
		name: 'Recent Feed',
		value: 'recentFeed',
		description:
			"ThreatFox's last 7 days and URLhaus's online URLs, downloaded and matched here, so no value is sent",
	},
	{
		name: 'Full Export',
		value: 'fullExport',
		description:
			"ThreatFox's last 6 months and URLhaus's online URLs, downloaded and matched here, so no value is sent",
	},
] as const satisfies Array<Choice<SearchIn>>;

export const searchIn: Field<SearchIn> = choiceField(
	{ displayName: 'Search In', default: 'service', description: 'Where to look for the indicators' },
	[
		{ name: 'Services', value: 'service', description: 'Each distinct host and hash is sent' },
		...DOWNLOADED_LISTS,
	],
);

/** The options that shape a verdict. */
export const verdictOptions = {
	allowlist: allowlistField(
		'Domains (with their subdomains), addresses, CIDR ranges, URLs and hashes that are never sent. Their verdict is "private".',
	),
	checkFalsePositives: switchField({
		displayName: 'Check False Positives',
		default: true,
		description: "Whether to check against abuse.ch's false-positive list",
	}),
	matchSubdomains: switchField({
		displayName: 'Match Subdomains',
		default: true,
		description: 'Whether a subdomain of a listed domain counts as listed, not only as related',
	}),
	...POLICY_FIELDS,
};
