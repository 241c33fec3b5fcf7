import { parseIocValue } from '../indicators/match/iocValue';
import type { Indicator } from '../indicators/parse/classify';
import { forEachInTurns } from '../base/turns';
import { codeSpan } from './escape';

/** What every format reads of a record. */
export interface ListedValue {
	id: string;
	ioc: string;
	ioc_type: string | null;
}

/** What STIX and MISP read besides. */
export interface FeedIoc extends ListedValue {
	threat_type: string | null;
	threat_type_desc: string | null;
	malware: string | null;
	malware_printable: string | null;
	malware_alias: string[];
	malware_malpedia: string | null;
	confidence_level: number | null;
	is_compromised: boolean;
	first_seen: string | null;
	reference: string | null;
	tags: string[];
	link: string;
}

export interface Feed<T> {
	/** The name of the service. */
	serviceName: string;
	records: T[];
	/** The records that could not be read, as text. */
	unreadable: string[];
	truncated: boolean;
}

export type Skipped = { id: string | null; ioc: string; ioc_type: string | null; reason: string };

export interface Parsed<T> {
	record: T;
	indicator: Indicator;
	/** Canonical, except that a URL stays as listed: that is how it appears in traffic. */
	value: string;
}

/** Hands each usable record to `take`, which may give a reason against it. Gives what was left out. */
export async function forEachUsable<T extends ListedValue>(
	{ records, unreadable }: Feed<T>,
	take: (parsed: Parsed<T>) => string | void,
): Promise<Skipped[]> {
	const skipped = unreadable.map((ioc): Skipped => ({
		id: null,
		ioc,
		ioc_type: null,
		reason: 'The record cannot be read',
	}));
	await forEachInTurns(records, (record) => {
		const { id, ioc, ioc_type } = record;
		const indicator = parseIocValue(ioc, ioc_type);
		const reason =
			'reason' in indicator
				? indicator.reason
				: take({
						record,
						indicator,
						value: indicator.type === 'url' ? ioc.trim() : indicator.value,
					});
		if (reason) skipped.push({ id, ioc, ioc_type, reason });
	});
	return skipped;
}

/** IOCs of no known family are filed under `unknown`, `unknown_rat`, `unknown_stealer` and so on. */
export function familyOf({ malware, malware_printable }: FeedIoc): string | undefined {
	return !malware || /^unknown(_|$)/.test(malware) ? undefined : (malware_printable ?? malware);
}

export function labelsOf({ tags, threat_type, is_compromised }: FeedIoc): string[] {
	const labels = [threat_type, ...tags, is_compromised ? 'compromised' : null];
	return [...new Set(labels.filter((label) => label !== null))];
}

/** For formats with no field for it: what the export lacks, as Markdown. Empty when nothing. */
export function omissionsReport(
	{ serviceName, truncated }: Feed<unknown>,
	skipped: Skipped[],
): string {
	const cut = `- The list is truncated: ${serviceName} returned its maximum, and there may be more IOCs.`;
	const lines = skipped.map(
		({ id, ioc, reason }) =>
			`- ${id ? `IOC ${id}` : 'A record'} was skipped. ${reason}: ${codeSpan(ioc)}`,
	);
	return (truncated ? [cut, ...lines] : lines).join('\n');
}
