import { asText } from '../base/records';
import { forEachInTurns } from '../base/turns';
import { IOC_TYPES, parseIocValue } from '../indicators/match/iocValue';
import type { Policy } from '../policy/policy';
import type { ListRequest } from './build';
import type { Group, ListEntry } from './entry';
import type { Feed } from './feed';
import type { Format } from './formats/format';
import type { Omissions, Reason } from './omissions';

/** No server need take a longer URL, and one long line can make a device refuse a whole list. */
const LONGEST_URL = 8000;

/** Why the policy would not block the entry. An address that is taken from a URL must pass too. */
export function policyObjection(policy: Policy, entry: ListEntry): Reason | undefined {
	const { publisher, record, indicator, listed } = entry;
	if (listed.value.length > LONGEST_URL) return 'too_long';
	const objection = policy.objectionTo(publisher.name, record, listed);
	if (objection || indicator === listed) return objection;
	return policy.exemptionOf(indicator) ?? policy.unfitnessOf(record, indicator);
}

/** The entries that the format can hold and nothing speaks against, in the feed's order. */
export async function selectEntries(
	{ type, list }: Feed,
	{ format, filter, policy, keepsUnfit, maxAgeDays }: ListRequest,
	omissions: Omissions,
): Promise<ListEntry[]> {
	for (const ioc of list.unreadable) omissions.add('unreadable', { id: null, ioc, ioc_type: null });
	const entries: ListEntry[] = [];
	await forEachInTurns(list.records, (raw) => {
		// Most formats take few types, so the others are counted without being read. A record of an
		// unknown type may belong in any list, so it goes on to be reported as malformed.
		const kind = IOC_TYPES.get(asText(raw.ioc_type) ?? '');
		if (kind && !format.types.includes(kind)) return omissions.add('other_type');
		const record = type.toListing(type.normalize(raw));
		if (filter && !filter(record)) return omissions.add('filtered');
		const indicator = parseIocValue(record.ioc, record.ioc_type);
		if ('reason' in indicator) return omissions.add('malformed', record, indicator.reason);

		const value = indicator.type === 'url' ? record.ioc.trim() : indicator.value;
		const parsed = { publisher: type.publisher, record, indicator, listed: indicator, value };
		const entry = format.convert ? format.convert(parsed) : parsed;
		if (!entry || !format.types.includes(indicator.type)) return omissions.add('other_type');
		const reason =
			(keepsUnfit ? undefined : policyObjection(policy, entry)) ??
			format.objection?.(entry, maxAgeDays);
		return reason ? omissions.add(reason, record) : entries.push(entry);
	});
	return entries;
}

/** A group stands where its first entry stood. */
export async function groupEntries(entries: ListEntry[], { keyOf }: Format): Promise<Group[]> {
	const groups = new Map<string, Group>();
	await forEachInTurns(entries, (entry) => {
		const key = keyOf(entry);
		const group = groups.get(key);
		if (group) group.entries.push(entry);
		else groups.set(key, { key, entries: [entry] });
	});
	return [...groups.values()];
}
