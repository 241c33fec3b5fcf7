import type { EvidenceSource } from '../evidence';
import { malwareBazaarEvidence } from './malwareBazaar';
import { threatFoxEvidence } from './threatFox';
import { urlhausEvidence } from './urlhaus';
import { yaraifyEvidence } from './yaraify';

/** What Look Up can ask, in the order of `listed_by`. */
export const EVIDENCE_SOURCES: EvidenceSource[] = [
	threatFoxEvidence,
	urlhausEvidence,
	malwareBazaarEvidence,
	yaraifyEvidence,
];
