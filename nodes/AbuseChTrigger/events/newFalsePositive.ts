import type { IDataObject } from 'n8n-workflow';

import { falsePositives, forgetFalsePositiveCheck } from '../../shared/services/hunting/queries';
import { shapeFalsePositive } from '../../shared/services/hunting/falsePositive';
import { defineEvent, type Watch } from '../event';
import { NUMERIC_IDS } from '../idCodec';

export const newFalsePositive = defineEvent({
	value: 'newFalsePositive',
	name: 'New False Positive',
	action: 'On new false positive',
	description: 'abuse.ch removes an entry as wrong, so it can be unblocked',
	fields: {},
	watch: (): Watch<IDataObject> => ({
		// The answer is always the whole list, so its ids never expire.
		retention: { codec: NUMERIC_IDS },
		fetch: falsePositives,
		idOf: (entry) => entry.removal_id as string,
		prepare(client) {
			// A Look Up that follows must not judge by a list from before these removals.
			forgetFalsePositiveCheck(client);
			return { toItems: (entries) => entries.map((entry) => shapeFalsePositive(entry).fields) };
		},
	}),
});
