import { onlineUrls } from '../../shared/services/urlhaus/queries';
import { urlListFields, urlResults } from './list';
import { defineOperation } from '../../shared/runtime/operation';

export const getAll = defineOperation({
	value: 'getAll',
	name: 'Get Many',
	action: 'Get many URLs',
	description:
		'List every URL that serves malware now, newest first. The list is at most 5 minutes old.',
	query: 'GET of the online export',
	fields: urlListFields(),
	run: async (input, context) => urlResults(await onlineUrls(context.client), input, context),
});
