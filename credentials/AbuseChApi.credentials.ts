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
import type { Meaning, Service } from '../nodes/shared/api/service';
import { ACCOUNT_STATUSES, HTTP_STATUSES } from '../nodes/shared/api/statuses';
import { ownNetworksField } from '../nodes/shared/policy/ownNetworks';
import { SERVICES } from '../nodes/shared/services/registry';
import { THREAT_FOX } from '../nodes/shared/services/threatFox/service';

function addressProperty({ address }: Service): INodeProperties {
	const { label, field, description = 'Change only for a gateway' } = address;
	return { displayName: label, name: field, type: 'string', default: address.default, description };
}

function failsOn(
	status: string | undefined,
	message: string,
): IAuthenticateRuleResponseSuccessBody {
	return {
		type: 'responseSuccessBody',
		properties: { key: 'query_status', value: status, message },
	};
}

/** n8n's test passes any HTTP 200 that no rule names, and most refusals come as one. */
const refusals = Object.entries<Meaning>({ ...ACCOUNT_STATUSES, ...THREAT_FOX.statuses }).flatMap(
	([status, meaning]) =>
		typeof meaning === 'object'
			? [failsOn(status, `ThreatFox answered ${status}. ${meaning.advice}`)]
			: [],
);
const httpRefusals = Object.entries(HTTP_STATUSES).map(
	([status, { advice }]): IAuthenticateRuleResponseCode => ({
		type: 'responseCode',
		properties: {
			value: Number(status),
			message: `The request was refused with HTTP ${status}. ${advice}`,
		},
	}),
);
const NOT_THREAT_FOX = 'The answer is not from ThreatFox. Check the ThreatFox Base URL.';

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
		},
		// n8n's type allows rules of one kind only, but its test reads both.
		rules: [
			...httpRefusals,
			...refusals,
			failsOn('error', NOT_THREAT_FOX),
			failsOn(undefined, NOT_THREAT_FOX),
		] as ICredentialTestRequest['rules'],
	};
}
