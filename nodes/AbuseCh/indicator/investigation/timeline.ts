import type { Table } from '../../../shared/report/document';
import type { Line } from '../../../shared/report/line';
import type { Records } from './dossier';

/** Of a longer timeline, the start and the end are shown. */
const MAX_EVENTS = 12;

const COLUMNS = [
	{ heading: 'Day (UTC)' },
	{ heading: 'Event' },
	{ heading: 'Record', breaks: true },
];

/** Oldest first. It gives days only, as some of URLhaus's times are bare dates. */
export function timelineOf({ samples, urls, iocs }: Records): Table {
	const events: Array<{ time: string; what: string; value: string }> = [];
	const add = (value: string, times: Record<string, string | null>): void => {
		for (const [what, time] of Object.entries(times)) if (time) events.push({ time, what, value });
	};
	for (const { sha256_hash, first_seen, last_seen } of samples)
		add(sha256_hash, { 'File first seen': first_seen, 'File last seen': last_seen });
	for (const { url, date_added, last_online } of urls)
		add(url, { 'URL first seen': date_added, 'URL last online': last_online });
	for (const { ioc, first_seen, last_seen } of iocs)
		add(ioc, { 'IOC first seen': first_seen, 'IOC last seen': last_seen });

	const byDayAndKind = new Map<string, { day: string; what: string; values: string[] }>();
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
	const hidden = rows.length - MAX_EVENTS;
	if (hidden > 1) rows.splice(MAX_EVENTS / 2, hidden, [['…'], [`${hidden} more`], []]);
	return { title: 'Timeline', columns: COLUMNS, rows };
}
