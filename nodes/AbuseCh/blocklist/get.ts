import type { Client } from '../../shared/api/client';
import { badInput } from '../../shared/fields/field';
import { buildList, type BuiltList } from '../../shared/lists/build';
import type { Feed } from '../../shared/lists/feed';
import { filterTest } from '../../shared/lists/filters';
import { FORMATS } from '../../shared/lists/formats/table';
import { FalsePositiveIndex } from '../../shared/policy/falsePositives';
import { Policy } from '../../shared/policy/policy';
import { defineOperation } from '../../shared/runtime/operation';
import { falsePositiveCheck } from '../../shared/services/hunting/queries';
import { IOC_FEED } from '../../shared/services/threatFox/feed';
import { checkFamilies } from '../../shared/services/threatFox/filters';
import { FullExport } from '../../shared/services/threatFox/fullExport';
import { URL_FEED } from '../../shared/services/urlhaus/feed';
import { onlineUrls, type UrlList } from '../../shared/services/urlhaus/queries';
import { FIELDS, OPTIONS, type BlocklistInput } from './fields';

/** As objects, a longer list would hold many times the memory of its text. */
const MOST_OBJECTS_KEPT = 15_000;

function blocklist(
	client: Client,
	input: BlocklistInput,
	feeds: Feed[],
	falsePositives: FalsePositiveIndex,
	caveat?: string,
): Promise<BuiltList> {
	const { filters, options, minConfidence, maxAgeDays } = input;
	const rules = { ...options, minConfidence, maxAgeDays, allowlist: filters.allowlist };
	return buildList(feeds, {
		...input,
		format: FORMATS[input.format],
		filter: filterTest(filters),
		policy: new Policy(rules, client.credential, falsePositives),
		order: 'newest',
		caveat,
		notes: { sources: feeds.map(({ type }) => type.publisher.key) },
	});
}

function urlFeeds(urls: UrlList | undefined): Feed[] {
	return urls ? [{ type: URL_FEED, list: { ...urls, records: urls.records.toReversed() } }] : [];
}

/** Firewalls ask for the same list again and again, so it is kept while its sources stay the same. */
async function fromExport(
	client: Client,
	all: FullExport,
	urls: UrlList | undefined,
	input: BlocklistInput,
): Promise<BuiltList> {
	const falsePositives = await all.falsePositives(client);
	const key = JSON.stringify(['blocklist.get', input, all.caveat]);
	const kept = await all.derived<{ urls?: UrlList; list?: BuiltList }>(client, key, () =>
		Promise.resolve({}),
	);
	if (kept.list && kept.urls === urls) return kept.list;

	await checkFamilies(client, input.filters, all.records);
	const feeds = [{ type: IOC_FEED, list: all }, ...urlFeeds(urls)];
	const list = await blocklist(client, input, feeds, falsePositives, all.caveat);
	if (list.count <= MOST_OBJECTS_KEPT || 'text' in list.items[0])
		Object.assign(kept, { urls, list });
	return list;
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
		const wants = ({ publisher }: Feed['type']): boolean => input.services.includes(publisher.key);
		const [all, urls] = await Promise.all([
			wants(IOC_FEED) ? FullExport.current(client) : undefined,
			wants(URL_FEED) ? onlineUrls(client) : undefined,
		]);
		const list = all
			? await fromExport(client, all, urls, input)
			: await blocklist(client, input, urlFeeds(urls), await falsePositiveCheck(client));
		if (input.format === 'rows') hint(list.omissions.toString());
		return list.items.map((json) => ({ json }));
	},
});
