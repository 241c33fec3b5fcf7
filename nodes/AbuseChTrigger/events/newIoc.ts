import { shapeIoc, type RawIoc } from '../../shared/services/threatFox/ioc';
import { MAX_DAYS, recentIocs } from '../../shared/services/threatFox/queries';
import { numberField, optionsField } from '../../shared/fields/field';
import { filterIocs, filtersField } from '../../shared/services/threatFox/filters';
import { iocOutputFields, presentIocs } from '../../shared/services/threatFox/output';
import { DAY_MS, HOUR_MS } from '../../shared/time';
import { defineEvent, type Watch } from '../event';
import { NUMERIC_IDS } from '../idCodec';

/** An IOC can appear hours after its `first_seen`, which is what the window goes by. */
const LATENESS_MS = 6 * HOUR_MS;

function daysToAskFor(sinceMs: number): number {
	return Math.max(1, Math.min(MAX_DAYS, Math.ceil((sinceMs + LATENESS_MS) / DAY_MS)));
}

function firstSeenAfter(time: number, ioc: RawIoc): boolean {
	return Date.parse(shapeIoc(ioc).fields.first_seen ?? '') >= time;
}

export const newIoc = defineEvent({
	value: 'newIoc',
	name: 'New IOC',
	action: 'On new IOC',
	description: 'An IOC is added to ThreatFox',
	fields: {
		...iocOutputFields,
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
		async fetch(client, sinceMs) {
			const iocs = await recentIocs(client, daysToAskFor(sinceMs));
			return iocs.toSorted((a, b) => Number(a.id) - Number(b.id));
		},
		idOf: (ioc) => String(ioc.id),
		backfill: (iocs, now) =>
			backfillDays > 0
				? iocs.filter((ioc) => firstSeenAfter(now - backfillDays * DAY_MS, ioc))
				: [],
		sample: async (client, iocs, count) =>
			(await filterIocs(client, iocs, filters)).slice(-count).map(({ raw }) => raw as RawIoc),
		async prepare(client, iocs) {
			const passed = new Map(
				(await filterIocs(client, iocs, filters)).map((ioc) => [ioc.raw, ioc]),
			);
			return {
				toItems(stillNew) {
					const kept = stillNew.flatMap((ioc) => passed.get(ioc) ?? []);
					return kept.length === 0 ? [] : presentIocs(kept, output);
				},
			};
		},
	}),
});
