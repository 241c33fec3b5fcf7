import { notEmpty } from '../../shared/api/answers';
import { isWholeList } from '../../shared/lists/outputFields';
import { defineOperation } from '../../shared/runtime/operation';
import { filtersAnything } from '../../shared/services/feedFilters';
import { recentUrls } from '../../shared/services/urlhaus/queries';
import { MAX_RECORDS } from '../../shared/services/urlhaus/service';
import { urlListFields, urlResults } from './list';

export const getRecent = defineOperation({
	value: 'getRecent',
	name: 'Get Recent',
	action: 'Get recent URLs',
	description: 'List up to 1,000 URLs that were added in the last 3 days',
	query: 'urls/recent/',
	fields: urlListFields(MAX_RECORDS),
	async run(input, context) {
		// Filters come before Limit, so with any we ask for the most.
		const list = await recentUrls(
			context.client,
			filtersAnything(input.filters) ? MAX_RECORDS : input.limit,
		);
		// An empty blocklist would wipe a firewall.
		if (isWholeList(input)) notEmpty(list, "URLhaus's recent list");
		return await urlResults(list, input, context);
	},
});
