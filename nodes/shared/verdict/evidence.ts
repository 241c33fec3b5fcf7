import type { IDataObject } from 'n8n-workflow';

import type { Client } from '../api/client';
import type { SampleFields } from '../base/sample';
import type { Indicator } from '../indicators/parse/classify';

export type SearchIn = 'service' | 'recentFeed' | 'fullExport';

/** A service's record, with what the verdict and the summary read of it. Times are ISO 8601. */
export interface Hit<R = unknown> {
	id: string;
	record: R;
	/** What it lists, as the service has it. A file has several hashes. */
	values: string[];
	/** It does not show that the value is malicious, as a file that only a YARA rule matches. */
	isWeak?: boolean;
	/** As the service spells the family. */
	malware: string | null;
	/** For people: the family, or else what matched. */
	label: string | null;
	tags: string[];
	confidence: number | null;
	firstSeen: string | null;
	/** Its page at abuse.ch. */
	link: string | null;
}

/** What one service has on one indicator. A source only reports this, and `Judge` weighs it. */
export interface Evidence<R = unknown, Details = unknown> {
	/** Records of the indicator itself, or of its domain or its address and port. */
	exact: Array<Hit<R>>;
	/** Records on its host, under it or above it. One array serves all indicators on that host. */
	near: Array<Hit<R>>;
	/** The records that could not be read, as text. */
	unreadable?: string[];
	/** What the reader of a message must know about how far this can be trusted. */
	caveat?: string;
	/** Whatever else the source shows. */
	details?: Details;
}

export const NO_EVIDENCE: Evidence<never, never> = { exact: [], near: [] };

/** The records behind a verdict, for a source to show. */
export interface Shown<R, Details> {
	listed: R[];
	/** Newest first, and for a URL or an e-mail address only the first few. */
	related: R[];
	relatedCount: number;
	details?: Details;
}

export interface EvidenceSource<R = unknown, Details = unknown> {
	/** In `listed_by`. */
	key: string;
	name: string;
	/** Its records have a confidence level, so Minimum Confidence applies to them. */
	ratesConfidence?: boolean;
	/** What it covers, for the summary. */
	scope(searchIn: SearchIn): string;
	canCheck(indicator: Indicator, searchIn: SearchIn): boolean;
	/** Called once a run, and sends nothing itself. What it gives rejects rather than answer by half. */
	open(client: Client, searchIn: SearchIn): (indicator: Indicator) => Promise<Evidence<R, Details>>;
	/** Its keys in a result. */
	show(shown: Shown<R, Details>, indicator: Indicator): IDataObject;
}

export function sampleHit<S extends SampleFields & { sha1_hash?: string | null }>(
	sample: S,
): Hit<S> {
	const { sha256_hash: id, md5_hash, sha1_hash, signature, tags, first_seen, link } = sample;
	return {
		id,
		record: sample,
		values: [id, md5_hash, sha1_hash].flatMap((hash) => hash ?? []),
		malware: signature,
		label: signature,
		tags,
		confidence: null,
		firstSeen: first_seen,
		link,
	};
}
