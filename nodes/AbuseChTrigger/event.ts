import type { IDataObject } from 'n8n-workflow';

import type { Client } from '../shared/api/client';
import type { Fields, Values } from '../shared/fields/field';
import type { RecordList } from '../shared/base/records';
import type { Retention } from './seen';

/** The answer to one of an event's searches, oldest record first. Most events have just one. */
export interface Batch<R> extends RecordList<R> {
	/** Tells several searches apart. Each has a baseline of its own. */
	search?: string;
	/** When the search came to be, as ISO 8601. */
	createdAt?: string | null;
	/** It is empty, in words that the service never uses for a fault. */
	confirmedEmpty?: boolean;
}

/** Where the last good poll left off. */
export interface Cursor<R> {
	/** Infinite when that is unknown. */
	sinceMs: number;
	/** Absent before the baseline. */
	isSeen?: (record: R) => boolean;
}

/** What becomes of the new records of one poll. */
export interface Prepared<R> {
	/** Not ready: they stay unseen and come with a later poll. */
	postponed?: Set<R>;
	/** Sends nothing. It is called again with fewer records if another poll emits some meanwhile. */
	toItems(records: R[]): IDataObject[] | Promise<IDataObject[]>;
}

/** What `prepare` may need to know about the poll. */
export interface PollFacts {
	unreadable: string[];
	/** When an empty baseline was taken, while nothing has come since. */
	emptySince?: number;
}

/** One event with its parameters: what to fetch, how to key it and what to emit. */
export interface Watch<R> {
	/** What is watched within the event. Changing it starts a new baseline. */
	subject?: string;
	retention: Retention;
	/** How far back the source reaches. A longer outage may have lost something. */
	windowMs?: number;
	/** The most that one answer holds. */
	cap?: number;
	/** The source always has records, so an empty answer proves nothing. */
	neverEmpty?: boolean;
	/** Reaches back at least to the cursor, or as far as the source does. */
	fetch(client: Client, cursor: Cursor<R>): Promise<Array<Batch<R>>>;
	idOf(record: R): string;
	/** When the service last saw it, as ISO 8601. It tells old from new after an empty baseline. */
	lastSeenOf?(record: R): string | null;
	/** What the first poll emits. Without it, nothing. */
	backfill?(records: R[], now: number): R[];
	/** For a manual test: the latest few that would be emitted. Without it, the latest few. */
	sample?(client: Client, records: R[], count: number): Promise<R[]>;
	prepare(client: Client, records: R[], facts: PollFacts): Prepared<R> | Promise<Prepared<R>>;
}

interface Described {
	value: string;
	name: string;
	action: string;
	description: string;
}

export interface TriggerEvent extends Described {
	fields: Fields;
	watch(input: Record<string, unknown>): Watch<unknown>;
}

export function defineEvent<F extends Fields, R>(
	event: Described & { fields: F; watch(input: Values<F>): Watch<R> },
): TriggerEvent {
	return event;
}

/** For a service that lists the newest first. */
export function oldestFirst<R>(list: RecordList<R>): Array<Batch<R>> {
	return [{ ...list, records: list.records.toReversed() }];
}
