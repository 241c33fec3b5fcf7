import type { IDataObject, Logger } from 'n8n-workflow';

import type { Client } from '../shared/api/client';
import type { Fields, Values } from '../shared/fields/field';
import type { Retention } from './seen';

/** What becomes of the new records of one poll. */
export interface Prepared<R> {
	/** Not ready: they stay unseen and come with a later poll. */
	postponed?: Set<R>;
	/** Must not wait for anything, since the poll has just checked that these are still new. */
	toItems(records: R[]): IDataObject[];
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
	/** Oldest first, reaching back at least `sinceMs`, or as far as the source does. */
	fetch(client: Client, sinceMs: number): Promise<R[]>;
	idOf(record: R): string;
	/** What the first poll emits. Without it, nothing. */
	backfill?(records: R[], now: number): R[];
	/** For a manual test: the latest few that would be emitted. Without it, the latest few. */
	sample?(client: Client, records: R[], count: number): Promise<R[]>;
	prepare(client: Client, records: R[], logger: Logger): Prepared<R> | Promise<Prepared<R>>;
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
