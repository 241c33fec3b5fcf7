import type { IDataObject } from 'n8n-workflow';

import { Failure } from '../base/failure';
import { formatCount } from '../base/limits';
import type { Normalized, RecordList, View } from '../base/records';
import { forEachInTurns, mapInTurns } from '../base/turns';
import { choiceField, numberField, shownWhen, type Choice, type Field } from '../fields/field';
import type { Test } from '../fields/filters';
import {
	limitFields,
	OUTPUT,
	outputFields,
	present,
	RECORD_OUTPUTS,
	type LimitFields,
	type OutputChoice,
} from '../fields/output';
import type { FeedIoc, Publisher } from '../policy/listing';
import { exportFeed } from './feedExport';
import { formatChoices, type FormatName } from './formats/table';

/** A kind of record that comes in long lists, which users filter and block by. */
export interface FeedType<T extends IDataObject> {
	publisher: Publisher;
	view: View<T>;
	normalize(raw: IDataObject): T;
	toIoc(record: T): FeedIoc;
	/** What its Text List offers. */
	listFormats: FormatName[];
	/** The standard formats that it offers besides the blocklist and the text list. */
	exports: Array<Choice<FormatName>>;
}

export interface FeedChoice extends OutputChoice {
	listFormat?: FormatName;
	minEntries?: number;
}

const [BLOCKLIST] = formatChoices(['blocklist']);

const TEXT_LIST = {
	name: 'Text List',
	value: 'list',
	description: 'One item with the text that a firewall or a DNS resolver fetches',
};

export const minEntriesField = numberField(
	{
		displayName: 'Minimum Entries',
		default: 1,
		description: 'A shorter list is an error, so that a bad day does not empty your firewall',
	},
	0,
	1_000_000,
);

export function checkMinEntries(count: number, minEntries: number, advice: string): void {
	if (count >= minEntries) return;
	throw new Failure(
		'input',
		"The list is shorter than 'Minimum Entries' allows",
		`It has ${formatCount(count)} of ${formatCount(minEntries)}. ${advice}`,
		{ parameter: 'minEntries' },
	);
}

type EventFields = { output: Field<string>; fields: Field<string[] | undefined> };

/** For a trigger. It emits additions, so it has no text list, which must be complete. */
export function eventOutputFields<T extends IDataObject>(
	type: FeedType<T>,
	...more: Array<Choice<string>>
): EventFields {
	return {
		output: choiceField<string>(OUTPUT, [...RECORD_OUTPUTS, BLOCKLIST, ...type.exports, ...more]),
		fields: outputFields(type.view).fields,
	};
}

export type FeedOutputFields = EventFields &
	LimitFields & {
		listFormat: Field<FormatName | undefined>;
		minEntries: Field<number | undefined>;
	};

/** An output of the whole list hides Return All and Limit. */
export function feedOutputFields<T extends IDataObject>(
	type: FeedType<T>,
	cap?: number,
): FeedOutputFields {
	const asList = { output: [TEXT_LIST.value] };
	const listFormat = choiceField(
		{ displayName: 'List Format', default: 'ips', description: 'What each line holds' },
		formatChoices(type.listFormats),
	);
	return {
		...eventOutputFields(type, TEXT_LIST),
		listFormat: shownWhen(asList, listFormat),
		minEntries: shownWhen(asList, minEntriesField),
		...limitFields(cap, { output: RECORD_OUTPUTS.map(({ value }) => value) }),
	};
}

export function isWholeList({ output }: OutputChoice): boolean {
	return !RECORD_OUTPUTS.some(({ value }) => value === output);
}

/** Normalizes no more records than it takes to find `limit` that pass. */
export async function selectRecords<T extends IDataObject>(
	type: FeedType<T>,
	records: IDataObject[],
	test: Test<T>,
	limit = Infinity,
): Promise<Array<Normalized<T>>> {
	const kept: Array<Normalized<T>> = [];
	await forEachInTurns(records, (raw) => {
		const fields = type.normalize(raw);
		if (!test || test(fields)) kept.push({ raw, fields });
		return kept.length < limit;
	});
	return kept;
}

/** One item a record, or one for them all. */
export async function presentFeed<T extends IDataObject>(
	type: FeedType<T>,
	{ records, unreadable, truncated = false }: RecordList<Normalized<T>>,
	choice: FeedChoice,
	sharedNames?: ReadonlySet<string>,
): Promise<IDataObject[]> {
	if (!isWholeList(choice)) {
		return await mapInTurns(records, (record) => {
			const json = present(record, type.view, choice);
			return truncated ? { ...json, truncated } : json;
		});
	}
	const iocs = await mapInTurns(records, ({ fields }) => type.toIoc(fields));
	const feed = { publisher: type.publisher, records: iocs, unreadable };
	const { output, listFormat = 'ips', minEntries = 1 } = choice;
	const exported = [BLOCKLIST, ...type.exports].find(({ value }) => value === output);
	if (exported) return [await exportFeed(feed, exported.value, truncated, sharedNames)];
	const list = await exportFeed(feed, listFormat, truncated);
	const advice = 'Check Filters and List Format, or lower Minimum Entries.';
	checkMinEntries(list.count as number, minEntries, advice);
	return [list];
}
