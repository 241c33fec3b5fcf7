import { mapInTurns, nextTurn } from '../base/turns';
import { daysAgo, lastSighting } from '../policy/listing';
import type { Group, ListEntry } from './entry';

/** A device that is updated daily then has two chances to get each new value. */
const NEW_FOR_DAYS = 2;

const timeOf = (iso: string | null): number => Date.parse(iso ?? '') || 0;

/** Numbers sort several times as fast as text, and a sort cannot take turns. */
async function sortedBy<T>(values: T[], rankOf: (value: T) => number): Promise<T[]> {
	const ranked = await mapInTurns(values, (value) => ({ value, rank: rankOf(value) }));
	await nextTurn();
	return ranked.sort((a, b) => a.rank - b.rank).map(({ value }) => value);
}

/** Of entries seen at the same time, the one that was listed last comes first. */
export function lastSeenFirst(entries: ListEntry[]): Promise<ListEntry[]> {
	return sortedBy(entries.toReversed(), ({ record }) => -timeOf(lastSighting(record)));
}

interface Claim {
	group: Group;
	service: string;
	isNew: boolean;
	time: number;
}

const strongerFirst = (a: Claim, b: Claim): number => +b.isNew - +a.isNew || b.time - a.time;

function claimOf(group: Group, newSince: string): Claim {
	const claims = group.entries.map(({ publisher, record }) => {
		const isNew = (record.first_seen ?? '') >= newSince;
		// A service that checks its records itself sees each of them every day, which is no report.
		const isRechecked = record.is_online !== undefined;
		const time = timeOf(isNew || isRechecked ? record.first_seen : lastSighting(record));
		return { group, service: publisher.key, isNew, time };
	});
	return claims.sort(strongerFirst)[0];
}

/**
 * For a list that will be cut: what was reported lately stands before what was only seen again.
 * In each of the two parts the services take turns, so that neither crowds out the other.
 */
export async function newReportsFirst(groups: Group[]): Promise<Group[]> {
	const newSince = daysAgo(NEW_FOR_DAYS);
	const claims = await mapInTurns(groups, (group) => claimOf(group, newSince));
	await nextTurn();
	const turns = new Map<string, number>();
	const queued = await sortedBy(claims.sort(strongerFirst), ({ service, isNew }) => {
		const queue = `${service} ${isNew}`;
		const turn = (turns.get(queue) ?? 0) + 1;
		turns.set(queue, turn);
		return isNew ? turn : groups.length + turn;
	});
	return queued.map(({ group }) => group);
}
