import type { ServiceFeed } from '../../lists/feedResults';
import { formatChoices } from '../../lists/formats/table';
import { sharedFamilyNames } from './families';
import { IOC_VIEW, normalizeIoc, type Ioc } from './ioc';
import { THREAT_FOX } from './service';

export const IOC_FEED: ServiceFeed<Ioc> = {
	// Importers already hold ids that were made without a prefix.
	publisher: { key: 'threatfox', name: THREAT_FOX.name, idPrefix: '' },
	view: IOC_VIEW,
	normalize: normalizeIoc,
	toIoc: (ioc) => ioc,
	listFormats: ['ips', 'domains', 'urls', 'urlsWithoutScheme', 'hashes', 'hosts', 'rpz'],
	exports: formatChoices(['misp', 'stix']),
	sharedFamilyNames,
};
