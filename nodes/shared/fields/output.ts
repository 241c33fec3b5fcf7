import type { IBinaryKeyData, IDataObject } from 'n8n-workflow';

import { pick, type Normalized, type View } from '../base/records';
import { formatCount, MAX_RESULTS } from '../base/limits';
import {
	choiceField,
	field,
	nameList,
	numberField,
	shownWhen,
	switchField,
	type Choice,
	type Field,
} from './field';

/** One output item, before it is linked to its input. */
export interface Result {
	json: IDataObject;
	binary?: IBinaryKeyData;
}

export const RECORD_OUTPUTS = [
	{ name: 'Simplified', value: 'simplified', description: 'The main fields, with ISO 8601 times' },
	{ name: 'Raw', value: 'raw', description: "The service's record, untouched" },
	{ name: 'Selected Fields', value: 'fields', description: 'The fields you choose' },
] as const satisfies ReadonlyArray<Choice<string>>;

export type RecordOutput = (typeof RECORD_OUTPUTS)[number]['value'];

export interface OutputChoice {
	output?: string;
	fields?: string[];
}

export const OUTPUT = {
	displayName: 'Output',
	default: 'simplified',
	description: 'The form of the result',
} as const;

export function outputFields<T extends IDataObject>({
	simplified: [key, ...others],
	more,
}: View<T>): {
	output: Field<RecordOutput>;
	fields: Field<string[] | undefined>;
} {
	const offered = [key, ...others, ...more].sort();
	const options = offered.map((name) => ({ name, value: name }));
	// The editor keeps the choice when the user turns to another kind of record.
	const chosen = nameList.transform((names) =>
		names.map((name) => name.toLowerCase()).filter((name) => offered.includes(name)),
	);
	const description = `The fields to give. <code>${key}</code> is always among them.`;
	return {
		output: choiceField(OUTPUT, RECORD_OUTPUTS),
		fields: shownWhen(
			{ output: ['fields'] },
			field(
				{ displayName: 'Fields', type: 'multiOptions', default: [], options, description },
				chosen,
			),
		),
	};
}

export function present<T extends IDataObject>(
	record: Normalized<T>,
	view: View<T>,
	{ output, fields = [] }: OutputChoice,
): IDataObject {
	if (output === 'raw') return record.raw;
	return pick(
		record.fields,
		output === 'fields' ? [view.simplified[0], ...fields] : view.simplified,
	);
}

/** A read of one thing gives one item either way, so that an IF node can tell the two apart. */
export function foundOrNot<T extends IDataObject>(
	record: Normalized<T> | undefined,
	view: View<T>,
	choice: OutputChoice,
	askedFor: IDataObject,
): Result[] {
	return [
		{ json: { found: Boolean(record), ...(record ? present(record, view, choice) : askedFor) } },
	];
}

export interface LimitChoice {
	limit?: number;
}

export type LimitFields = {
	returnAll: Field<boolean | undefined>;
	limit: Field<number | undefined>;
};

/** `cap` is the most that the service returns. `when` hides both fields where they do not apply. */
export function limitFields(cap?: number, when?: Field<unknown>['when']): LimitFields {
	const capped = cap ? `. The service returns at most ${formatCount(cap)}.` : '';
	const returnAll = switchField({
		displayName: 'Return All',
		description: `Whether to return all results or only up to a given limit${capped}`,
	});
	const limit = numberField(
		{ displayName: 'Limit', default: 50, description: 'Max number of results to return' },
		1,
		cap ?? MAX_RESULTS,
	);
	return {
		returnAll: shownWhen(when, returnAll),
		limit: shownWhen({ ...when, returnAll: [false] }, limit),
	};
}

export function listFields<T extends IDataObject>(
	view: View<T>,
	cap?: number,
): ReturnType<typeof outputFields> & LimitFields {
	return { ...outputFields(view), ...limitFields(cap) };
}

/** With Return All, `limit` is hidden and so undefined. */
export function listResults<T extends IDataObject>(
	records: Array<Normalized<T>>,
	view: View<T>,
	choice: OutputChoice & LimitChoice,
): Result[] {
	return records.slice(0, choice.limit).map((record) => ({ json: present(record, view, choice) }));
}
