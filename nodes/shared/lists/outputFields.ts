import type { IDataObject } from 'n8n-workflow';

import { choiceField, numberField, shownWhen, type Choice, type Field } from '../fields/field';
import {
	limitFields,
	OUTPUT,
	outputFields,
	RECORD_OUTPUTS,
	type LimitFields,
	type OutputChoice,
} from '../fields/output';
import type { FeedType } from './feed';
import { formatChoices, type FormatName } from './formats/table';

export interface FeedChoice extends OutputChoice {
	listFormat?: FormatName;
	minEntries?: number;
}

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

type EventFields = { output: Field<string>; fields: Field<string[] | undefined> };

/** For a trigger. It emits additions, so it has no text list, which must be complete. */
export function eventOutputFields<T extends IDataObject>(
	type: FeedType<T>,
	...more: Array<Choice<string>>
): EventFields {
	return {
		output: choiceField<string>(OUTPUT, [
			...RECORD_OUTPUTS,
			...formatChoices(['blocklist', ...type.exports]),
			...more,
		]),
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
