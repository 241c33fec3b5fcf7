import { DAY_MS } from '../base/time';
import type { Indicator } from '../indicators/parse/classify';
import { familyOf, lastSighting, type Listing } from '../policy/listing';
import { neverAges } from '../policy/policy';
import { oneLine } from '../report/line';
import type { Publisher } from './feed';

/** A well-formed record on its way into a list. */
export interface ListEntry {
	publisher: Publisher;
	record: Listing;
	/** What the list would hold. */
	indicator: Indicator;
	/** What the record holds. It differs only where a URL's address is taken. */
	listed: Indicator;
	/** Canonical, except that a URL stays as listed: that is how it appears in traffic. */
	value: string;
}

/** The entries that become one line, rule or object, because the format gives them the same key. */
export interface Group {
	key: string;
	entries: ListEntry[];
}

/** For formats that have no place for a port. */
export function withoutPort({ indicator, value }: ListEntry): string {
	return indicator.type === 'ip:port' ? (indicator.host ?? value) : value;
}

export function familyIn({ entries }: Group): string | undefined {
	const named = entries.find(({ record }) => familyOf(record));
	return named && familyOf(named.record);
}

const LONGEST_LABEL = 100;

/** The family as one short line, for the title of an alert. */
export function familyLabel(group: Group): string {
	return oneLine(familyIn(group)?.slice(0, LONGEST_LABEL) ?? 'Malware');
}

/** Without a maximum age it is six months, and 31 August gives the last day of February. */
function endOfLife(seen: number, maxAgeDays: number): number {
	if (maxAgeDays > 0) return seen + maxAgeDays * DAY_MS;
	const date = new Date(seen);
	const day = date.getUTCDate();
	date.setUTCMonth(date.getUTCMonth() + 6);
	if (date.getUTCDate() !== day) date.setUTCDate(0);
	return date.getTime();
}

/** A device that is updated at least this often gets a later expiry before the earlier one comes. */
export const RENEW_WITHIN_MS = 7 * DAY_MS;

/** In milliseconds, and 0 for a record without a time. What never ages gets a new life in time. */
export function expiryOf({ record, listed }: ListEntry, maxAgeDays: number): number {
	const seen = lastSighting(record);
	const end = seen ? endOfLife(Date.parse(seen), maxAgeDays) : 0;
	const isEnding = end <= Date.now() + RENEW_WITHIN_MS;
	return isEnding && neverAges(record, listed) ? endOfLife(Date.now(), maxAgeDays) : end;
}

/** When the last of a group's entries expires. */
export function expiresAt({ entries }: Group, maxAgeDays: number): string | null {
	const end = entries.reduce((last, entry) => Math.max(last, expiryOf(entry, maxAgeDays)), 0);
	return end > 0 ? new Date(end).toISOString() : null;
}
