import { distinct } from '../../shared/base/distinct';
import { optionsField, switchField, unsetUntilAdded } from '../../shared/fields/field';
import { POLICY_FIELDS } from '../../shared/policy/fields';
import { falsePositives, renewFalsePositiveCheck } from '../../shared/services/hunting/queries';
import { filtersField } from '../../shared/services/threatFox/filters';
import { defineEvent, type Watch } from '../event';
import { NUMERIC_IDS } from '../idCodec';
import { withStillListed, type CheckedRemoval } from './stillListed';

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
					'Whether to check if a blocklist would still hold the value, for another record of ThreatFox or URLhaus. Items then have "unblock" and "still_listed".',
			}),
			minConfidence: unsetUntilAdded(
				POLICY_FIELDS.minConfidence,
				'For Check Still Listed: IOCs below this level do not count. Use the level that you block at.',
			),
		}),
	},
	watch: ({ filters, options }): Watch<CheckedRemoval> => ({
		// The answer is always the whole list, so its ids never expire.
		retention: { codec: NUMERIC_IDS },
		neverEmpty: true,
		async fetch({ client }) {
			const { records, unreadable } = await falsePositives(client);
			return [{ records: records.map(({ fields }) => fields), unreadable }];
		},
		idOf: (entry) => entry.removal_id,
		timeOf: (entry) => entry.time_stamp,
		async prepare(poll, entries) {
			// A Look Up that follows must not judge by a list from before these removals.
			await renewFalsePositiveCheck(poll.client);
			if (!options.checkStillListed) return entries;
			const levels = distinct([filters.minConfidence, options.minConfidence]);
			const minConfidence = levels.length > 0 ? Math.max(...levels) : undefined;
			return await withStillListed(poll, entries, { ...filters, minConfidence });
		},
		toItems: ({ records }) => records,
	}),
});
