import { refusal, type Service } from '../../api/service';

export const YARAIFY: Service = {
	name: 'YARAify',
	address: {
		field: 'scanBaseUrl',
		label: 'YARAify Base URL',
		default: 'https://yaraify-api.abuse.ch',
	},
	api: { path: '/api/v1/', encoding: 'json' },
	statuses: {
		ok: 'ok',
		queued: 'ok',
		inserted: 'ok',
		updated: 'ok',
		success: 'ok',
		no_results: 'empty',
		unknown_task_id: 'empty',
		file_not_found: 'empty',
		illegal_uuid: refusal('Check the UUID of the rule.'),
		illegal_hash: refusal('Check the hash.'),
		missing_hash: refusal('Check the hash.'),
		illegal_task_id: refusal('Check the task ID.'),
		missing_search_term: refusal('Check the search term.'),
		illegal_search_term: refusal('Check the search term.'),
		no_file: refusal('It found no file in the request.'),
		unknown_query: refusal("Check the credential's YARAify Base URL and Wire Names."),
	},
	neutralNames: {
		clamav_scan: 'av_scan',
		clamav_results: 'av_results',
		get_clamav: 'get_av',
		'malpedia-token': 'catalog-token',
		malpedia_family: 'catalog_family',
		yarahub_uuid: 'rulehub_uuid',
		yarahub_license: 'rulehub_license',
		yarahub_reference_link: 'rulehub_reference_link',
		yarahub_reference_md5: 'rulehub_reference_md5',
		yarahub_rule_matching_tlp: 'rulehub_rule_matching_tlp',
		yarahub_rule_sharing_tlp: 'rulehub_rule_sharing_tlp',
		yarahub_author_twitter: 'rulehub_author_social',
	},
};

export const RULES_ARCHIVE: Service = {
	name: 'YARAify',
	address: {
		field: 'rulesArchiveUrl',
		label: 'Rules Archive URL',
		default: 'https://yaraify.abuse.ch/yarahub/yaraify-rules.zip',
		description: 'The zip of all public YARA rules. It gets neither secret.',
	},
	statuses: {},
};
