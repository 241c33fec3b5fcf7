import { Failure } from '../../shared/base/failure';
import { optionsField, switchField } from '../../shared/fields/field';
import { isPrivateHost } from '../../shared/indicators/match/hostSet';
import { IocIndex } from '../../shared/indicators/match/iocIndex';
import { classify } from '../../shared/indicators/parse/classify';
import type { FalsePositive } from '../../shared/services/hunting/falsePositive';
import {
	falsePositives,
	fetchFalsePositiveIndex,
	forgetFalsePositiveCheck,
} from '../../shared/services/hunting/queries';
import {
	checkFamilies,
	filtersField,
	iocTest,
	minConfidenceField,
	notRemoved,
	type Filters,
} from '../../shared/services/threatFox/filters';
import { normalizeIoc, type Ioc } from '../../shared/services/threatFox/ioc';
import { searchIocs } from '../../shared/services/threatFox/queries';
import { defineEvent, type Poll, type Watch } from '../event';
import { fetchEach } from '../fetchEach';
import { NUMERIC_IDS } from '../idCodec';

type Entry = FalsePositive & { unblock?: string | null; still_listed?: boolean };

/** What a blocklist held for the entry: an address has no port there, and only a URL keeps its case. */
function blockedValue({ host, entry_value, entry_type }: Entry): string | null {
	return host ?? (entry_type === 'url' ? entry_value : entry_value?.toLowerCase())?.trim() ?? null;
}

async function withStillListed(
	poll: Poll<Entry>,
	entries: Entry[],
	filters: Filters,
): Promise<Entry[]> {
	const { client } = poll;
	await checkFamilies(client, filters, []);
	// Removals are judged by this poll's own list, since a cached one may be older than the entries.
	const stands = notRemoved(await fetchFalsePositiveIndex(client));
	const passes = await iocTest(client, { ...filters, excludeFalsePositives: false });
	const isListed = async (entry: Entry): Promise<boolean> => {
		const indicator = classify(blockedValue(entry) ?? '');
		// No blocklist holds a malformed value or a private host.
		if (!indicator || (indicator.host && isPrivateHost(indicator.host))) return false;
		const { host, value } = indicator;
		const { records, unreadable } = await searchIocs(client, host ?? value, !host);
		const index = await new IocIndex<Ioc>(({ ioc }) => ioc).addAll(records.map(normalizeIoc));
		if (index.covering(indicator).some((ioc) => stands(ioc) && (!passes || passes(ioc))))
			return true;
		if (unreadable.length === 0) return false;
		throw new Failure(
			'unreadable',
			'ThreatFox sent a record that cannot be read',
			`It may still list the value. The record: ${unreadable[0]}`,
		);
	};
	const nameOf = (entry: Entry): string => `the removal ${entry.removal_id}`;
	return await fetchEach(poll, entries, nameOf, async (entry) => ({
		...entry,
		unblock: blockedValue(entry),
		still_listed: await isListed(entry),
	}));
}

export const newFalsePositive = defineEvent({
	value: 'newFalsePositive',
	name: 'New False Positive',
	action: 'On new false positive',
	description: 'abuse.ch removes an entry as wrong, so it can be unblocked',
	fields: {
		filters: {
			...filtersField,
			property: { ...filtersField.property, displayName: 'Filters for Check Still Listed' },
		},
		options: optionsField({
			checkStillListed: switchField({
				displayName: 'Check Still Listed',
				description:
					'Whether to ask ThreatFox if another or a newer IOC lists the value. Items then have "unblock" and "still_listed".',
			}),
			minConfidence: minConfidenceField(
				'For Check Still Listed: IOCs below this level do not count. Use the level that you block at.',
			),
		}),
	},
	watch: ({ filters, options }): Watch<Entry> => ({
		// The answer is always the whole list, so its ids never expire.
		retention: { codec: NUMERIC_IDS },
		neverEmpty: true,
		async fetch({ client }) {
			const { records, unreadable } = await falsePositives(client);
			return [{ records: records.map(({ fields }) => fields), unreadable }];
		},
		idOf: (entry) => entry.removal_id,
		timeOf: (entry) => entry.time_stamp,
		prepare(poll, entries) {
			// A Look Up that follows must not judge by a list from before these removals.
			forgetFalsePositiveCheck(poll.client);
			if (!options.checkStillListed) return entries;
			const minConfidence = Math.max(filters.minConfidence, options.minConfidence);
			return withStillListed(poll, entries, { ...filters, minConfidence });
		},
		toItems: ({ records }) => records,
	}),
});
