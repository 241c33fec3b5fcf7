import type { Client } from '../../shared/api/client';
import { distinct } from '../../shared/base/distinct';
import { buildList, type BuiltList } from '../../shared/lists/build';
import type { Feed } from '../../shared/lists/feed';
import { filterTest } from '../../shared/lists/filters';
import { FORMATS } from '../../shared/lists/formats/table';
import { keptList } from '../../shared/lists/keptLists';
import { Policy } from '../../shared/policy/policy';
import { falsePositiveCheck } from '../../shared/services/hunting/queries';
import { IOC_FEED } from '../../shared/services/threatFox/feed';
import { checkFamilies } from '../../shared/services/threatFox/filters';
import { fullExport } from '../../shared/services/threatFox/fullExport';
import { URL_FEED } from '../../shared/services/urlhaus/feed';
import { onlineUrls } from '../../shared/services/urlhaus/queries';
import type { BlocklistInput } from './fields';

/** URLhaus lists only URLs that deliver malware. It must not fail a list that can hold none. */
function takesUrls({ format, filters: { iocTypes, threatTypes } }: BlocklistInput): boolean {
	const allows = (picked: string[], type: string): boolean =>
		picked.length === 0 || picked.includes(type);
	const fits = FORMATS[format].types.includes('url');
	return fits && allows(iocTypes, 'url') && allows(threatTypes, 'payload_delivery');
}

/** The list, from the copies of the services that the user picked. Others hold the `taken` values. */
export async function blocklist(
	client: Client,
	input: BlocklistInput,
	taken?: string[],
): Promise<BuiltList> {
	const { filters, options, minConfidence, maxAgeDays } = input;
	const wants = ({ publisher }: Feed['type']): boolean => input.services.includes(publisher.key);
	const [iocs, urls, removals] = await Promise.all([
		wants(IOC_FEED) ? fullExport(client) : undefined,
		wants(URL_FEED) && takesUrls(input) ? onlineUrls(client) : undefined,
		falsePositiveCheck(client),
	]);
	return await keptList(client, [input, taken], distinct([iocs, urls, removals]), async () => {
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
			taken,
			order: 'newest',
			caveat: removals.caveat,
			notes: { sources: feeds.map(({ type }) => type.publisher.key) },
		});
	});
}
