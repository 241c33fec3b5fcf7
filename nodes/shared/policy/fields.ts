import { numberField, switchField } from '../fields/field';
import { DEFAULT_RULES } from './policy';

const { minConfidence, maxAgeDays } = DEFAULT_RULES;

/** The policy's rules as parameters. */
export const POLICY_FIELDS = {
	minConfidence: numberField(
		{
			displayName: 'Minimum Confidence',
			default: minConfidence,
			description: 'A ThreatFox IOC below this confidence level is not fit to act on',
		},
		0,
		100,
	),
	maxAgeDays: numberField(
		{
			displayName: 'Max Age (Days)',
			default: maxAgeDays,
			description:
				'What was last seen longer ago is not fit to act on. Hashes and URLs that are online never age. With 0, any age counts.',
		},
		0,
		36_500,
	),
	includePopular: switchField({
		displayName: 'Include Popular Hosts',
		description:
			"Whether to act on the domains and addresses of the world's most used services too. A URL with a path on one always counts.",
	}),
	includeCompromisedSites: switchField({
		displayName: 'Include Compromised Sites',
		description:
			'Whether to act on the domains of legitimate sites that were broken into too. Their URLs with a path always count.',
	}),
};
