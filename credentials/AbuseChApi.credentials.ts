import type {
	IAuthenticate,
	IAuthenticateRuleResponseCode,
	IAuthenticateRuleResponseSuccessBody,
	Icon,
	ICredentialTestRequest,
	ICredentialType,
	INodeProperties,
} from 'n8n-workflow';

import { Credential, withoutApiPath } from '../nodes/shared/api/credential';
import type { Service } from '../nodes/shared/api/service';
import { ACCOUNT_STATUSES, HTTP_STATUSES, REDIRECT } from '../nodes/shared/api/statuses';
import { ownNetworksField } from '../nodes/shared/policy/ownNetworks';
import { SERVICES } from '../nodes/shared/services/registry';
import { THREAT_FOX } from '../nodes/shared/services/threatFox/service';

function addressProperty({ address }: Service): INodeProperties {
	const { label, field, description = 'Change only for a gateway' } = address;
	return { displayName: label, name: field, type: 'string', default: address.default, description };
}

function failsOn(
	key: string,
	value: string | undefined,
	message: string,
): IAuthenticateRuleResponseSuccessBody {
	return { type: 'responseSuccessBody', properties: { key, value, message } };
}

/** These statuses say all. Under any other, the body tells ThreatFox's refusal from a proxy's page. */
const TELLING_STATUSES = [
	...[402, 429].map((value) => ({ value, advice: HTTP_STATUSES[value].advice })),
	...[301, 302, 303, 307, 308].map((value) => ({ value, advice: REDIRECT.advice })),
];

/** n8n's test passes any answer that no rule names, so the last rule names all but the right one. */
const TEST_RULES = [
	...TELLING_STATUSES.map(({ value, advice }): IAuthenticateRuleResponseCode => ({
		type: 'responseCode',
		properties: { value, message: `The answer was HTTP ${value}. ${advice}` },
	})),
	...Object.entries(ACCOUNT_STATUSES).map(([status, { advice }]) =>
		failsOn('query_status', status, `ThreatFox answered ${status}. ${advice}`),
	),
	failsOn('error', 'Unauthorized', HTTP_STATUSES[401].advice),
	failsOn(
		'data.1.ioc_type',
		undefined,
		"The answer is not ThreatFox's list of types. Either the service is down, or something else answered, such as a proxy. Check that, and the ThreatFox Base URL.",
	),
];

export class AbuseChApi implements ICredentialType {
	name = 'abuseChApi';

	displayName = 'abuse.ch API';

	icon: Icon = { light: 'file:../icons/shield.svg', dark: 'file:../icons/shield.dark.svg' };

	documentationUrl = 'https://auth.abuse.ch/';

	properties: INodeProperties[] = [
		{
			displayName: 'Auth-Key',
			name: 'authKey',
			type: 'string',
			typeOptions: { password: true },
			default: '',
			required: true,
			description: 'One free key from auth.abuse.ch serves all five services',
		},
		{
			displayName: 'Malpedia Token',
			name: 'catalogToken',
			type: 'string',
			typeOptions: { password: true },
			default: '',
			description:
				"Optional. Unmasks matches of Malpedia's non-public YARA rules. It is sent to YARAify only when results are read.",
		},
		{ ...ownNetworksField.property, name: 'ownNetworks' },
		...SERVICES.map(addressProperty),
		{
			displayName: 'Wire Names',
			name: 'wireNames',
			type: 'options',
			options: [
				{ name: 'abuse.ch', value: 'abusech', description: 'The names that the real services use' },
				{
					name: 'Neutral',
					value: 'neutral',
					description: 'For a gateway with names such as av_scan and rulehub_uuid',
				},
			],
			default: 'abusech',
			description:
				'The field names sent in requests. The output of the nodes is the same either way.',
		},
	];

	authenticate: IAuthenticate = (credentials, options) =>
		Promise.resolve({
			...options,
			...(options.baseURL &&
				options.url === THREAT_FOX.api.path && {
					baseURL: withoutApiPath(options.baseURL, THREAT_FOX),
				}),
			headers: { ...options.headers, 'Auth-Key': new Credential(credentials).authKey },
			// A redirect would hand the key to whatever it points at.
			disableFollowRedirect: true,
			// The same, as n8n's HTTP Request node spells it.
			followRedirect: false,
			followAllRedirects: false,
		});

	test: ICredentialTestRequest = {
		request: {
			method: 'POST',
			baseURL: '={{ $credentials.iocBaseUrl }}',
			url: THREAT_FOX.api.path,
			body: { query: 'types' },
			ignoreHttpStatusErrors: { ignore: true, except: TELLING_STATUSES.map(({ value }) => value) },
		},
		// n8n's type allows rules of one kind only, but its test reads both.
		rules: TEST_RULES as ICredentialTestRequest['rules'],
	};
}
