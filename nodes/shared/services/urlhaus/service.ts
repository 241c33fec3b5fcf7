import { MISDIRECTED, refusal, type Service } from '../../api/service';

/** The most URLs in the answer for a host. */
export const MAX_HOST_URLS = 100;
/** The most in any other list. For a tag that is assumed. */
export const MAX_RECORDS = 1000;
export const RECENT_DAYS = 3;

export const URLHAUS: Service = {
	name: 'URLhaus',
	address: {
		field: 'urlhausBaseUrl',
		label: 'URLhaus Base URL',
		default: 'https://urlhaus-api.abuse.ch',
	},
	api: { path: '/v1/', encoding: 'form' },
	exportPath: '/v2/files/exports/',
	statuses: {
		ok: 'ok',
		no_results: 'empty',
		not_found: 'empty',
		invalid_url: refusal('Check the URL.'),
		invalid_host: refusal('Give a domain or an IPv4 address.'),
		copy_error: refusal('URLhaus has the file but cannot read it. Try again later.'),
	},
	statusPatterns: [
		[/^invalid_(md5|sha256)/, refusal('Give an MD5 or SHA256 hash.')],
		[/^http_\w+_expected$/, MISDIRECTED],
	],
};
