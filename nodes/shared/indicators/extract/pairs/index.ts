import type { Indicator } from '../../parse/classify';
import { endpointsIn } from './endpoints';
import { entryOf, type Entry, type Joined } from './entry';
import { urlsIn } from './urls';

// Logs keep an address and its port, or a host and its path, in separate fields. A wrong pair is
// worse than none, so whatever has two readings is left apart.

export interface Pair {
	indicator: Indicator;
	/** The keys that hold nothing but its address or host, which is not to be looked up bare. */
	hostKeys: string[];
	/** Every key that went into it. */
	keys: string[];
}

/** A record with more addresses, ports and parts of URLs is a table, and pairing it is quadratic. */
const MAX_ENTRIES = 200;

function joinedIn(entries: Entry[]): Joined[] {
	if (entries.length < 2 || entries.length > MAX_ENTRIES) return [];
	return [...endpointsIn(entries), ...urlsIn(entries)];
}

/** A pair, at the place of the address or host that it stands for. */
export interface PlacedPair<Place> {
	indicator: Indicator;
	place: Place;
}

/** Collects the fields of one record, and keeps only those that can be part of a pair. */
export class PairFinder<Place> {
	private readonly entries: Entry[] = [];
	private readonly places: Place[] = [];

	/** A key may repeat, and may be a dot path. */
	add(key: string, value: unknown, place: Place): void {
		const entry = this.entries.length > MAX_ENTRIES ? undefined : entryOf(key, value);
		if (!entry) return;
		this.entries.push(entry);
		this.places.push(place);
	}

	pairs(): Array<PlacedPair<Place>> {
		const placed: Array<PlacedPair<Place>> = [];
		for (const { indicator, hosts } of joinedIn(this.entries)) {
			for (const host of hosts)
				placed.push({ indicator, place: this.places[this.entries.indexOf(host)] });
		}
		return placed;
	}
}

/** The pairs in a flat record. An array is as many values under one key. */
export function pairsIn(record: Iterable<readonly [key: string, value: unknown]>): Pair[] {
	const fields = [...record].flatMap(([key, values]) =>
		[values].flat().map((value) => ({ key, entry: entryOf(key, value) })),
	);
	const keysOf = (entries: Entry[]): string[] => [...new Set(entries.map(({ key }) => key))];
	const holdsOnly = (key: string, hosts: Entry[]): boolean =>
		fields.every((field) => field.key !== key || hosts.some((host) => host === field.entry));
	return joinedIn(fields.flatMap(({ entry }) => entry ?? [])).map(
		({ indicator, hosts, others }) => ({
			indicator,
			hostKeys: keysOf(hosts).filter((key) => holdsOnly(key, hosts)),
			keys: keysOf([...hosts, ...others]),
		}),
	);
}
