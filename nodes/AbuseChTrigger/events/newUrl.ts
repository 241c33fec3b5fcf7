import { asTime } from '../../shared/base/records';
import { DAY_MS, HOUR_MS } from '../../shared/base/time';
import { eventOutputFields } from '../../shared/lists/outputFields';
import { URL_FEED, urlFiltersField } from '../../shared/services/urlhaus/feed';
import { recentUrls } from '../../shared/services/urlhaus/queries';
import { idOf, type RawUrl, type Url } from '../../shared/services/urlhaus/records';
import { RECENT_DAYS } from '../../shared/services/urlhaus/service';
import { defineEvent, oldestFirst, type Watch } from '../event';
import { filteredFeed } from '../feedWatch';
import { NUMERIC_IDS } from '../idCodec';

export const newUrl = defineEvent({
	value: 'newUrl',
	name: 'New URL',
	action: 'On new malware URL',
	description: 'A malware URL is added to URLhaus',
	fields: { ...eventOutputFields(URL_FEED), filters: urlFiltersField },
	watch: ({ filters, ...output }): Watch<RawUrl> => ({
		retention: { codec: NUMERIC_IDS, days: RECENT_DAYS + 2 },
		windowMs: RECENT_DAYS * DAY_MS,
		latenessMs: 2 * HOUR_MS,
		neverEmpty: true,
		fetch: async ({ client }) => oldestFirst(await recentUrls(client)),
		idOf,
		timeOf: (url) => asTime(url.date_added),
		// A URL whose status is still unknown may yet turn out to be online.
		prepare: (_, urls) => urls.filter((url) => !filters.onlyOnline || url.url_status !== 'unknown'),
		...filteredFeed<RawUrl, Url>(URL_FEED, { ...output, filters }),
	}),
});
