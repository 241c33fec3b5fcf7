import { counted, formatCount } from '../../shared/base/limits';
import type { Document, Table } from '../../shared/report/document';
import type { Line } from '../../shared/report/line';
import { render, toMessages, type Messages } from '../../shared/report/render';
import type { Counts, Statistics } from './count';

const LABEL_PERCENT = 22;
const NUMBER_PERCENT = 10;
const WEEKDAYS = ['Sun', 'Mon', 'Tue', 'Wed', 'Thu', 'Fri', 'Sat'];
/** ThreatFox's names hold signs that a chat tool reads as markup. */
const TYPE_NAMES = new Map([
	['ip:port', 'IP and port'],
	['domain', 'Domain'],
	['url', 'URL'],
	['md5_hash', 'MD5'],
	['sha1_hash', 'SHA1'],
	['sha256_hash', 'SHA256'],
	['sha3_384_hash', 'SHA3-384'],
	['envelope_from', 'Envelope sender'],
	['body_from', 'Body sender'],
]);

const typeName = (type: string): Line[number] => TYPE_NAMES.get(type) ?? { quote: type };

function change({ count, previous }: Counts): string {
	if (count === previous) return 'no change';
	if (previous === 0) return 'up from 0';
	const percent = Math.round((100 * Math.abs(count - previous)) / previous);
	return `${count > previous ? 'up' : 'down'} ${percent > 0 ? formatCount(percent) : 'under 1'}%`;
}

/** A bar for each row, against the largest, and then its count and any further cells. */
function chart<Row extends { count: number }>(
	title: string,
	heading: string,
	rows: Row[],
	labelOf: (row: Row) => Line[number],
	more: Record<string, (row: Row) => string> = {},
): Table {
	const most = Math.max(1, ...rows.map(({ count }) => count));
	const numbers = ['IOCs', ...Object.keys(more)].map((name) => ({
		heading: name,
		isNumber: true,
		percent: NUMBER_PERCENT,
	}));
	return {
		title,
		columns: [{ heading, percent: LABEL_PERCENT }, { heading: '' }, ...numbers],
		rows: rows.map((row) => [
			[labelOf(row)],
			[{ bar: row.count / most }],
			[formatCount(row.count)],
			...Object.values(more).map((cellOf) => [cellOf(row)]),
		]),
	};
}

/** With a `caveat`, IOCs may be missing, so it states no trend. */
export function digestOf(
	statistics: Statistics,
	{ isFiltered, caveat }: { isFiltered: boolean; caveat?: string },
): Messages {
	const { from, to, total, previous_total, by_type, per_day, top_families } = statistics;
	const days = per_day.length;
	const period = days === 1 ? `on ${to}` : `from ${from} to ${to}`;
	const trend = (counts: Counts): string => (caveat ? '' : `, ${change(counts)}`);
	const headline = `${total > 0 ? counted(total, 'new IOC') : 'No new IOCs'} in ThreatFox ${period}.`;
	const before = `${formatCount(previous_total)} ${days === 1 ? 'on the day' : `in the ${days} days`} before`;
	const comparison =
		caveat || previous_total === 0 || previous_total === total
			? `It had ${before}.`
			: `That is ${change({ count: total, previous: previous_total })} from ${before}.`;
	const warnings = caveat ? [[`${caveat}, so these counts may be off.`]] : [];
	const method = [
		`Counted by first sighting in whole days (UTC), without false positives${isFiltered ? ', and only what passes the filters' : ''}. This shows what was reported, not how common it is.`,
	];
	const types = by_type
		.filter(({ count }) => count > 0)
		.slice(0, TYPE_NAMES.size)
		.flatMap(({ type, count }, at) => [
			at > 0 ? ', ' : '',
			typeName(type),
			` ${formatCount(count)}`,
		]);

	const compared = {
		Before: ({ previous }: Counts) => formatCount(previous),
		...(!caveat && { Change: change }),
	};
	const dayName = ({ date }: { date: string }): string =>
		`${WEEKDAYS[new Date(date).getUTCDay()]} ${date}`;
	const digest: Document = {
		title: ['ThreatFox digest'],
		headline,
		tone: caveat ? 'warning' : 'neutral',
		lead: [[comparison], ...warnings],
		tables: [
			chart(
				'Top families',
				'Family',
				top_families,
				(row) => ({ quote: row.malware_printable }),
				compared,
			),
			chart('By type', 'Type', by_type, ({ type }) => typeName(type), compared),
			chart('By day', 'Day', total > 0 && days > 1 ? per_day : [], dayName),
		],
		footer: [method],
	};
	// A chat tool shows no tables, so there the largest numbers stand in lines.
	const { text, markdown } = toMessages({
		headline,
		lead: [[total > 0 ? `${comparison} Top families:` : comparison]],
		bullets: top_families.map((family) => [
			{ quote: family.malware_printable },
			`: ${formatCount(family.count)} (before ${formatCount(family.previous)}${family.previous > 0 ? trend(family) : ''})`,
		]),
		footer: [...(total > 0 ? [['By type: ', ...types, '.']] : []), ...warnings, method],
	});
	return { text, markdown, html: render(digest, 'html') };
}
