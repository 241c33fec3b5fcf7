import { asText, asTime } from '../../shared/base/records';
import { DAY_MS, HOUR_MS } from '../../shared/base/time';
import { numberField, optionsField } from '../../shared/fields/field';
import { eventOutputFields } from '../../shared/lists/outputFields';
import { IOC_FEED } from '../../shared/services/threatFox/feed';
import { checkFamilies, filtersField } from '../../shared/services/threatFox/filters';
import type { RawIoc } from '../../shared/services/threatFox/ioc';
import { recentIocs, type IocList } from '../../shared/services/threatFox/queries';
import { daysToCover, MAX_DAYS } from '../../shared/services/threatFox/service';
import { defineEvent, type Poll, type Watch } from '../event';
import { filteredFeed } from '../feedWatch';
import { NUMERIC_IDS } from '../idCodec';

/** Only the older half of the answer counts, because ThreatFox can give a known IOC a new time. */
function reachesKnownIocs({ records }: IocList, isSeen: (ioc: RawIoc) => boolean): boolean {
	const timeOf = (ioc: RawIoc): string => asText(ioc.first_seen) ?? '';
	const median = records.map(timeOf).sort()[records.length >> 1];
	return records.some((ioc) => timeOf(ioc) <= median && isSeen(ioc));
}

/** Our clock may be wrong, so an answer that does not reach known IOCs is widened to the whole week. */
async function iocsSince({
	client,
	lastGoodPoll = -Infinity,
	isSeen,
}: Poll<RawIoc>): Promise<IocList> {
	const days = daysToCover(Date.now() - lastGoodPoll);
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
		// IOCs have been seen to appear two hours late.
		latenessMs: 6 * HOUR_MS,
		neverEmpty: true,
		async fetch(poll) {
			const list = await iocsSince(poll);
			await checkFamilies(poll.client, filters, list.records);
			const records = list.records.toSorted((a, b) => Number(a.id) - Number(b.id));
			const newSince = backfillDays > 0 ? Date.now() - backfillDays * DAY_MS : undefined;
			return [{ ...list, records, newSince }];
		},
		idOf: (ioc) => String(ioc.id),
		timeOf: (ioc) => asTime(ioc.first_seen),
		...filteredFeed(IOC_FEED, { ...output, filters }),
	}),
});
