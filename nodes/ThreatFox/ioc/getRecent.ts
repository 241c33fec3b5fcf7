import { numberField } from '../../shared/fields/field';
import { isWholeList } from '../../shared/lists/outputFields';
import { defineOperation } from '../../shared/runtime/operation';
import { recentIocs, requireRecentIocs } from '../../shared/services/threatFox/queries';
import { MAX_DAYS } from '../../shared/services/threatFox/service';
import { iocListFields, iocResults } from './list';

export const getRecent = defineOperation({
	value: 'getRecent',
	name: 'Get Recent',
	action: 'Get recent IOCs',
	description: 'List the IOCs first seen in the last 1 to 7 days',
	query: 'get_iocs',
	fields: {
		days: numberField(
			{ displayName: 'Days', default: 3, description: 'How many days to look back' },
			1,
			MAX_DAYS,
		),
		...iocListFields(),
	},
	async run(input, context) {
		// An empty blocklist would wipe a firewall.
		const fetch = isWholeList(input) ? requireRecentIocs : recentIocs;
		return await iocResults(await fetch(context.client, input.days), input, context);
	},
});
