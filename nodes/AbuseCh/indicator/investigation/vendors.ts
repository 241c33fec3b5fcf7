import type { IDataObject } from 'n8n-workflow';

import { asRecords, asText, asTextList, isRecord } from '../../../shared/base/records';

export type VendorVerdict = Record<'verdict' | 'malware' | 'score' | 'reference', string | null> & {
	vendor: string;
};

/** The vendors' keys for each fact. The first that has a value counts. */
const KEYS = {
	verdict: ['verdict', 'status', 'detection'],
	malware: ['malware_family', 'family_name', 'threat_name', 'detections'],
	score: ['score', 'maliciousness', 'scanner_percent', 'threatlevel'],
	reference: ['link', 'analysis_url', 'report_link', 'url'],
};

function firstOf(report: IDataObject, keys: string[]): string | null {
	const texts = keys.map((key) => asText(asTextList([report[key]].flat()).join(', ')));
	return texts.find(Boolean) ?? null;
}

/** Reads MalwareBazaar's `vendor_intel`, where a vendor has one report or a list, on a scale of its own. */
export function vendorVerdicts(intel: unknown): VendorVerdict[] {
	return Object.entries(isRecord(intel) ? intel : {})
		.flatMap(([vendor, reports]) =>
			asRecords([reports].flat()).map((report) => ({
				vendor,
				verdict: firstOf(report, KEYS.verdict),
				malware: firstOf(report, KEYS.malware),
				score: firstOf(report, KEYS.score),
				reference: firstOf(report, KEYS.reference),
			})),
		)
		.filter(({ verdict, malware, score }) => verdict ?? malware ?? score);
}
