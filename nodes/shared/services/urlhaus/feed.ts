import { collectionField, switchField } from '../../fields/field';
import {
	allOf,
	anyOf,
	FILTERS,
	hostFilters,
	hostTest,
	namesFilter,
	type Test,
} from '../../fields/filters';
import type { FeedType } from '../../lists/feedOutput';
import type { FeedIoc } from '../../policy/listing';
import { normalizeUrl, URL_VIEW, type Url } from './records';
import { URLHAUS } from './service';

export function isOnline({ url_status }: Url): boolean {
	return url_status === 'online';
}

/** URLhaus lists only URLs that deliver malware, and gives them no family or confidence level. */
function toIoc(url: Url): FeedIoc {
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
		confidence_level: null,
		is_compromised: false,
		is_online: isOnline(url),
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
	toIoc,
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

export function urlTest(filters: ReturnType<typeof urlFiltersField.read>): Test<Url> {
	return allOf<Url>([
		anyOf(filters.tags, (url) => url.tags),
		filters.onlyOnline && isOnline,
		hostTest(filters, (url) => url.host),
	]);
}
