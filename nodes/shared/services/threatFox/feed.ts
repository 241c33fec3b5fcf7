import type { FeedType } from '../../lists/feed';
import { sharedFamilyNames } from './families';
import { IOC_VIEW, normalizeIoc, type Ioc } from './ioc';
import { THREAT_FOX } from './service';

export const IOC_FEED: FeedType<Ioc> = {
	// Importers already hold ids that were made without a prefix.
	publisher: { key: 'threatfox', name: THREAT_FOX.name, idPrefix: '' },
	view: IOC_VIEW,
	normalize: normalizeIoc,
	toListing: (ioc) => ioc,
	listFormats: ['ips', 'domains', 'urls', 'urlsWithoutScheme', 'hashes', 'hosts', 'rpz'],
	exports: ['misp', 'stix'],
	sharedFamilyNames,
};
