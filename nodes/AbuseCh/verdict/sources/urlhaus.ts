import type { IDataObject } from 'n8n-workflow';

import type { Client } from '../../../shared/api/client';
import { memoized } from '../../../shared/base/memoized';
import { simplify } from '../../../shared/base/records';
import { IocIndex, twinsOf } from '../../../shared/indicators/match/iocIndex';
import { classify, type Indicator } from '../../../shared/indicators/parse/classify';
import { isOnline } from '../../../shared/services/urlhaus/feed';
import {
	onlineUrls,
	payloadByHash,
	urlByValue,
	urlsBy,
	type UrlList,
} from '../../../shared/services/urlhaus/queries';
import {
	normalizeUrl,
	PAYLOAD_VIEW,
	URL_VIEW,
	type Payload,
	type RawUrl,
	type Url,
} from '../../../shared/services/urlhaus/records';
import { URLHAUS } from '../../../shared/services/urlhaus/service';
import { sampleHit, sharedByHost, type Evidence, type EvidenceSource, type Hit } from '../evidence';

/** How many URLs are on the host, or served the file. */
type UrlCount = number | null;

const indexes = new WeakMap<UrlList, Promise<IocIndex<RawUrl>>>();

function indexOf(list: UrlList): Promise<IocIndex<RawUrl>> {
	const index = indexes.get(list) ?? new IocIndex<RawUrl>(({ url }) => url).addAll(list.records);
	indexes.set(list, index);
	return index;
}

function toHit(raw: RawUrl): Hit<Url> {
	const url = normalizeUrl(raw);
	return {
		id: url.id,
		record: url,
		values: [url.url],
		malware: null,
		label: url.threat?.replaceAll('_', ' ') ?? null,
		tags: url.tags,
		confidence: null,
		isOnline: isOnline(url),
		threatType: url.threat,
		firstSeen: url.date_added,
		lastSeen: url.last_online,
		link: url.link,
	};
}

async function payloadEvidence(client: Client, hash: string): Promise<Evidence<Payload, UrlCount>> {
	const payload = (await payloadByHash(client, hash))?.fields;
	// URLhaus keeps whatever a listed URL served, an error page too.
	const exact = payload ? [{ ...sampleHit(payload), isWeak: !payload.signature }] : [];
	return { exact, near: [], details: payload?.url_count };
}

/** A URL is no record of its host, except of an address that is serving malware now. */
function servesFrom({ type, port }: Indicator, { record }: Hit<Url>): boolean {
	return (
		isOnline(record) &&
		(type === 'ip' || (type === 'ip:port' && classify(record.url)?.port === port))
	);
}

export const urlhausEvidence: EvidenceSource<Url | Payload, UrlCount> = {
	key: 'urlhaus',
	name: URLHAUS.name,
	scope: (searchIn) => (searchIn === 'service' ? 'all time' : 'URLs that are online now'),
	// The service takes no IPv6 address, and its export holds no files.
	canCheck: ({ type, host }, searchIn) =>
		searchIn === 'service'
			? host
				? !host.includes(':')
				: ['md5', 'sha256'].includes(type)
			: host !== undefined,

	download: async (client) => ({ index: await indexOf(await onlineUrls(client)) }),

	open(client, searchIn) {
		const hitOf = memoized(toHit);
		const nearOf = sharedByHost<Url>();
		let online: Promise<IocIndex<RawUrl>> | undefined;

		return async (indicator, maySendWholeUrl) => {
			const { type, host, value } = indicator;
			if (!host) return await payloadEvidence(client, value);
			const asked = searchIn === 'service' ? await urlsBy(client, 'host', host) : undefined;
			const index = await (asked ? indexOf(asked) : (online ??= onlineUrls(client).then(indexOf)));
			const near = nearOf(host, () => index.onHost(host).map(hitOf));
			let exact =
				type === 'url'
					? index.itself(indicator).map(hitOf)
					: near.filter((hit) => servesFrom(indicator, hit));
			// A path can be confidential, so it is sent only when the host's answer may have left it out.
			const mayBeLeftOut = type === 'url' && asked?.truncated === true && exact.length === 0;
			const isPartial = mayBeLeftOut && !maySendWholeUrl();
			if (mayBeLeftOut && !isPartial) {
				const answers = await Promise.all(twinsOf(value).map((url) => urlByValue(client, url)));
				exact = answers.flatMap((raw) => (raw ? hitOf(raw) : []));
			}
			const details = asked?.total ?? near.length;
			return { exact, near, isPartial, unreadable: asked?.unreadable, details };
		};
	},

	show({ listed, related, details }) {
		const simplified = (record: Url | Payload): IDataObject =>
			'url' in record ? simplify(record, URL_VIEW) : simplify(record, PAYLOAD_VIEW);
		return {
			urlhaus: {
				found: listed.length > 0,
				matches: listed.map(simplified),
				related: related.map(simplified),
				url_count: details ?? 0,
			},
		};
	},
};
