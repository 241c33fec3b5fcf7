import type { Client } from '../../shared/api/client';
import { distinct } from '../../shared/base/distinct';
import { badInput } from '../../shared/fields/field';
import { buildList, type BuiltList } from '../../shared/lists/build';
import type { Feed } from '../../shared/lists/feed';
import { filterTest } from '../../shared/lists/filters';
import { FORMATS } from '../../shared/lists/formats/table';
import { keptList } from '../../shared/lists/keptLists';
import { Policy } from '../../shared/policy/policy';
import { defineOperation } from '../../shared/runtime/operation';
import { falsePositiveCheck } from '../../shared/services/hunting/queries';
import { IOC_FEED } from '../../shared/services/threatFox/feed';
import { checkFamilies } from '../../shared/services/threatFox/filters';
import { fullExport } from '../../shared/services/threatFox/fullExport';
import { URL_FEED } from '../../shared/services/urlhaus/feed';
import { onlineUrls } from '../../shared/services/urlhaus/queries';
import { FIELDS, OPTIONS, type BlocklistInput } from './fields';

/** URLhaus lists only URLs that deliver malware. It must not fail a list that can hold none. */
function takesUrls({ format, filters: { iocTypes, threatTypes } }: BlocklistInput): boolean {
	const allows = (picked: string[], type: string): boolean =>
		picked.length === 0 || picked.includes(type);
	const fits = FORMATS[format].types.includes('url');
	return fits && allows(iocTypes, 'url') && allows(threatTypes, 'payload_delivery');
}

/** The list, from the copies of the services that the user picked. */
async function blocklist(client: Client, input: BlocklistInput): Promise<BuiltList> {
	const { filters, options, minConfidence, maxAgeDays } = input;
	const wants = ({ publisher }: Feed['type']): boolean => input.services.includes(publisher.key);
	const [iocs, urls, removals] = await Promise.all([
		wants(IOC_FEED) ? fullExport(client) : undefined,
		wants(URL_FEED) && takesUrls(input) ? onlineUrls(client) : undefined,
		falsePositiveCheck(client),
	]);
	return await keptList(client, input, distinct([iocs, urls, removals]), async () => {
		if (iocs) await checkFamilies(client, filters, iocs.records);
		const feeds = distinct<Feed>([
			iocs && { type: IOC_FEED, list: iocs },
			urls && { type: URL_FEED, list: { ...urls, records: urls.records.toReversed() } },
		]);
		const rules = { ...options, minConfidence, maxAgeDays, allowlist: filters.allowlist };
		return await buildList(feeds, {
			...input,
			format: FORMATS[input.format],
			filter: filterTest(filters),
			policy: new Policy(rules, client.credential, removals.index),
			order: 'newest',
			caveat: removals.caveat,
			notes: { sources: feeds.map(({ type }) => type.publisher.key) },
		});
	});
}

export const get = defineOperation({
	value: 'get',
	name: 'Get',
	action: 'Get blocklist',
	description:
		'Build one list over ThreatFox and URLhaus for a firewall, a resolver or a security product, newest first',
	query: 'GET of the full export and the online export, get_iocs, get_fplist',
	caveat:
		'The list holds only what abuse.ch lists and the settings let through. What it lacks is not thereby safe.',
	fields: FIELDS,
	options: OPTIONS,
	check({ services }) {
		if (services.length > 0) return;
		throw badInput('Services', 'services', 'must not be empty', 'Pick at least one service.');
	},
	async run(input, { client, hint }) {
		const list = await blocklist(client, input);
		if (input.format === 'rows') hint(String(list.omissions));
		return list.items.map((json) => ({ json }));
	},
});
