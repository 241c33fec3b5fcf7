import { DAY_MS } from '../base/time';

/** What the formats read of a record, whichever service it comes from. Times are ISO 8601. */
export interface FeedIoc {
	id: string;
	ioc: string;
	ioc_type: string | null;
	threat_type: string | null;
	threat_type_desc: string | null;
	malware: string | null;
	malware_printable: string | null;
	malware_alias: string[];
	malware_malpedia: string | null;
	confidence_level: number | null;
	is_compromised: boolean;
	/** The service checks the value itself, and finds it serving malware now. */
	is_online?: boolean;
	first_seen: string | null;
	last_seen: string | null;
	reference: string | null;
	tags: string[];
	link: string;
}

export interface Publisher {
	/** As in `listed_by`. */
	key: string;
	name: string;
	/** Keeps its records' ids apart from another service's. Exported ids derive from it. */
	idPrefix: string;
}

export interface Feed {
	publisher: Publisher;
	records: FeedIoc[];
	/** The records that could not be read, as text. */
	unreadable: string[];
}

/** IOCs of no known family are filed under `unknown`, `unknown_rat`, `unknown_stealer` and so on. */
export function familyOf({ malware, malware_printable }: FeedIoc): string | undefined {
	return !malware || /^unknown(_|$)/.test(malware) ? undefined : (malware_printable ?? malware);
}

/** Of a Malpedia label: `elf.mirai` gives `elf`. */
export function platformOf(label: string): string {
	return label.split('.', 1)[0];
}

export function labelsOf(
	{ tags, threat_type, is_compromised }: FeedIoc,
	more: string[] = [],
): string[] {
	const labels = [threat_type, ...tags, is_compromised ? 'compromised' : null, ...more];
	return [...new Set(labels.filter((label) => label !== null))];
}

/** The first sighting counts as one. Null when the record has no readable time. */
export function lastSighting({ first_seen, last_seen }: FeedIoc): string | null {
	return (last_seen ?? '') > (first_seen ?? '') ? last_seen : first_seen;
}

/** Whether a record was seen within so many days. */
export function seenWithin(days: number): (ioc: FeedIoc) => boolean {
	const oldest = new Date(Date.now() - days * DAY_MS).toISOString();
	return (ioc) => (lastSighting(ioc) ?? '') >= oldest;
}
