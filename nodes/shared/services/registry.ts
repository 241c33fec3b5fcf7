import type { Service } from '../api/service';
import type { EvidenceSource } from '../verdict/evidence';
import { HUNTING } from './hunting/service';
import { malwareBazaarEvidence } from './malwareBazaar/evidence';
import { MALWARE_BAZAAR } from './malwareBazaar/service';
import { threatFoxEvidence } from './threatFox/evidence';
import { THREAT_FOX } from './threatFox/service';
import { urlhausEvidence } from './urlhaus/evidence';
import { URLHAUS } from './urlhaus/service';
import { yaraifyEvidence } from './yaraify/evidence';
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

/** What Look Up can ask, in the order of `listed_by`. */
export const EVIDENCE_SOURCES: EvidenceSource[] = [
	threatFoxEvidence,
	urlhausEvidence,
	malwareBazaarEvidence,
	yaraifyEvidence,
];
