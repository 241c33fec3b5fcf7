import { DAY_MS } from '../shared/base/time';
import { TEXT_IDS, type IdCodec } from './idCodec';

/** Packed ids by the day on which an answer last held them, the newest day first. */
export type Buckets = Array<{ day: number; ids: string }>;

export interface Retention {
	codec: IdCodec;
	/** The source's widest window plus a day. Without it, ids do not expire. */
	days?: number;
	/** Keep only this many, the most recently seen. It must exceed what one answer can hold. */
	maxIds?: number;
}

/** For a source that lists its latest records, however old they are. */
export const LATEST_IDS: Retention = { codec: TEXT_IDS, maxIds: 5000 };
/** Twice the longest answer, so that a search that fails or comes back empty keeps its ids. */
const IDS_PER_SEARCH = 2000;

/**
 * The ids already handled. A set, not a cursor: the services list records late and out of order.
 * An id is forgotten only once the source can no longer return it, never because an answer lacks it.
 */
export class SeenSet {
	private readonly buckets: Array<{ day: number; keys: Set<string | number> }>;

	constructor(
		buckets: Buckets,
		private readonly retention: Retention,
	) {
		this.buckets = buckets.map(({ day, ids }) => ({
			day,
			keys: new Set(retention.codec.unpack(ids)),
		}));
	}

	has(id: string): boolean {
		const key = this.retention.codec.keyOf(id);
		return this.buckets.some(({ keys }) => keys.has(key));
	}

	/** The next state, with `ids` seen at `now`. This set stays as it is. */
	with(ids: string[], now: number, searches = 1): Buckets {
		const { codec, days, maxIds = Infinity } = this.retention;
		const today = days === undefined ? 0 : Math.floor(now / DAY_MS);
		// One poll ages the ids by a day at most, and a step back undoes that. So a clock that jumps
		// can neither make them expire early nor keep them for ever.
		const lastDay = this.buckets.at(0)?.day ?? today;
		const elapsed = Math.sign(today - lastDay);
		const current = new Set(ids.map((id) => codec.keyOf(id)));
		const byDay = new Map([[today, [...current]]]);
		for (const { day, keys } of this.buckets) {
			const age = days === undefined ? 0 : Math.max(0, lastDay - day + elapsed);
			if (age > (days ?? 0)) continue;
			const others = [...keys].filter((key) => !current.has(key));
			byDay.set(today - age, (byDay.get(today - age) ?? []).concat(others));
		}

		const next: Buckets = [];
		let room = Math.max(maxIds, searches * IDS_PER_SEARCH, current.size);
		for (const [day, keys] of byDay) {
			// Today's bucket is kept even when empty, since the next poll counts the days from it.
			if (day === today || (keys.length > 0 && room > 0))
				next.push({ day, ids: codec.pack(keys.slice(0, room)) });
			room -= keys.length;
		}
		return next;
	}
}
