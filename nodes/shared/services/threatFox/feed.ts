import type { FeedType } from '../../fields/feedOutput';
import { toMispEvent } from '../../formats/misp';
import { toStixBundle } from '../../formats/stix';
import { LIST_FORMATS, type ListFormat } from '../../formats/textList';
import { IOC_VIEW, normalizeIoc, type Ioc } from './ioc';
import { THREAT_FOX } from './service';

export const IOC_FEED: FeedType<Ioc> = {
	serviceName: THREAT_FOX.name,
	view: IOC_VIEW,
	normalize: normalizeIoc,
	toBlockable: (ioc) => ioc,
	listFormats: Object.keys(LIST_FORMATS) as ListFormat[],
	exports: [
		{
			name: 'MISP Event',
			value: 'misp',
			description: "One item, ready for MISP's events/add",
			build: toMispEvent,
		},
		{
			name: 'STIX 2.1 Bundle',
			value: 'stix',
			description: 'One item with indicators, malware families and relationships',
			build: toStixBundle,
		},
	],
};
