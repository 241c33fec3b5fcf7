import { refusal, type Service } from '../../api/statuses';

export const YARAIFY: Service = {
	name: 'YARAify',
	address: 'scanBaseUrl',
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
};

export const RULES_ARCHIVE: Service = { name: 'YARAify', address: 'rulesArchiveUrl', statuses: {} };
