import { MISDIRECTED, refusal, type Service } from '../../api/service';
import { DAY_MS, HOUR_MS } from '../../base/time';

export const MAX_DAYS = 7;
/** The most that `taginfo` and `malwareinfo` return. */
export const MAX_IOCS = 1000;
/** An IOC can appear hours after its `first_seen`, which is what `get_iocs` goes by. */
const LATENESS_MS = 6 * HOUR_MS;

/** The `days` that cover everything that has appeared in this time. */
export function daysToCover(ms: number): number {
	return Math.max(1, Math.min(MAX_DAYS, Math.ceil((ms + LATENESS_MS) / DAY_MS)));
}

export const THREAT_FOX = {
	name: 'ThreatFox',
	address: {
		field: 'iocBaseUrl',
		label: 'ThreatFox Base URL',
		default: 'https://threatfox-api.abuse.ch',
	},
	api: { path: '/api/v1/', encoding: 'json' },
	exportPath: '/v2/files/exports/',
	statuses: {
		ok: 'ok',
		no_result: 'empty',
		unknown_ioc_id: 'empty',
		illegal_search_term: refusal('Check the search term.'),
		// The service's own spelling.
		illegl_hash: refusal('Give an MD5 or SHA256 hash.'),
		illegal_hash: refusal('Give an MD5 or SHA256 hash.'),
		illegal_ioc_id: refusal('Check the IOC ID.'),
		illegal_days: refusal(`Ask for 1 to ${MAX_DAYS} days.`),
		illegal_tag: refusal('Pick a tag from the list.'),
		illegal_malware: refusal('Pick a malware family from the list.'),
		unknown_operation: MISDIRECTED,
		no_json: MISDIRECTED,
	},
	neutralNames: { malware_malpedia: 'malware_catalog_url', malware_bazaar: 'sample_repo_url' },
} satisfies Service;
