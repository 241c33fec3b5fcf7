import { forEachInTurns } from '../base/turns';
import { IOC_TYPES, parseIocValue } from '../indicators/match/iocValue';
import type { Feed } from '../policy/listing';
import type { Entry, Group } from './entry';
import type { Format, Settings } from './formats/format';
import type { Reason, Skipped } from './omissions';

export interface Selection {
	format: Format;
	settings: Settings;
	/** The caller's own reasons against an entry. They come before the format's. */
	objection?: (entry: Entry) => Reason | undefined;
	/** Hears of every record that is left out. `detail` says more than the reason's own sentence. */
	omit: (reason: Reason, record: Omit<Skipped, 'reason'>, detail?: string) => void;
}

/** A record of an unknown type may belong in any list, so each reports it as malformed instead. */
export function isOtherType(iocType: string | null, { types }: Format): boolean {
	const type = IOC_TYPES.get(iocType ?? '');
	return type !== undefined && !types.includes(type);
}

/** The entries that the format can hold and nothing speaks against, in the feed's order. */
export async function selectEntries(
	{ publisher, records, unreadable }: Feed,
	{ format, settings, objection, omit }: Selection,
): Promise<Entry[]> {
	for (const ioc of unreadable) omit('unreadable', { id: null, ioc, ioc_type: null });
	const entries: Entry[] = [];
	await forEachInTurns(records, (record) => {
		if (isOtherType(record.ioc_type, format)) return omit('other_type', record);
		const indicator = parseIocValue(record.ioc, record.ioc_type);
		if ('reason' in indicator) return omit('malformed', record, indicator.reason);

		const value = indicator.type === 'url' ? record.ioc.trim() : indicator.value;
		const parsed = { publisher, record, indicator, listed: indicator, value };
		const entry = format.convert ? format.convert(parsed) : parsed;
		if (!entry) return omit('other_type', record);
		const reason = objection?.(entry) ?? format.objection?.(entry, settings);
		return reason ? omit(reason, record) : entries.push(entry);
	});
	return entries;
}

/** A group stands where its first entry stood. */
export async function groupEntries(entries: Entry[], { keyOf }: Format): Promise<Group[]> {
	const groups = new Map<string, Group>();
	await forEachInTurns(entries, (entry) => {
		const key = keyOf(entry);
		const group = groups.get(key);
		if (group) group.entries.push(entry);
		else groups.set(key, { key, entries: [entry] });
	});
	return [...groups.values()];
}
