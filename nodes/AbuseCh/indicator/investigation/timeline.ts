import type { Line } from '../../../shared/report/line';
import type { Records } from './dossier';

/** Of a longer timeline, the start and the end are shown. */
const MAX_EVENTS = 12;

interface Event {
	time: string | null;
	what: string;
	value: string;
}

function eventsOf({ samples, urls, iocs }: Records): Event[] {
	return [
		...samples.flatMap(({ sha256_hash: value, first_seen, last_seen }) => [
			{ time: first_seen, what: 'File first seen', value },
			{ time: last_seen, what: 'File last seen', value },
		]),
		...urls.flatMap(({ url: value, date_added, last_online }) => [
			{ time: date_added, what: 'URL first seen', value },
			{ time: last_online, what: 'URL last online', value },
		]),
		...iocs.flatMap(({ ioc: value, first_seen, last_seen }) => [
			{ time: first_seen, what: 'IOC first seen', value },
			{ time: last_seen, what: 'IOC last seen', value },
		]),
	];
}

/** Oldest first. It gives days only, as some of URLhaus's times are bare dates. */
export function timelineRows(records: Records): Line[][] {
	const byDayAndKind = new Map<string, { day: string; what: string; values: string[] }>();
	const events = eventsOf(records).flatMap(({ time, ...rest }) => (time ? { time, ...rest } : []));
	for (const { time, what, value } of events.sort((a, b) => a.time.localeCompare(b.time))) {
		const day = time.slice(0, 10);
		const group = byDayAndKind.get(day + what) ?? { day, what, values: [] };
		byDayAndKind.set(day + what, group);
		group.values.push(value);
	}
	const rows = [...byDayAndKind.values()].map(({ day, what, values }): Line[] => [
		[day],
		[what],
		[{ quote: values[0] }, values.length > 1 ? ` and ${values.length - 1} more` : ''],
	]);
	if (rows.length <= MAX_EVENTS + 1) return rows;
	const gap = [['…'], [`${rows.length - MAX_EVENTS} more`], []];
	return [...rows.slice(0, MAX_EVENTS / 2), gap, ...rows.slice(-MAX_EVENTS / 2)];
}
