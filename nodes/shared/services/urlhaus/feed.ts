import { collectionField, switchField } from '../../fields/field';
import { FILTERS, hostFilters, namesFilter } from '../../fields/filters';
import type { FeedType } from '../../lists/feed';
import type { Listing } from '../../policy/listing';
import { normalizeUrl, URL_VIEW, type Url } from './records';
import { URLHAUS } from './service';

/** URLhaus lists only URLs that deliver malware, and gives them no family or confidence level. */
function toListing(url: Url): Listing {
	return {
		id: url.id,
		ioc: url.url,
		ioc_type: 'url',
		threat_type: 'payload_delivery',
		threat_type_desc: null,
		malware: null,
		malware_printable: null,
		malware_alias: [],
		malware_malpedia: null,
		is_compromised: false,
		is_online: url.url_status === 'online',
		first_seen: url.date_added,
		last_seen: url.last_online,
		reference: null,
		tags: url.tags,
		link: url.link,
	};
}

/** It gives no domains: over a third of the online URLs sit on a few shared hosts. */
export const URL_FEED: FeedType<Url> = {
	publisher: { key: 'urlhaus', name: URLHAUS.name, idPrefix: 'urlhaus ' },
	view: URL_VIEW,
	normalize: normalizeUrl,
	toListing,
	listFormats: ['ips', 'urls', 'urlsWithoutScheme'],
	exports: [],
};

export const urlFiltersField = collectionField(FILTERS, {
	tags: namesFilter(
		'Tags',
		'e.g. Mozi, elf',
		'Keep only URLs with one of these tags, separated by commas',
	),
	onlyOnline: switchField({
		displayName: 'Only Online',
		description: 'Whether to keep only URLs that serve malware now',
	}),
	...hostFilters('URLs'),
});
