import type { Client } from '../../shared/api/client';
import { badInput } from '../../shared/fields/field';
import type { Feed } from '../../shared/policy/listing';
import { defineOperation } from '../../shared/runtime/operation';
import { falsePositiveCheck } from '../../shared/services/hunting/queries';
import { IOC_FEED } from '../../shared/services/threatFox/feed';
import { checkFamilies } from '../../shared/services/threatFox/filters';
import { FullExport } from '../../shared/services/threatFox/fullExport';
import { URL_FEED } from '../../shared/services/urlhaus/feed';
import { onlineUrls, type UrlList } from '../../shared/services/urlhaus/queries';
import { buildBlocklist, describeDropped, type Blocklist, type Source } from './build';
import { FIELDS, OPTIONS, type BlocklistInput } from './fields';

/** As objects, a longer list would hold many times the memory of its text. */
const MOST_OBJECTS_KEPT = 15_000;

function urlSources(urls: UrlList | undefined): Source[] {
	return urls ? [{ type: URL_FEED, list: { ...urls, records: urls.records.toReversed() } }] : [];
}

/** Firewalls ask for the same list again and again, so it is kept while its sources stay the same. */
async function fromExport(
	client: Client,
	all: FullExport,
	urls: UrlList | undefined,
	input: BlocklistInput,
): Promise<Blocklist> {
	const falsePositives = await all.falsePositives(client);
	const key = JSON.stringify(['blocklist.get', input, all.caveat]);
	const byUrls = await all.derived(client, key, () =>
		Promise.resolve(new WeakMap<object, Blocklist>()),
	);
	const kept = byUrls.get(urls ?? byUrls);
	if (kept) return kept;

	await checkFamilies(client, input.filters, all.records);
	const sources = [{ type: IOC_FEED, list: all }, ...urlSources(urls)];
	const list = await buildBlocklist(sources, falsePositives, input, all.caveat);
	if (list.count <= MOST_OBJECTS_KEPT || 'text' in list.items[0]) byUrls.set(urls ?? byUrls, list);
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
		const wants = ({ publisher }: Pick<Feed, 'publisher'>): boolean =>
			input.services.includes(publisher.key);
		const [all, urls] = await Promise.all([
			wants(IOC_FEED) ? FullExport.current(client) : undefined,
			wants(URL_FEED) ? onlineUrls(client) : undefined,
		]);
		const list = all
			? await fromExport(client, all, urls, input)
			: await buildBlocklist(urlSources(urls), await falsePositiveCheck(client), input, undefined);
		if (input.format === 'rows') hint(describeDropped(list.dropped));
		return list.items.map((json) => ({ json }));
	},
});
