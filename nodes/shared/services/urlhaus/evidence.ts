import type { Client } from '../../api/client';
import { switchField } from '../../fields/field';
import { IocIndex, resourceOf } from '../../indicators/match/iocIndex';
import { classify, type Indicator } from '../../indicators/parse/classify';
import { memoized } from '../../base/memoized';
import { simplify } from '../../base/records';
import {
	distinctHits,
	newestFirst,
	NOTHING,
	requireReadable,
	sampleHit,
	shownRelated,
	type EvidenceSource,
	type Finding,
	type Hit,
	type Search,
} from '../../verdict/evidence';
import { isOnline } from './feed';
import { onlineUrls, payloadByHash, urlByValue, urlsBy, type UrlList } from './queries';
import {
	PAYLOAD_VIEW,
	normalizeUrl,
	URL_VIEW,
	type Payload,
	type RawUrl,
	type Url,
} from './records';
import { URLHAUS } from './service';

type UrlhausFinding = Finding<Url | Payload, { urlCount: number | null }>;

/** What is known of the URLs on one host. */
interface HostUrls extends Omit<UrlList, 'records'> {
	index: IocIndex<RawUrl>;
}

const indexes = new WeakMap<UrlList, Promise<IocIndex<RawUrl>>>();

function indexOf(list: UrlList): Promise<IocIndex<RawUrl>> {
	const index = indexes.get(list) ?? new IocIndex<RawUrl>(({ url }) => url).addAll(list.records);
	indexes.set(list, index);
	return index;
}

async function askForHost(client: Client, host: string): Promise<HostUrls> {
	const list = await urlsBy(client, 'host', host);
	return { ...list, index: await indexOf(list) };
}

function toHit(raw: RawUrl): Hit<Url> {
	const url = normalizeUrl(raw);
	const { id, tags, link } = url;
	const label = [url.threat, url.url_status].filter(Boolean).join(', ') || null;
	return {
		id,
		record: url,
		malware: null,
		label,
		tags,
		confidence: null,
		firstSeen: url.date_added,
		link,
	};
}

/** URLhaus keeps whatever a listed URL served, so only a file of a known family is a verdict. */
async function findPayload(
	{ client, falsePositives }: Search,
	hash: string,
): Promise<UrlhausFinding> {
	const payload = (await payloadByHash(client, hash))?.fields;
	if (!payload) return { ...NOTHING, details: { urlCount: 0 } };
	const details = { urlCount: payload.url_count };
	const cancelledBy = falsePositives?.cancelling(URLHAUS.name, hash, payload.first_seen);
	if (cancelledBy) return { ...NOTHING, cancelledBy, details };
	return { ...NOTHING, [payload.signature ? 'listed' : 'related']: [sampleHit(payload)], details };
}

/** A hit on a host is not a verdict, except for an address that is serving malware now. */
function servesFrom({ type, port }: Indicator, { record }: Hit<Url>): boolean {
	return (
		isOnline(record) &&
		(type === 'ip' || (type === 'ip:port' && classify(record.url)?.port === port))
	);
}

function open(search: Search): (indicator: Indicator) => Promise<UrlhausFinding> {
	const { client, falsePositives } = search;
	const isLocal = search.searchIn !== 'service';
	const hitOf = memoized(toHit);
	const removalOf = memoized(({ record }: Hit<Url>) =>
		falsePositives?.cancelling(URLHAUS.name, record.url, record.date_added),
	);
	const stands = (hit: Hit<Url>): boolean => !removalOf(hit);
	const onHost = memoized(async (host: string) => {
		const urls: HostUrls = isLocal
			? { index: await indexOf(await onlineUrls(client)), unreadable: [] }
			: await askForHost(client, host);
		const all = newestFirst(urls.index.onHost(host).map(hitOf));
		return { ...urls, all, standing: all.filter(stands) };
	});

	return async (indicator) => {
		const { type, host, value } = indicator;
		if (!host)
			return !isLocal && ['md5', 'sha256'].includes(type)
				? await findPayload(search, value)
				: NOTHING;
		// The service takes no IPv6 address.
		if (!isLocal && host.includes(':')) return NOTHING;

		const { index, all, standing, total, truncated, unreadable } = await onHost(host);
		let covering =
			type === 'url'
				? index.itself(indicator).map(hitOf)
				: all.filter((hit) => servesFrom(indicator, hit));
		// A path can be confidential, so it is sent only when the host's answer may have left it out.
		if (type === 'url' && truncated && covering.length === 0) {
			const exact = await urlByValue(client, resourceOf(value));
			covering = exact ? [hitOf(exact)] : [];
		}
		const listed = covering.filter(stands);
		if (listed.length === 0) requireReadable(URLHAUS.name, unreadable);
		return {
			listed,
			related: listed.length > 0 ? distinctHits(standing, listed) : standing,
			cancelledBy: covering.map(removalOf).find(Boolean),
			details: { urlCount: total ?? all.length },
		};
	};
}

export const urlhausEvidence: EvidenceSource<Url | Payload, { urlCount: number | null }> = {
	key: 'urlhaus',
	name: URLHAUS.name,
	option: {
		name: 'includeUrlhaus',
		field: switchField({
			displayName: 'Include URLhaus',
			description:
				"Whether to look among URLhaus's malware URLs and files too. With Recent Feed or Full Export, its online URLs are matched here and nothing is sent.",
		}),
	},
	scope: (searchIn) => (searchIn === 'service' ? 'all time' : 'URLs that are online now'),
	open,
	show(finding, indicator) {
		const shown = ({ record }: Hit<Url | Payload>): object =>
			'url' in record ? simplify(record, URL_VIEW) : simplify(record, PAYLOAD_VIEW);
		return {
			urlhaus: {
				found: finding.listed.length > 0,
				matches: finding.listed.map(shown),
				related: shownRelated(finding, indicator).map(shown),
				url_count: finding.details?.urlCount ?? 0,
			},
		};
	},
};
