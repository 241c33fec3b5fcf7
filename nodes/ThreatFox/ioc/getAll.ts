import { allOf } from '../../shared/fields/filters';
import type { Result } from '../../shared/fields/output';
import { feedResults } from '../../shared/lists/feedResults';
import type { FalsePositiveIndex } from '../../shared/policy/falsePositives';
import { defineOperation } from '../../shared/runtime/operation';
import { IOC_FEED } from '../../shared/services/threatFox/feed';
import { checkFamilies, iocTest, notRemoved } from '../../shared/services/threatFox/filters';
import { FullExport } from '../../shared/services/threatFox/fullExport';
import { iocListFields } from './list';

/** STIX and MISP are whole lists too, but may have no keys of ours. */
const WITH_CAVEAT = ['list', 'blocklist'];

export const getAll = defineOperation({
	value: 'getAll',
	name: 'Get Many',
	action: 'Get many IOCs',
	description:
		'List every IOC of the last 6 months, newest first, from one download a day. For complete blocklists.',
	query: 'GET of the full export, get_iocs, get_fplist',
	fields: iocListFields(),
	async run(input, context) {
		const { client } = context;
		const all = await FullExport.current(client);
		const build = async (removals: FalsePositiveIndex): Promise<Result[]> => {
			const list = { records: all.records.toReversed(), unreadable: all.unreadable };
			await checkFamilies(client, input.filters, list.records);
			// False positives are always left out, by the list that has a fallback.
			const filters = { ...input.filters, excludeFalsePositives: false };
			const test = allOf([await iocTest(client, filters), notRemoved(removals)]);
			return await feedResults(IOC_FEED, list, test, input, context);
		};
		// Firewalls ask for the same text lists again and again.
		const key = JSON.stringify(['ioc.getAll', input.listFormat, input.minEntries, input.filters]);
		const results =
			input.output === 'list'
				? structuredClone(await all.derived(client, key, build))
				: await build(await all.falsePositives(client));
		const { caveat } = all;
		if (!caveat || !WITH_CAVEAT.includes(input.output)) return results;
		return results.map(({ json }) => ({ json: { ...json, caveat } }));
	},
});
