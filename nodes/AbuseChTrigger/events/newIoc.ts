import type { Client } from '../../shared/api/client';
import { eventOutputFields } from '../../shared/fields/feedOutput';
import { numberField, optionsField } from '../../shared/fields/field';
import { asText, asTime } from '../../shared/base/records';
import { IOC_FEED } from '../../shared/services/threatFox/feed';
import { checkFamilies, filtersField, iocTest } from '../../shared/services/threatFox/filters';
import type { RawIoc } from '../../shared/services/threatFox/ioc';
import { recentIocs, type IocList } from '../../shared/services/threatFox/queries';
import { daysToCover, MAX_DAYS } from '../../shared/services/threatFox/service';
import { DAY_MS } from '../../shared/base/time';
import { defineEvent, type Cursor, type Watch } from '../event';
import { filteredFeed } from '../feedWatch';
import { NUMERIC_IDS } from '../idCodec';

/** The older half, because a known IOC can be stamped anew. */
function reachesKnownIocs({ records }: IocList, isSeen: (ioc: RawIoc) => boolean): boolean {
	const timeOf = (ioc: RawIoc): string => asText(ioc.first_seen) ?? '';
	const median = records.map(timeOf).sort()[records.length >> 1];
	return records.some((ioc) => timeOf(ioc) <= median && isSeen(ioc));
}

/** Our clock may have been wrong, then or now. So the answer itself must reach back to the last poll. */
async function iocsSince(client: Client, { sinceMs, isSeen }: Cursor<RawIoc>): Promise<IocList> {
	const days = daysToCover(sinceMs);
	const list = await recentIocs(client, days);
	const isEnough =
		!isSeen || days === MAX_DAYS || list.records.length === 0 || reachesKnownIocs(list, isSeen);
	return isEnough ? list : await recentIocs(client, MAX_DAYS);
}

export const newIoc = defineEvent({
	value: 'newIoc',
	name: 'New IOC',
	action: 'On new IOC',
	description: 'An IOC is added to ThreatFox',
	fields: {
		...eventOutputFields(IOC_FEED),
		filters: filtersField,
		options: optionsField({
			backfillDays: numberField(
				{
					displayName: 'Backfill Days',
					default: 0,
					description: 'On the first poll, also emit the IOCs of this many days back',
				},
				0,
				MAX_DAYS,
			),
		}),
	},
	watch: ({ filters, options: { backfillDays }, ...output }): Watch<RawIoc> => ({
		retention: { codec: NUMERIC_IDS, days: MAX_DAYS + 1 },
		windowMs: MAX_DAYS * DAY_MS,
		neverEmpty: true,
		async fetch(client, cursor) {
			const list = await iocsSince(client, cursor);
			await checkFamilies(client, filters, list.records);
			return [{ ...list, records: list.records.toSorted((a, b) => Number(a.id) - Number(b.id)) }];
		},
		idOf: (ioc) => String(ioc.id),
		backfill: (iocs, now) =>
			backfillDays > 0
				? iocs.filter(
						(ioc) => Date.parse(asTime(ioc.first_seen) ?? '') >= now - backfillDays * DAY_MS,
					)
				: [],
		...filteredFeed(IOC_FEED, (client) => iocTest(client, filters), output),
	}),
});
