import { caveatKeys } from '../../base/records';
import { mapInTurns } from '../../base/turns';
import { expiresAt, familyIn, publishersOf, summaryOf } from '../entry';
import { ALL_TYPES, type Format } from './format';

export const rows: Format = {
	name: 'Rows',
	description: 'An item for each entry, for a table or any other product',
	types: ALL_TYPES,
	keyOf: ({ indicator }) => indicator.value,
	write: ({ groups, maxAgeDays, notes: { caveat } }) =>
		mapInTurns(groups, (group) => {
			const [{ value, indicator, record }] = group.entries;
			const { confidence, firstSeen, lastSeen } = summaryOf(group);
			return {
				value,
				type: indicator.type,
				malware: familyIn(group) ?? null,
				confidence_level: confidence,
				first_seen: firstSeen,
				last_seen: lastSeen,
				expires_at: expiresAt(group, maxAgeDays),
				listed_by: publishersOf(group).map(({ key }) => key),
				link: record.link,
				...caveatKeys(caveat as string | undefined),
			};
		}),
};
