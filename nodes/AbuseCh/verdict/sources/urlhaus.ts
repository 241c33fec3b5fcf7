import type { IDataObject } from 'n8n-workflow';

import type { Client } from '../../../shared/api/client';
import { distinct } from '../../../shared/base/distinct';
import { memoized } from '../../../shared/base/memoized';
import { simplify } from '../../../shared/base/records';
import { IocIndex } from '../../../shared/indicators/match/iocIndex';
import { URL_FEED } from '../../../shared/services/urlhaus/feed';
import {
	onlineUrls,
	payloadByHash,
	urlByValue,
	urlIndexOf,
	urlsBy,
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
import { sampleHit, type Evidence, type EvidenceSource, type Hit } from '../evidence';

/** How many URLs are on the host, or served the file. */
type UrlCount = number | null;

function toHit(raw: RawUrl): Hit<Url> {
	const url = normalizeUrl(raw);
	const label = url.threat?.replaceAll('_', ' ') ?? null;
	return {
		...URL_FEED.toListing(url),
		threat_type: url.threat,
		record: url,
		values: [url.url],
		label,
	};
}

async function payloadEvidence(client: Client, hash: string): Promise<Evidence<Payload, UrlCount>> {
	const payload = (await payloadByHash(client, hash))?.fields;
	// URLhaus keeps whatever a listed URL served, an error page too.
	const exact = payload ? [{ ...sampleHit(payload), isWeak: !payload.signature }] : [];
	return { exact, details: payload?.url_count };
}

async function onlineList(client: Client): Promise<{ index: IocIndex<RawUrl>; caveat?: string }> {
	const online = await onlineUrls(client);
	return { index: await urlIndexOf(online), caveat: online.caveat };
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

	download: onlineList,

	open(client, searchIn) {
		const hitOf = memoized(toHit);
		let online: ReturnType<typeof onlineList> | undefined;

		return async (indicator, spellingsToSend) => {
			const { type, host, value } = indicator;
			if (!host) return await payloadEvidence(client, value);
			const asked = searchIn === 'service' ? await urlsBy(client, 'host', host) : undefined;
			const { index, caveat } = asked
				? { index: await urlIndexOf(asked) }
				: await (online ??= onlineList(client));
			const onHost = index.onHost(host);
			const near = (): Array<Hit<Url>> => onHost.map(hitOf);
			// A path can be confidential, so it is sent only when the host's answer may have left it out.
			const mayBeLeftOut =
				type === 'url' && asked?.truncated === true && index.itself(indicator).length === 0;
			const spellings = mayBeLeftOut ? spellingsToSend() : [];
			const answers = await Promise.all((spellings ?? []).map((url) => urlByValue(client, url)));
			const exact = [...index.covering(indicator), ...distinct(answers)].map(hitOf);
			const isPartial = spellings === undefined;
			const details = asked?.total ?? onHost.length;
			return { exact, near, isPartial, unreadable: asked?.unreadable, details, caveat };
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
