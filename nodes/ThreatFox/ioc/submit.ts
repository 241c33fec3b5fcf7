import { z } from 'zod';

import {
	dryRunField,
	field,
	nameList,
	notice,
	numberField,
	optionalTextField,
	switchField,
	type Field,
} from '../../shared/fields/field';
import { lowerCaseText, pastedText } from '../../shared/fields/identifiers';
import { listField } from '../../shared/fields/indicatorFields';
import { Allowlist } from '../../shared/indicators/match/allowlist';
import { ownNetworksOf } from '../../shared/policy/ownNetworks';
import { defineOperation } from '../../shared/runtime/operation';
import { malwareField } from '../dropdowns';
import { MALPEDIA_LABEL } from './family';
import { describePublished, publish } from './publish';
import { checkFamily, checkTypes, submissionsOf } from './submission';

function typeField(
	displayName: string,
	description: string,
	loadOptionsMethod: string,
	loadOptionsDependsOn: string[],
): Field<string> {
	return field(
		{
			displayName,
			description,
			type: 'options',
			default: '',
			required: true,
			typeOptions: { loadOptionsMethod, loadOptionsDependsOn },
		},
		lowerCaseText.refine((type) => /^[\w:]+$/.test(type), 'must be a type from the list'),
	);
}

const label = lowerCaseText.refine(
	(text) => MALPEDIA_LABEL.test(text),
	'must be a Malpedia label such as win.cobalt_strike; Get Label finds it from a name',
);
const tag = z
	.string()
	.regex(/^[a-z\d. -]+$/i, 'may hold only letters, digits, dots, hyphens and spaces');
const webAddress = pastedText.refine(
	(url) => /^https?:\/\/\S+$/i.test(url) && URL.parse(url),
	'must be a web address',
);

export const submit = defineOperation({
	value: 'submit',
	name: 'Submit',
	action: 'Submit IOCs',
	description: 'Publish confirmed IOCs of one malware family on ThreatFox',
	query: 'submit_ioc',
	caveat: null,
	fields: {
		publicNotice: notice(
			'Submissions are public (TLP:WHITE, CC0), and wrong ones can get your account banned. Try the Dry Run option first.',
		),
		threatType: typeField('Threat Type', 'What the IOCs are used for', 'getThreatTypes', []),
		iocType: typeField(
			'IOC Type',
			'What kind of value they are. The list follows Threat Type.',
			'getIocTypes',
			['threatType'],
		),
		malware: malwareField(label),
		iocs: listField({
			displayName: 'IOCs',
			typeOptions: { rows: 4 },
			placeholder: 'e.g. 192.0.2[.]7:443, 198.51.100.9:8080',
			description:
				'An array, or values on lines or between commas. Defanged values are accepted and repeats dropped.',
		}),
	},
	options: {
		confidenceLevel: numberField(
			{
				displayName: 'Confidence Level',
				default: 50,
				description: 'How sure you are, from 0 to 100',
			},
			0,
			100,
		),
		isCompromised: switchField({
			displayName: 'Compromised Host',
			description:
				"Whether the hosts are a third party's that were broken into, not the attacker's own",
		}),
		reference: optionalTextField(
			{
				displayName: 'Reference',
				placeholder: 'e.g. https://blog.example/report',
				description: 'A page that backs the submission',
			},
			webAddress,
		),
		tags: field<string[]>(
			{
				displayName: 'Tags',
				type: 'string',
				default: '',
				placeholder: 'e.g. c2, loader',
				description: 'Tags separated by commas',
			},
			nameList.pipe(z.array(tag)),
		),
		comment: optionalTextField({
			displayName: 'Comment',
			description: 'A public remark on the IOCs',
		}),
		anonymous: switchField({
			displayName: 'Anonymous',
			description: 'Whether to leave your name off the published IOCs',
		}),
		allowRisky: switchField({
			displayName: 'Allow Risky Values',
			description:
				'Whether to also publish a popular host, a rewritten link, or a URL that holds a password, a token, a signature or an e-mail address',
		}),
		dryRun: dryRunField('Whether to check the submission and show it instead of sending it'),
	},
	// The credential is not read yet, so its own networks are refused in the next step.
	check: (input) => void submissionsOf(input, new Allowlist()),
	async verify(input, { client }) {
		for (const submission of submissionsOf(input, ownNetworksOf(client.credential)))
			await checkTypes(client, submission);
		await checkFamily(client, input.malware);
	},
	describeProgress: describePublished,
	async run(input, context) {
		const { malware, options } = input;
		const own = ownNetworksOf(context.client.credential);
		const requests = submissionsOf(input, own).map((submission) => ({
			query: 'submit_ioc',
			...submission,
			malware,
			confidence_level: options.confidenceLevel,
			anonymous: Number(options.anonymous),
			...(options.isCompromised && { is_compromised: true }),
			...(options.reference && { reference: options.reference }),
			...(options.tags.length > 0 && { tags: options.tags }),
			...(options.comment && { comment: options.comment }),
		}));
		if (options.dryRun) return requests.map((request) => ({ json: { dry_run: true, request } }));
		return [{ json: await publish(requests, context) }];
	},
});
