import { allOf, type Test } from '../fields/filters';
import { HostSet } from '../indicators/match/hostSet';
import { hostOf } from '../indicators/match/iocValue';
import { daysAgo, lastSighting, namesOf, type Listing } from '../policy/listing';

/** What picks records by what they are. Each operation offers those that make sense for it. */
export interface RecordFilters {
	iocTypes?: string[];
	threatTypes?: string[];
	malware?: string[];
	tags?: string[];
	watchlist?: HostSet;
	onlyOnline?: boolean;
	excludeCompromised?: boolean;
	/** With 0, it is off. */
	seenWithinDays?: number;
}

function anyOf(
	wanted: string[] = [],
	valuesOf: (record: Listing) => Array<string | null>,
): Test<Listing> {
	return (
		wanted.length > 0 &&
		((record) => valuesOf(record).some((value) => value && wanted.includes(value.toLowerCase())))
	);
}

/** A record without a family may have one among its tags: "mirai" stands for elf.mirai. */
function familyTest(names: string[] = []): Test<Listing> {
	const asTags = names.map((name) => name.slice(name.indexOf('.') + 1));
	const [byName, byTag] = [anyOf(names, namesOf), anyOf(asTags, ({ tags }) => tags)];
	return byName && byTag && ((record) => (record.malware ? byName : byTag)(record));
}

export function filterTest(filters: RecordFilters): Test<Listing> {
	const { watchlist, onlyOnline = false, excludeCompromised = false, seenWithinDays = 0 } = filters;
	const oldest = daysAgo(seenWithinDays);
	return allOf<Listing>([
		anyOf(filters.iocTypes, ({ ioc_type }) => [ioc_type]),
		anyOf(filters.threatTypes, ({ threat_type }) => [threat_type]),
		anyOf(filters.tags, ({ tags }) => tags),
		familyTest(filters.malware),
		watchlist?.isEmpty === false && (({ ioc }) => watchlist.covers(hostOf(ioc) ?? '')),
		onlyOnline && (({ is_online }) => is_online === true),
		excludeCompromised && (({ is_compromised }) => !is_compromised),
		seenWithinDays > 0 && ((record) => (lastSighting(record) ?? '') >= oldest),
	]);
}
