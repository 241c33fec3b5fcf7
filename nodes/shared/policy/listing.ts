import { distinct } from '../base/distinct';
import { DAY_MS } from '../base/time';

/** What the policy and the lists read of a record, whichever service it comes from. Times are ISO 8601. */
export interface Listing {
	id: string;
	ioc: string;
	ioc_type: string | null;
	threat_type: string | null;
	threat_type_desc: string | null;
	malware: string | null;
	malware_printable: string | null;
	malware_alias: string[];
	malware_malpedia: string | null;
	/** Absent where the service rates no confidence, and null where it cannot be read. */
	confidence_level?: number | null;
	is_compromised: boolean;
	/** The service checks the value itself, and says whether it serves malware now. */
	is_online?: boolean;
	first_seen: string | null;
	last_seen: string | null;
	reference: string | null;
	tags: string[];
	link: string;
}

/** IOCs of no known family are filed under `unknown`, `unknown_rat`, `unknown_stealer` and so on. */
export function familyOf({ malware, malware_printable }: Listing): string | undefined {
	return !malware || /^unknown(_|$)/.test(malware) ? undefined : (malware_printable ?? malware);
}

/** Of a Malpedia label: `elf.mirai` gives `elf`. */
export function platformOf(label: string): string {
	return label.split('.', 1)[0];
}

export function labelsOf(
	{ tags, threat_type, is_compromised }: Listing,
	more: string[] = [],
): string[] {
	return distinct([threat_type, ...tags, is_compromised ? 'compromised' : null, ...more]);
}

/** The first sighting counts as one. Null when the record has no readable time. */
export function lastSighting({
	first_seen,
	last_seen,
}: Pick<Listing, 'first_seen' | 'last_seen'>): string | null {
	return (last_seen ?? '') > (first_seen ?? '') ? last_seen : first_seen;
}

export type Span = Pick<Listing, 'first_seen' | 'last_seen'> & { confidence_level: number | null };

/** The highest confidence and the outermost sightings of several records. */
export function spanOf(records: Array<Pick<Listing, keyof Span>>): Span {
	const span: Span = { confidence_level: null, first_seen: null, last_seen: null };
	for (const record of records) {
		const { confidence_level: level = null, first_seen: first } = record;
		const last = lastSighting(record);
		if (level !== null) span.confidence_level = Math.max(level, span.confidence_level ?? level);
		if (first && first <= (span.first_seen ?? first)) span.first_seen = first;
		if (last && last > (span.last_seen ?? '')) span.last_seen = last;
	}
	return span;
}

/** Its family's label, name and aliases, in lower case. */
export function namesOf(
	family: Pick<Listing, 'malware' | 'malware_printable' | 'malware_alias'>,
): string[] {
	return [family.malware, family.malware_printable, ...family.malware_alias].flatMap(
		(name) => name?.toLowerCase() ?? [],
	);
}

/** The earliest sighting that is within so many days, as ISO 8601. */
export function daysAgo(days: number): string {
	return new Date(Date.now() - days * DAY_MS).toISOString();
}
