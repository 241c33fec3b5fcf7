import { notEmpty } from '../api/answers';
import { Failure } from '../base/failure';
import { formatCount } from '../base/limits';
import { asTime, rowCount } from '../base/records';
import { DAY_MS } from '../base/time';
import { LIFE_MS, type Download, type Downloaded } from './table';

/** One good download, with what the next one is measured against. Times are in milliseconds. */
export interface Edition<T> extends Downloaded<T> {
	/** No two editions have the same. */
	id: string;
	fetchedAt: number;
	/** When its newest record was added. */
	newestAt?: number;
	usable: number;
	/** How many rows are not usable. */
	lost: number;
	/** Of the recent editions, so that a list cannot dwindle in steps. */
	largest: { usable: number; fetchedAt: number };
}

/** A date in the future is a mistake, and does not count. */
function newestAmong<T>(records: T[], download: Download<T>): number | undefined {
	// The services' times sort as text, which spares parsing each.
	const tomorrow = new Date(Date.now() + DAY_MS).toISOString().slice(0, 10);
	let newest = '';
	for (const record of records) {
		const time = download.dateOf?.(record);
		if (typeof time === 'string' && time > newest && time < tomorrow) newest = time;
	}
	return Date.parse(asTime(newest) ?? '') || undefined;
}

/** Throws unless the download can replace `last`. A list that has lost records would unblock them. */
export function editionOf<T>(
	download: Download<T>,
	list: Downloaded<T>,
	fetchedAt: number,
	last?: Edition<T>,
): Edition<T> {
	const { service, title, isSteady } = download;
	if (!list.file) notEmpty(list, title);
	const usable = list.records.filter((record) => download.isUsable?.(record) ?? true).length;
	const rows = rowCount(list);
	const isRecent = last && fetchedAt - last.largest.fetchedAt < LIFE_MS;
	const before = isRecent ? last.largest : { usable: last?.usable ?? 0, fetchedAt };
	const needed = Math.max(
		rows / 2,
		isSteady ? before.usable / 2 : 0,
		// With a copy at hand, a tenth of lost rows is too many, unless that copy had lost more.
		last ? Math.min(0.9 * rows, rows - last.lost) : 0,
	);
	if (usable < needed) {
		const advice = `It has ${formatCount(usable)} usable records, where at least ${formatCount(Math.ceil(needed))} were expected. Try again later.`;
		throw new Failure('refused', `${service.name} sent an incomplete export`, advice);
	}
	const newestAt = newestAmong(list.records, download);
	if (newestAt && newestAt < Math.min(last?.newestAt ?? 0, fetchedAt - LIFE_MS)) {
		const advice = `Its newest record is over ${LIFE_MS / DAY_MS} days old. Try again later.`;
		throw new Failure('refused', `${service.name} sent an outdated export`, advice);
	}
	const largest = usable >= before.usable ? { usable, fetchedAt } : before;
	const lost = rows - usable;
	return { ...list, id: crypto.randomUUID(), fetchedAt, newestAt, usable, lost, largest };
}
