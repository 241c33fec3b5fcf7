import { choiceField, optionalTextField, switchField } from '../../shared/fields/field';
import { allowlistField } from '../../shared/fields/indicatorFields';
import { minConfidenceField } from '../../shared/services/threatFox/filters';

export const lookUpOptions = {
	includeUrlhaus: switchField({
		displayName: 'Include URLhaus',
		description:
			"Whether to look among URLhaus's malware URLs and files too. With Recent Feed or Full Export, its online URLs are matched here and nothing is sent.",
	}),
	includeMalwareBazaar: switchField({
		displayName: 'Include MalwareBazaar',
		description:
			'Whether to check if each hash is a known malware sample. This sends the hashes to MalwareBazaar, whatever Search In says.',
	}),
	includeYaraify: switchField({
		displayName: 'Include YARAify',
		description:
			"Whether to add each hash's scan result. This sends the hashes to YARAify, whatever Search In says.",
	}),
	searchIn: choiceField(
		{
			displayName: 'Search In',
			default: 'service',
			description: 'Where to look for the indicators',
		},
		[
			{
				name: 'ThreatFox',
				value: 'service',
				description: 'The last 6 months, with a request for each distinct host or hash',
			},
			{
				name: 'Recent Feed',
				value: 'recentFeed',
				description:
					'The last 7 days, downloaded and matched here, so no value is sent. Does not cover IOCs tied to a sample.',
			},
			{
				name: 'Full Export',
				value: 'fullExport',
				description:
					'The last 6 months, downloaded once a day and matched here, so no value is sent. Does not cover IOCs tied to a sample.',
			},
		],
	),
	checkFalsePositives: switchField({
		displayName: 'Check False Positives',
		default: true,
		description: "Whether to check against abuse.ch's false-positive list",
	}),
	minConfidence: minConfidenceField(
		'A ThreatFox IOC below this confidence level counts as related, not as listed',
	),
	matchSubdomains: switchField({
		displayName: 'Match Subdomains',
		description: 'Whether a subdomain of a listed domain counts as listed, not only as related',
	}),
	hashFiles: switchField({
		displayName: 'Hash Files',
		description:
			"Whether to look up the SHA256 of each file on the item too, such as a mail's attachments. No file is uploaded.",
	}),
	skipInvalid: switchField({
		displayName: 'Skip Invalid Values',
		description:
			'Whether to pass over missing, empty and unreadable values, such as "-" in a log, instead of failing',
	}),
	allowlist: allowlistField(
		'Domains (with their subdomains), addresses and CIDR ranges that are never sent. Their verdict is "private".',
	),
	onlyFound: switchField({
		displayName: 'Only Found',
		description: 'Whether to keep only listed results. Errors are always kept.',
	}),
	outputField: optionalTextField({
		displayName: 'Output Field',
		placeholder: 'e.g. threatfox',
		description:
			'Put the result into this field of the input item and keep the rest of it. A list or text gives an array, unless One Result per Item is on.',
	}),
};
