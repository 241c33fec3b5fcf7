import type { IDataObject } from 'n8n-workflow';

import { defineOperation } from '../../shared/runtime/operation';
import { feedItems } from '../../shared/services/feedResults';
import { IOC_FEED } from '../../shared/services/threatFox/feed';
import { checkFamilies } from '../../shared/services/threatFox/filters';
import { FullExport } from '../../shared/services/threatFox/fullExport';
import { iocListFields } from './list';

export const getAll = defineOperation({
	value: 'getAll',
	name: 'Get Many',
	action: 'Get many IOCs',
	description:
		'List every IOC of the last 6 months, newest first, from one download a day. For complete blocklists.',
	query: 'GET of the full export, get_iocs, get_fplist',
	fields: iocListFields(),
	async run(input, { client }) {
		const all = await FullExport.current(client);
		const falsePositives = await all.falsePositives(client);
		// The export is up to a day old, so it holds IOCs that the service no longer shows.
		const filters = { ...input.filters, excludeFalsePositives: true };
		const build = async (): Promise<IDataObject[]> => {
			const list = { records: all.records.toReversed(), unreadable: all.unreadable };
			await checkFamilies(client, filters, list.records);
			const origin = { falsePositives: () => Promise.resolve(falsePositives), caveat: all.caveat };
			return (await feedItems(IOC_FEED, list, { ...input, filters }, client, origin)).items;
		};
		// Firewalls ask for the same text lists again and again.
		const key = JSON.stringify(['ioc.getAll', input, all.caveat]);
		const items = await (input.output === 'list' ? all.derived(client, key, build) : build());
		return items.map((json) => ({ json }));
	},
});
