import type { IDataObject } from 'n8n-workflow';

import { Failure } from '../base/failure';
import { toBlocklist, type Blockable } from '../formats/blocklist';
import type { Feed } from '../formats/feed';
import { LIST_FORMATS, toTextList, type ListFormat } from '../formats/textList';
import { formatCount } from '../base/limits';
import type { RecordList, Normalized, View } from '../base/records';
import { forEachInTurns, mapInTurns } from '../base/turns';
import { choiceField, numberField, shownWhen, type Choice, type Field } from './field';
import type { Test } from './filters';
import {
	limitFields,
	OUTPUT,
	outputFields,
	present,
	RECORD_OUTPUTS,
	type LimitFields,
	type OutputChoice,
} from './output';

/** An output that gives one item for the whole list. */
export interface WholeListOutput<T> extends Choice<string> {
	build(feed: Feed<T>): Promise<IDataObject>;
}

/** A kind of record that comes in long lists, which users filter and block by. */
export interface FeedType<T extends IDataObject> {
	serviceName: string;
	view: View<T>;
	normalize(raw: IDataObject): T;
	toBlockable(record: T): Blockable;
	listFormats: ListFormat[];
	/** Besides the blocklist and the text list. */
	exports: Array<WholeListOutput<T>>;
}

export interface FeedChoice extends OutputChoice {
	listFormat?: ListFormat;
	minEntries?: number;
}

const BLOCKLIST = {
	name: 'Blocklist',
	value: 'blocklist',
	description: 'One item with sorted addresses, domains, URLs and hashes',
};

const TEXT_LIST = {
	name: 'Text List',
	value: 'list',
	description: 'One item with the text that a firewall or a DNS resolver fetches',
};

type EventFields = { output: Field<string>; fields: Field<string[] | undefined> };

/** For a trigger. It emits additions, so it has no text list, which must be complete. */
export function eventOutputFields<T extends IDataObject>(
	type: FeedType<T>,
	...more: Array<Choice<string>>
): EventFields {
	const exports = type.exports.map(({ name, value, description }) => ({
		name,
		value,
		description,
	}));
	return {
		output: choiceField<string>(OUTPUT, [...RECORD_OUTPUTS, BLOCKLIST, ...exports, ...more]),
		fields: outputFields(type.view).fields,
	};
}

export type FeedOutputFields = EventFields &
	LimitFields & {
		listFormat: Field<ListFormat | undefined>;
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
		type.listFormats.map((value) => {
			const { name, description } = LIST_FORMATS[value];
			return { name, value, description };
		}),
	);
	const minEntries = numberField(
		{
			displayName: 'Minimum Entries',
			default: 1,
			description: 'A shorter list is an error, so that a bad day does not empty your firewall',
		},
		0,
		1_000_000,
	);
	return {
		...eventOutputFields(type, TEXT_LIST),
		listFormat: shownWhen(asList, listFormat),
		minEntries: shownWhen(asList, minEntries),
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

async function textList(feed: Feed<Blockable>, choice: FeedChoice): Promise<IDataObject> {
	const { listFormat = 'ips', minEntries = 1 } = choice;
	const list = await toTextList(feed, listFormat);
	if (list.count >= minEntries) return list;
	throw new Failure(
		'input',
		"The list is shorter than 'Minimum Entries' allows",
		`It has ${formatCount(list.count)} of ${formatCount(minEntries)}. Check Filters and List Format, or lower Minimum Entries.`,
		{ parameter: 'minEntries' },
	);
}

/** One item a record, or one for them all. */
export async function presentFeed<T extends IDataObject>(
	type: FeedType<T>,
	{ records, unreadable, truncated = false }: RecordList<Normalized<T>>,
	choice: FeedChoice,
): Promise<IDataObject[]> {
	if (!isWholeList(choice)) {
		return await mapInTurns(records, (record) => {
			const json = present(record, type.view, choice);
			return truncated ? { ...json, truncated } : json;
		});
	}
	const about = { serviceName: type.serviceName, unreadable, truncated };
	const chosen = type.exports.find(({ value }) => value === choice.output);
	if (chosen)
		return [await chosen.build({ ...about, records: records.map(({ fields }) => fields) })];
	const feed = {
		...about,
		records: await mapInTurns(records, ({ fields }) => type.toBlockable(fields)),
	};
	return [
		choice.output === TEXT_LIST.value ? await textList(feed, choice) : await toBlocklist(feed),
	];
}
