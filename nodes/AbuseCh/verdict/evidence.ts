import type { IDataObject } from 'n8n-workflow';

import type { Client } from '../../shared/api/client';
import type { SampleFields } from '../../shared/base/sample';
import type { IocIndex } from '../../shared/indicators/match/iocIndex';
import type { Indicator } from '../../shared/indicators/parse/classify';
import type { Listing } from '../../shared/policy/listing';
import type { Facts } from '../../shared/policy/policy';

export type SearchIn = 'service' | 'recentFeed' | 'fullExport';

/** A service's record, with what the verdict and the summary read of it. Times are ISO 8601. */
export interface Hit<R = unknown> extends Facts, Pick<Listing, 'id' | 'malware' | 'tags'> {
	record: R;
	/** What it lists, as the service has it. A file has several hashes. */
	values: string[];
	/** It does not show that the value is malicious, as a file that only a YARA rule matches. */
	isWeak?: boolean;
	/** Of an IOC that is an address and a port. */
	port?: number;
	/** For people: the family, or else what matched. */
	label: string | null;
	/** Its page at abuse.ch. */
	link: string | null;
}

/** What one service has on one indicator. A source only reports this, and `Judge` weighs it. */
export interface Evidence<R = unknown, Details = unknown> {
	/** Records of the indicator itself, or of what covers it. */
	exact: Array<Hit<R>>;
	/** Records on its host, under it or above it. The judge asks for them once for each host. */
	near?: () => Array<Hit<R>>;
	/** The records that could not be read, as text. */
	unreadable?: string[];
	/** The source had to ask for the whole URL, and the budget did not allow it. */
	isPartial?: boolean;
	/** What the reader of a message must know about how far this can be trusted. */
	caveat?: string;
	/** Whatever else the source shows. */
	details?: Details;
}

/** The records behind a verdict, for a source to show. */
export interface Shown<R, Details> {
	listed: R[];
	/** Newest first, and for a URL or an e-mail address only the first few. */
	related: R[];
	relatedCount: number;
	details?: Details;
}

/** Rejects rather than answer by half. */
export type Finder<R = unknown, Details = unknown> = (
	indicator: Indicator,
	/** For a URL that must be asked for whole. It gives nothing once the budget is spent. */
	spellingsToSend: () => string[] | undefined,
) => Promise<Evidence<R, Details>>;

/** A service's records in memory. */
export interface LocalList {
	index: Pick<IocIndex<object>, 'keys' | 'size'>;
	caveat?: string;
}

export interface EvidenceSource<R = unknown, Details = unknown> {
	/** In `listed_by`. */
	key: string;
	name: string;
	/** What it covers, for the summary. */
	scope(searchIn: SearchIn): string;
	canCheck(indicator: Indicator, searchIn: SearchIn): boolean;
	/** Called once a run, and sends nothing itself. */
	open(client: Client, searchIn: SearchIn): Finder<R, Details>;
	/** The list that it searches with Recent Feed or Full Export. Not every service has one. */
	download?(client: Client, searchIn: SearchIn): Promise<LocalList>;
	/** Its keys in a result. */
	show(shown: Shown<R, Details>, indicator: Indicator): IDataObject;
}

export function sampleHit<
	S extends SampleFields & { sha1_hash?: string | null; last_seen: string | null },
>(sample: S): Hit<S> {
	const { sha256_hash: id, md5_hash, sha1_hash, signature, tags, first_seen, link } = sample;
	return {
		id,
		record: sample,
		values: [id, md5_hash, sha1_hash].flatMap((hash) => hash ?? []),
		malware: signature,
		label: signature,
		tags,
		is_compromised: false,
		threat_type: 'payload',
		first_seen,
		last_seen: sample.last_seen,
		link,
	};
}
