import type { BuiltList } from '../../shared/lists/build';
import { keptList } from '../../shared/lists/keptLists';
import { defineOperation } from '../../shared/runtime/operation';
import { feedItems } from '../../shared/services/feedResults';
import { falsePositiveCheck } from '../../shared/services/hunting/queries';
import { IOC_FEED } from '../../shared/services/threatFox/feed';
import { checkFamilies } from '../../shared/services/threatFox/filters';
import { fullExport } from '../../shared/services/threatFox/fullExport';
import { listFields } from './lists';

export const getAll = defineOperation({
	value: 'getAll',
	name: 'Get Many',
	action: 'Get many IOCs',
	description:
		'List every IOC of the last 6 months, newest first, from one download a day. For complete blocklists.',
	query: 'GET of the full export, get_iocs, get_fplist',
	fields: listFields,
	async run(input, { client }) {
		const [all, removals] = await Promise.all([fullExport(client), falsePositiveCheck(client)]);
		// The export is up to a day old, so it holds IOCs that the service no longer shows.
		const filters = { ...input.filters, excludeFalsePositives: true };
		const build = async (): Promise<BuiltList> => {
			await checkFamilies(client, filters, all.records);
			const list = { ...all, records: all.records.toReversed() };
			return await feedItems(IOC_FEED, list, { ...input, filters }, client);
		};
		const isKept = input.output === 'list';
		const { items } = await (isKept ? keptList(client, input, [all, removals], build) : build());
		return items.map((json) => ({ json }));
	},
});
