import { z } from 'zod';

import { Failure } from '../failure';

export const CREDENTIAL_NAME = 'abuseChApi';
export const API_PATH = '/api/v1/';

export const ADDRESSES = {
	scanBaseUrl: { label: 'YARAify Base URL', default: 'https://yaraify-api.abuse.ch' },
	iocBaseUrl: { label: 'ThreatFox Base URL', default: 'https://threatfox-api.abuse.ch' },
	huntingBaseUrl: { label: 'Hunting Base URL', default: 'https://hunting-api.abuse.ch' },
	rulesArchiveUrl: {
		label: 'Rules Archive URL',
		default: 'https://yaraify.abuse.ch/yarahub/yaraify-rules.zip',
	},
} as const;

export type AddressField = keyof typeof ADDRESSES;

const text = z.string().trim().catch('');

export const credentialSchema = z.object({
	authKey: text,
	catalogToken: text,
	scanBaseUrl: text,
	iocBaseUrl: text,
	huntingBaseUrl: text,
	rulesArchiveUrl: text,
	wireNames: z.enum(['abusech', 'neutral']).catch('abusech'),
});

export type Credential = z.infer<typeof credentialSchema>;

/** Users paste the address from the API documentation, path and all. */
export function withoutApiPath(baseUrl: string): string {
	return baseUrl.trim().replace(/(\/api\/v1)?\/*$/i, '');
}

export function addressOf(credential: Credential, field: AddressField): string {
	const address = credential[field];
	if (!/^https?:\/\//i.test(address) || !URL.canParse(address)) {
		throw new Failure(
			'input',
			`The credential's '${ADDRESSES[field].label}' is not a web address`,
			`It must begin with https:// or http://. The default is ${ADDRESSES[field].default}`,
			{ parameter: field },
		);
	}
	return field === 'rulesArchiveUrl' ? address : withoutApiPath(address) + API_PATH;
}
