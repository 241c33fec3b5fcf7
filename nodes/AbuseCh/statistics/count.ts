import { asTime } from '../../shared/base/records';
import { DAY_MS } from '../../shared/base/time';
import { forEachInTurns } from '../../shared/base/turns';
import type { Test } from '../../shared/fields/filters';
import { normalizeIoc, type Ioc, type RawIoc } from '../../shared/services/threatFox/ioc';

const TOP_FAMILIES = 10;

export type Counts = { count: number; previous: number };

export type Statistics = {
	/** The first and the last day, in UTC. */
	from: string;
	to: string;
	total: number;
	previous_total: number;
	by_type: Array<{ type: string } & Counts>;
	per_day: Array<{ date: string; count: number }>;
	top_families: Array<{ malware: string; malware_printable: string } & Counts>;
};

const dateOf = (time: number): string => new Date(time).toISOString().slice(0, 10);

function largestFirst<Row extends Counts>(rows: Map<string, Row>): Row[] {
	return [...rows]
		.sort(([a, x], [b, y]) => y.count - x.count || y.previous - x.previous || a.localeCompare(b))
		.map(([, row]) => row);
}

/** Counts whole days up to yesterday, since a day that has only begun would look like a drop. */
export async function countIocs(
	records: RawIoc[],
	test: Test<Ioc>,
	days: number,
): Promise<Statistics> {
	const now = Date.now();
	const daysAgo = (count: number): string => dateOf(now - count * DAY_MS);
	const [previousFrom, from, to] = [daysAgo(2 * days), daysAgo(days), daysAgo(1)];
	const perDay = new Map(Array.from({ length: days }, (_, at) => [daysAgo(days - at), 0]));
	const totals: Counts = { count: 0, previous: 0 };
	const types = new Map<string, Statistics['by_type'][number]>();
	const families = new Map<string, Statistics['top_families'][number]>();

	await forEachInTurns(records, (raw) => {
		const date = asTime(raw.first_seen)?.slice(0, 10);
		if (!date || date < previousFrom || date > to) return;
		const ioc = normalizeIoc(raw);
		if (test && !test(ioc)) return;
		const [type, malware] = [ioc.ioc_type ?? 'unknown', ioc.malware ?? 'unknown'];
		const ofType = types.get(type) ?? { type, count: 0, previous: 0 };
		const ofFamily = families.get(malware) ?? {
			malware,
			malware_printable: ioc.malware_printable ?? malware,
			count: 0,
			previous: 0,
		};
		types.set(type, ofType);
		families.set(malware, ofFamily);
		const period = date < from ? 'previous' : 'count';
		for (const counts of [totals, ofType, ofFamily]) counts[period]++;
		if (period === 'count') perDay.set(date, (perDay.get(date) ?? 0) + 1);
	});

	return {
		from,
		to,
		total: totals.count,
		previous_total: totals.previous,
		by_type: largestFirst(types),
		per_day: [...perDay].map(([date, count]) => ({ date, count })),
		top_families: largestFirst(families)
			.filter(({ count }) => count > 0)
			.slice(0, TOP_FAMILIES),
	};
}
