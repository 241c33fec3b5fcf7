import type {
	IAuthenticate,
	IAuthenticateRuleResponseSuccessBody,
	Icon,
	ICredentialTestRequest,
	ICredentialType,
	INodeProperties,
} from 'n8n-workflow';

import {
	ADDRESSES,
	API_PATH,
	credentialSchema,
	withoutApiPath,
	type AddressField,
} from '../nodes/shared/api/credential';
import { ACCOUNT_STATUSES } from '../nodes/shared/api/statuses';
import { THREAT_FOX } from '../nodes/shared/services/threatFox/queries';

function addressProperty(name: AddressField, description: string): INodeProperties {
	const { label, default: address } = ADDRESSES[name];
	return { displayName: label, name, type: 'string', default: address, description };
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
const refusals = Object.entries({ ...ACCOUNT_STATUSES, ...THREAT_FOX.statuses }).flatMap(
	([status, meaning]) =>
		typeof meaning === 'object'
			? [failsOn(status, `ThreatFox answered ${status}. ${meaning.advice}`)]
			: [],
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
			description: 'One free key from auth.abuse.ch serves YARAify, ThreatFox and Hunting',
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
		addressProperty('scanBaseUrl', 'Change only for a gateway'),
		addressProperty('iocBaseUrl', 'Change only for a gateway'),
		addressProperty('huntingBaseUrl', 'Change only for a gateway'),
		addressProperty('rulesArchiveUrl', 'The zip of all public YARA rules. It gets neither secret.'),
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
				options.url === API_PATH && { baseURL: withoutApiPath(options.baseURL) }),
			headers: { ...options.headers, 'Auth-Key': credentialSchema.parse(credentials).authKey },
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
			url: API_PATH,
			body: { query: 'types' },
		},
		rules: [...refusals, failsOn('error', NOT_THREAT_FOX), failsOn(undefined, NOT_THREAT_FOX)],
	};
}
