import type { IDataObject } from 'n8n-workflow';

import type { Client } from '../api/client';
import { Failure } from '../base/failure';
import type { Field } from '../fields/field';
import type { FalsePositiveIndex, Removal } from '../indicators/match/falsePositives';
import type { Indicator } from '../indicators/parse/classify';
import type { SampleFields } from '../base/sample';

/** How many related records a URL or an e-mail address shows. A shared host can have thousands. */
const MAX_RELATED = 20;

export type SearchIn = 'service' | 'recentFeed' | 'fullExport';

/** What the user asked for, the same for every source. */
export interface Search {
	client: Client;
	searchIn: SearchIn;
	minConfidence: number;
	matchSubdomains: boolean;
	/** Absent when the check is off. */
	falsePositives: FalsePositiveIndex | undefined;
}

/** A record of a source, with what the verdict and the summary read of it. */
export interface Hit<R = unknown> {
	id: string;
	record: R;
	/** As the service spells the family. */
	malware: string | null;
	/** For people: the family, or else what matched. */
	label: string | null;
	tags: string[];
	confidence: number | null;
	/** ISO 8601. */
	firstSeen: string | null;
	/** Its page at abuse.ch. */
	link: string | null;
}

/** What one source has on one indicator. */
export interface Finding<R = unknown, Details = unknown> {
	listed: Array<Hit<R>>;
	/** Newest first. */
	related: Array<Hit<R>>;
	/** A removal that took a listing away. */
	cancelledBy?: Removal;
	/** A record of this very value stands, although it is too weak to list it. */
	stillReported?: boolean;
	/** What the reader of a message must know about how far this can be trusted. */
	caveat?: string;
	/** Whatever else the source shows. */
	details?: Details;
}

export const NOTHING: Finding<never, never> = { listed: [], related: [] };

export interface EvidenceSource<R = unknown, Details = unknown> {
	/** In `listed_by`. */
	key: string;
	name: string;
	/** The option that switches it on. Without one, it is always asked. */
	option?: { name: string; field: Field<boolean> };
	/** What it covers, for the summary. */
	scope(searchIn: SearchIn): string;
	/** Called once a run, and sends nothing itself. What it gives rejects rather than answer by half. */
	open(search: Search): (indicator: Indicator) => Promise<Finding<R, Details>>;
	/** Its keys in a result. */
	show(finding: Finding<R, Details>, indicator: Indicator): IDataObject;
}

export function sampleHit<S extends SampleFields>(sample: S): Hit<S> {
	const { sha256_hash: id, signature, tags, first_seen: firstSeen, link } = sample;
	return {
		id,
		record: sample,
		malware: signature,
		label: signature,
		tags,
		confidence: null,
		firstSeen,
		link,
	};
}

export function newestFirst<R>(hits: Array<Hit<R>>): Array<Hit<R>> {
	const timeOf = (hit: Hit): string => hit.firstSeen ?? '';
	return hits.toSorted((a, b) => Number(timeOf(a) < timeOf(b)) - Number(timeOf(a) > timeOf(b)));
}

/** Each once, and none of `others`. */
export function distinctHits<R>(hits: Array<Hit<R>>, others: Hit[] = []): Array<Hit<R>> {
	if (hits.length + others.length < 2) return hits;
	const taken = new Set(others.map(({ id }) => id));
	return hits.filter(({ id }) => !taken.has(id) && taken.add(id));
}

export function shownRelated<R>({ related }: Finding<R>, { type }: Indicator): Array<Hit<R>> {
	return type === 'url' || type === 'email' ? related.slice(0, MAX_RELATED) : related;
}

/** For a search that found no listing: the record that could not be read may have been one. */
export function requireReadable(source: string, unreadable: string[]): void {
	if (unreadable.length === 0) return;
	throw new Failure(
		'unreadable',
		`${source} sent a record that cannot be read`,
		`It may list this indicator, so there is no verdict. The record: ${unreadable[0]}`,
		{ code: 'unreadable_record' },
	);
}
