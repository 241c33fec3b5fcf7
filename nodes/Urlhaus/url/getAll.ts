import { defineOperation } from '../../shared/runtime/operation';
import { onlineUrls } from '../../shared/services/urlhaus/queries';
import { urlListFields, urlResults } from './list';

export const getAll = defineOperation({
	value: 'getAll',
	name: 'Get Many',
	action: 'Get many URLs',
	description:
		'List every URL that serves malware now, newest first. The list is renewed every 5 minutes.',
	query: 'GET of the online export',
	fields: urlListFields(),
	run: async (input, context) => urlResults(await onlineUrls(context.client), input, context),
});
