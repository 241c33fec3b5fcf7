import type { IDataObject } from 'n8n-workflow';

import type { Client } from '../shared/api/client';
import type { Failure } from '../shared/base/failure';
import type { RecordList } from '../shared/base/records';
import type { Fields, Values } from '../shared/fields/field';
import type { Retention } from './seen';

/** What one of an event's searches gave, oldest record first. Most events have one search. */
export interface SearchResult<R> extends RecordList<R> {
	/** Tells several searches apart. Each has a baseline of its own. */
	search?: string;
	/** On the first search, records of this time or later are emitted. Without it, none are. */
	newSince?: number;
	/** `failed` has no records. `complete` is known to lack none, which most answers are not. */
	status?: 'failed' | 'complete';
}

/** What an event is told about the poll that runs it. */
export interface Poll<R> {
	client: Client;
	/** Set when requests failed without ending the poll. */
	failure?: Failure;
	/** Absent on the first poll, and when the saved time lies in the future. */
	lastGoodPoll?: number;
	/** Absent on the first poll. */
	isSeen?: (record: R) => boolean;
}

/** One event with its parameters: what to fetch, how to key it and what to emit. */
export interface Watch<R> {
	/** What is watched within the event. Changing it starts a new baseline. */
	subject?: string;
	retention: Retention;
	/** How far back the source reaches. A longer outage may have lost something. */
	windowMs?: number;
	/** How long after its time a record may still appear. An hour unless given. */
	latenessMs?: number;
	/** The source always has records, so an empty answer proves nothing. */
	neverEmpty?: boolean;
	/** The items are in a standard's format, which allows no keys of ours. */
	standardFormat?: boolean;
	/** Reaches back at least to the last good poll, or as far as the source does. */
	fetch(poll: Poll<R>): Promise<Array<SearchResult<R>>>;
	idOf(this: void, record: R): string;
	/** When the service last saw the record, as ISO 8601. */
	timeOf(record: R): string | null | undefined;
	/** For a manual test: the latest few that pass the filters. */
	sample?(client: Client, records: R[], count: number): Promise<R[]>;
	/** Adds what new records lack. One that it leaves out stays unseen, for a later poll. */
	prepare?(poll: Poll<R>, records: R[]): R[] | Promise<R[]>;
	/** It is called again with fewer records if an overlapping poll emits some meanwhile. */
	toItems(list: RecordList<R>, client: Client): IDataObject[] | Promise<IDataObject[]>;
}

interface TriggerEvent<F extends Fields = Fields, R = unknown> {
	value: string;
	name: string;
	action: string;
	description: string;
	fields: F;
	watch(input: Values<F>): Watch<R>;
}

export function defineEvent<F extends Fields, R>(event: TriggerEvent<F, R>): TriggerEvent {
	return event;
}

/** For a service that lists the newest first. */
export function oldestFirst<R>(list: RecordList<R>): Array<SearchResult<R>> {
	return [{ ...list, records: list.records.toReversed() }];
}
