import type { Client } from '../../shared/api/client';
import { optionsField, switchField } from '../../shared/fields/field';
import { isPrivateHost } from '../../shared/indicators/match/hostSet';
import { classify } from '../../shared/indicators/parse/classify';
import type { Normalized } from '../../shared/base/records';
import type { FalsePositive } from '../../shared/services/hunting/falsePositive';
import {
	falsePositives,
	fetchFalsePositiveIndex,
	forgetFalsePositiveCheck,
} from '../../shared/services/hunting/queries';
import { threatFoxEvidence } from '../../shared/services/threatFox/evidence';
import { minConfidenceField } from '../../shared/services/threatFox/filters';
import { defineEvent, type Prepared, type Watch } from '../event';
import { fetchEach } from '../fetchEach';
import { NUMERIC_IDS } from '../idCodec';

type Entry = Normalized<FalsePositive>;

/** What a blocklist held for the entry: an address has no port there, and only a URL keeps its case. */
function blockedValue({ fields: { host, entry_value, entry_type } }: Entry): string | null {
	return host ?? (entry_type === 'url' ? entry_value : entry_value?.toLowerCase())?.trim() ?? null;
}

async function withStillListed(
	client: Client,
	entries: Entry[],
	minConfidence: number,
): Promise<Prepared<Entry>> {
	// By this poll's own list, which no cache can have made stale.
	const removals = await fetchFalsePositiveIndex(client);
	const find = threatFoxEvidence.open({
		client,
		searchIn: 'service',
		minConfidence,
		matchSubdomains: false,
		falsePositives: removals,
	});
	const isListed = async (entry: Entry): Promise<boolean> => {
		const indicator = classify(blockedValue(entry) ?? '');
		// No blocklist holds a malformed value or a private host.
		if (!indicator || (indicator.host && isPrivateHost(indicator.host))) return false;
		return (await find(indicator)).listed.length > 0;
	};
	const listed = await fetchEach(
		client,
		entries,
		({ fields }) => `removal ${fields.removal_id}`,
		isListed,
	);
	return {
		postponed: new Set(entries.filter((entry) => !listed.has(entry))),
		toItems: (ready) =>
			ready.map((entry) => ({
				...entry.fields,
				unblock: blockedValue(entry),
				still_listed: listed.get(entry),
			})),
	};
}

export const newFalsePositive = defineEvent({
	value: 'newFalsePositive',
	name: 'New False Positive',
	action: 'On new false positive',
	description: 'abuse.ch removes an entry as wrong, so it can be unblocked',
	fields: {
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
	watch: ({ options }): Watch<Entry> => ({
		// The answer is always the whole list, so its ids never expire.
		retention: { codec: NUMERIC_IDS },
		neverEmpty: true,
		fetch: async (client) => [await falsePositives(client)],
		idOf: ({ fields }) => fields.removal_id,
		prepare(client, entries) {
			// A Look Up that follows must not judge by a list from before these removals.
			forgetFalsePositiveCheck(client);
			return options.checkStillListed
				? withStillListed(client, entries, options.minConfidence)
				: { toItems: (ready) => ready.map(({ fields }) => fields) };
		},
	}),
});
