import { notEmpty } from '../../shared/api/answers';
import type { Client } from '../../shared/api/client';
import { badInput, textField } from '../../shared/fields/field';
import { oneName, pastedText } from '../../shared/fields/identifiers';
import type { Result } from '../../shared/fields/output';
import { classify } from '../../shared/indicators/parse/classify';
import { feedOutputFields, isWholeList } from '../../shared/lists/outputFields';
import { defineOperation } from '../../shared/runtime/operation';
import { limitToAsk } from '../../shared/services/feedFilters';
import { feedItems, type FeedInput } from '../../shared/services/feedResults';
import { URL_FEED, urlFiltersField as filters } from '../../shared/services/urlhaus/feed';
import {
	onlineUrls,
	recentUrls,
	urlsBy,
	type UrlList,
} from '../../shared/services/urlhaus/queries';
import { idOf, type RawUrl } from '../../shared/services/urlhaus/records';
import { MAX_HOST_URLS, MAX_RECORDS } from '../../shared/services/urlhaus/service';

async function urlResults(list: UrlList, input: FeedInput, client: Client): Promise<Result[]> {
	const { items } = await feedItems(URL_FEED, list, input, client);
	return items.map((json) => ({ json }));
}

const host = pastedText
	.transform((text) => classify(text)?.host ?? '')
	.refine((name) => /^[^:]+$/.test(name), 'must be a domain or an IPv4 address');

const getByHost = defineOperation({
	value: 'getByHost',
	name: 'Get by Host',
	action: 'Get URLs by host',
	description:
		'List the newest 100 malware URLs on a domain or address. Popular sites have some too, so this is no verdict on the host.',
	query: 'host/',
	fields: {
		host: textField(
			{
				displayName: 'Host',
				placeholder: 'e.g. bad.example',
				description: 'A domain or an IPv4 address. Of a URL, only the host is sent.',
			},
			host,
		),
		...feedOutputFields(URL_FEED, MAX_HOST_URLS),
		filters,
	},
	run: async (input, { client }) =>
		urlResults(await urlsBy(client, 'host', input.host), input, client),
});

const getByTag = defineOperation({
	value: 'getByTag',
	name: 'Get by Tag',
	action: 'Get URLs by tag',
	description: 'List up to 1,000 malware URLs that carry a tag',
	query: 'tag/',
	fields: {
		tag: textField(
			{
				displayName: 'Tag',
				placeholder: 'e.g. Mozi',
				description: 'A tag that reporters put on URLs',
			},
			oneName,
		),
		...feedOutputFields(URL_FEED, MAX_RECORDS),
		filters,
	},
	run: async (input, { client }) =>
		urlResults(await urlsBy(client, 'tag', input.tag), input, client),
});

/** The service gives a row for each pair of a URL and a file. */
function groupedByUrl(rows: RawUrl[]): RawUrl[] {
	const urls = new Map<string, RawUrl & { payloads: RawUrl[] }>();
	for (const row of rows) {
		const url = urls.get(idOf(row)) ?? { ...row, payloads: [] };
		url.payloads.push(row);
		urls.set(idOf(row), url);
	}
	return [...urls.values()];
}

const getBySignature = defineOperation({
	value: 'getBySignature',
	name: 'Get by Signature',
	action: 'Get URLs by signature',
	description:
		'List URLs that served files of one malware family. They come without tags and without the date they were added.',
	query: 'signature/',
	fields: {
		signature: textField(
			{
				displayName: 'Signature',
				placeholder: 'e.g. Heodo',
				description: 'The malware family, as URLhaus spells it',
			},
			oneName,
		),
		...feedOutputFields(URL_FEED, MAX_RECORDS),
		filters,
	},
	check(input) {
		if (input.filters.tags.length === 0) return;
		const advice = 'URLhaus sends no tags here, so nothing would pass. Use Get by Tag instead.';
		throw badInput('Tags', 'filters.tags', 'cannot filter URLs by signature', advice);
	},
	async run(input, { client }) {
		const list = await urlsBy(client, 'signature', input.signature);
		const records = input.output === 'raw' ? list.records : groupedByUrl(list.records);
		return await urlResults({ ...list, records }, input, client);
	},
});

const getRecent = defineOperation({
	value: 'getRecent',
	name: 'Get Recent',
	action: 'Get recent URLs',
	description: 'List up to 1,000 URLs that were added in the last 3 days',
	query: 'urls/recent/',
	fields: { ...feedOutputFields(URL_FEED, MAX_RECORDS), filters },
	async run(input, { client }) {
		const list = await recentUrls(client, limitToAsk(input, MAX_RECORDS));
		// An empty blocklist would wipe a firewall.
		if (isWholeList(input)) notEmpty(list, "URLhaus's recent list");
		return await urlResults(list, input, client);
	},
});

const getAll = defineOperation({
	value: 'getAll',
	name: 'Get Many',
	action: 'Get many URLs',
	description:
		'List every URL that serves malware now, newest first. The list is renewed every 5 minutes.',
	query: 'GET of the online export',
	fields: { ...feedOutputFields(URL_FEED), filters },
	run: async (input, { client }) => urlResults(await onlineUrls(client), input, client),
});

export const urlLists = [getByHost, getByTag, getBySignature, getRecent, getAll];
