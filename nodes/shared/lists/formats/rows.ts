import { distinct } from '../../base/distinct';
import { caveatKeys } from '../../base/records';
import { mapInTurns } from '../../base/turns';
import { spanOf } from '../../policy/listing';
import { expiresAt, familyIn } from '../entry';
import { ALL_TYPES, type Format } from './format';

export const rows: Format = {
	name: 'Rows',
	description: 'An item for each entry, for a table or any other product',
	types: ALL_TYPES,
	keyOf: ({ indicator }) => indicator.value,
	write: ({ groups, maxAgeDays, notes: { caveat } }) =>
		mapInTurns(groups, (group) => {
			const [{ value, indicator, record }] = group.entries;
			return {
				value,
				type: indicator.type,
				malware: familyIn(group) ?? null,
				...spanOf(group.entries.map((entry) => entry.record)),
				expires_at: expiresAt(group, maxAgeDays),
				listed_by: distinct(group.entries.map(({ publisher }) => publisher.key)),
				link: record.link,
				...caveatKeys(caveat as string | undefined),
			};
		}),
};
