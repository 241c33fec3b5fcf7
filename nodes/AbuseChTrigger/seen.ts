import { DAY_MS } from '../shared/time';
import type { IdCodec } from './idCodec';

/** Packed ids by the day on which an answer last held them, the newest day first. */
export type Buckets = Array<{ day: number; ids: string }>;

export interface Retention {
	codec: IdCodec;
	/** The source's widest window plus a day. Without it, ids do not expire. */
	days?: number;
	/** Keep only this many, the most recently seen. It must exceed what one answer can hold. */
	maxIds?: number;
}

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
	with(ids: string[], now: number): Buckets {
		const { codec, days, maxIds = Infinity } = this.retention;
		// Never earlier than the newest bucket, in case the clock steps back.
		const today =
			days === undefined ? 0 : Math.max(Math.floor(now / DAY_MS), this.buckets.at(0)?.day ?? 0);
		const current = new Set(ids.map((id) => codec.keyOf(id)));
		const byDay = new Map([[today, [...current]]]);
		for (const { day, keys } of this.buckets) {
			if (today - day > (days ?? 0)) continue;
			const others = [...keys].filter((key) => !current.has(key));
			byDay.set(day, (byDay.get(day) ?? []).concat(others));
		}

		const next: Buckets = [];
		let room = Math.max(maxIds, current.size);
		for (const [day, keys] of byDay) {
			if (keys.length > 0 && room > 0) next.push({ day, ids: codec.pack(keys.slice(0, room)) });
			room -= keys.length;
		}
		return next;
	}
}
