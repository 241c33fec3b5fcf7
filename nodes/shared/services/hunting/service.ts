import type { Service } from '../../api/service';

export const HUNTING: Service = {
	name: 'Hunting',
	address: {
		field: 'huntingBaseUrl',
		label: 'Hunting Base URL',
		default: 'https://hunting-api.abuse.ch',
	},
	api: { path: '/api/v1/', encoding: 'json' },
	statuses: { ok: 'ok', success: 'ok', inserted: 'ok', no_result: 'empty', no_results: 'empty' },
};
