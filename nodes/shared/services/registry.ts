import type { Service } from '../api/service';
import { HUNTING } from './hunting/service';
import { MALWARE_BAZAAR } from './malwareBazaar/service';
import { THREAT_FOX } from './threatFox/service';
import { URLHAUS } from './urlhaus/service';
import { RULES_ARCHIVE, YARAIFY } from './yaraify/service';

/** The credential has an address for each. */
export const SERVICES: Service[] = [
	YARAIFY,
	THREAT_FOX,
	HUNTING,
	URLHAUS,
	MALWARE_BAZAAR,
	RULES_ARCHIVE,
];
