/** abuse.ch's names, and what a gateway with neutral names calls them. */
const NEUTRAL_NAMES = new Map([
	['clamav_scan', 'av_scan'],
	['clamav_results', 'av_results'],
	['get_clamav', 'get_av'],
	['malpedia-token', 'catalog-token'],
	['malpedia_family', 'catalog_family'],
	['malware_malpedia', 'malware_catalog_url'],
	['malware_bazaar', 'sample_repo_url'],
	['yarahub_uuid', 'rulehub_uuid'],
	['yarahub_license', 'rulehub_license'],
	['yarahub_reference_link', 'rulehub_reference_link'],
	['yarahub_reference_md5', 'rulehub_reference_md5'],
	['yarahub_rule_matching_tlp', 'rulehub_rule_matching_tlp'],
	['yarahub_rule_sharing_tlp', 'rulehub_rule_sharing_tlp'],
	['yarahub_author_twitter', 'rulehub_author_social'],
]);

const REAL_NAMES = new Map([...NEUTRAL_NAMES].map(([real, neutral]) => [neutral, real]));

/** A quote inside a JSON string is escaped, so this can only match a whole key. */
const NEUTRAL_KEY = new RegExp(`(?<!\\\\)"(${[...REAL_NAMES.keys()].join('|')})"(?=\\s*:)`, 'g');

export type WireNames = 'abusech' | 'neutral';

export function wireName(name: string, wireNames: WireNames): string {
	return wireNames === 'neutral' ? (NEUTRAL_NAMES.get(name) ?? name) : name;
}

/** Renames the keys and the query. Other values are the user's text and stay as they are. */
export function encodeRequest(fields: Record<string, unknown>, wireNames: WireNames): string {
	const entries = Object.entries(fields).map(([key, value]): [string, unknown] => [
		wireName(key, wireNames),
		key === 'query' ? wireName(String(value), wireNames) : value,
	]);
	return JSON.stringify(Object.fromEntries(entries));
}

/** Answers are accepted under either set of names. Gives `undefined` for what is not JSON. */
export function decodeAnswer(text: string): unknown {
	try {
		return JSON.parse(text.replace(NEUTRAL_KEY, (_, key: string) => `"${REAL_NAMES.get(key)}"`));
	} catch {
		return undefined;
	}
}
