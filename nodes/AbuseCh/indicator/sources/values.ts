import type { IDataObject } from 'n8n-workflow';

import { distinct } from '../../../shared/base/distinct';
import { excerpt, type Failure } from '../../../shared/base/failure';
import { isRecord } from '../../../shared/base/records';
import { forEachInTurns } from '../../../shared/base/turns';
import { badInput, describeValue } from '../../../shared/fields/field';
import {
	checkIndicatorCount,
	textsOf,
	type Parameter,
} from '../../../shared/fields/indicatorFields';
import { LogRecord } from '../../../shared/indicators/extract/records/logRecord';
import { readCell, readList } from '../../../shared/indicators/parse/cell';
import type { Indicator } from '../../../shared/indicators/parse/classify';
import { isReadable, type Unreadable } from '../../../shared/indicators/parse/typed';
import type { Context } from '../../../shared/runtime/operation';
import type { Unchecked } from '../../verdict/report';
import { merged, type Candidates, type Candidate } from './candidates';
import { inContent, type SourceSettings } from './content';
import { FIELD, VALUE } from './fields';
import { fieldNamesIn, valueAt } from './itemFields';

/** Without Skip Invalid Values no text is searched, and so no attachment is found. */
const STRICT: SourceSettings = { onAttachment: () => {} };

function notAnIndicator({ typed, problem }: Unreadable, { label, name }: Parameter): Failure {
	const value = excerpt(typed);
	const fault = 'holds something that is not an indicator';
	return badInput(label, name, fault, `"${value}" ${problem}.`).amend({ value });
}

function invalid(failure: Failure, { skipInvalid }: SourceSettings): Candidates {
	return { entries: skipInvalid ? [] : [failure], isList: false };
}

function emptyFailure(content: unknown, fieldName?: string): Failure {
	if (fieldName === undefined)
		return badInput(VALUE.label, VALUE.name, 'must not be empty', describeValue(content));
	const advice = `"${excerpt(fieldName)}" has no value in this item. Skip Invalid Values passes over such rows.`;
	return badInput(FIELD.label, FIELD.name, 'names a field that is empty', advice);
}

/** The indicators in Value, or in the content of the field that is named. */
export async function inValue(
	content: unknown,
	settings = STRICT,
	fieldName?: string,
): Promise<Candidates> {
	const [parameter, foundIn] = fieldName === undefined ? [VALUE, []] : [FIELD, [fieldName]];
	// What is skipped unseen must hold no indicator, such as the address in Cisco's `192.0.2.1/443`.
	const searched = async (skipped: unknown): Promise<Candidate[]> =>
		(await inContent(skipped, parameter, settings, foundIn)).entries;
	const asFound = (entries: Candidate[], count = entries.length): Candidates => ({
		entries,
		isList: count > 1,
		isSplit: count > 1,
	});
	if (isRecord(content)) {
		if (settings.skipInvalid) return asFound(await searched(content));
		const fault = 'must be text or a list';
		return invalid(
			badInput(parameter.label, parameter.name, fault, describeValue(content)),
			settings,
		);
	}
	// A field's text is data, not typing: when it is one URL, no comma in it splits it.
	const read = parameter === VALUE && !Array.isArray(content) ? readList : readCell;
	function* readings(): Generator<Indicator | Unreadable> {
		for (const text of textsOf(content, parameter)) yield* read(text);
	}
	let entries: Candidate[] = [];
	const skipped: string[] = [];
	let count = 0;
	await forEachInTurns(readings(), (value) => {
		checkIndicatorCount(++count, parameter);
		if (isReadable(value)) entries.push({ indicator: value, foundIn });
		else if (settings.skipInvalid) skipped.push(value.typed);
		else entries.push(notAnIndicator(value, parameter));
	});
	if (skipped.length > 0) entries = entries.concat(await searched(skipped));
	// An empty array is an empty list. Anything else that is empty is a mistake.
	if (Array.isArray(content)) return { entries, isList: true };
	if (count === 0) return invalid(emptyFailure(content, fieldName), settings);
	return asFound(entries, Math.max(count, entries.length));
}

/** One item may well lack a field. A name that none has is misspelt, and would read as a miss. */
function noItemHas(name: string, { client, items }: Context): Promise<boolean> {
	return client.session.share(`field ${name}`, async () => {
		let isMissing = true;
		await forEachInTurns(items, ({ data }) => (isMissing = valueAt(data.json, name) === undefined));
		if (isMissing)
			client.warn(`No input item has the field "${excerpt(name)}", so nothing in it was checked`);
		return isMissing;
	});
}

const folderOf = (name: string): string => name.slice(0, name.lastIndexOf('.') + 1);

function entriesOf(record: unknown, folder: string): Array<[string, unknown]> {
	return Object.entries(isRecord(record) ? record : {}).map(([key, value]) => [
		folder + key,
		value,
	]);
}

/** The fields around a named one: those of each row of `rows.host`, or those beside any of the names. */
function* recordsAround(
	name: string,
	names: string[],
	item: IDataObject,
): Generator<Array<[string, unknown]>> {
	const contentOf = (folder: string): unknown =>
		folder ? valueAt(item, folder.slice(0, -1)) : item;
	const rows = contentOf(folderOf(name));
	if (Array.isArray(rows)) for (const row of rows.flat()) yield entriesOf(row, folderOf(name));
	else
		yield distinct(['', ...names.map(folderOf)]).flatMap((folder) =>
			entriesOf(contentOf(folder), folder),
		);
}

/** The pairs that a named field is a part of, or else its value with its side, and its other values. */
async function withPairs(
	name: string,
	names: string[],
	item: IDataObject,
): Promise<{ paired: Candidate[]; rest: unknown[] }> {
	const paired: Candidate[] = [];
	const rest: unknown[] = [];
	await forEachInTurns(recordsAround(name, names, item), (fields) => {
		const record = new LogRecord();
		const own = fields.flatMap(([key, values]) => {
			const added = [values].flat().map((value) => record.add(key, value));
			return key === name ? added : [];
		});
		// Of several values, only some may have gone into the pair.
		const found = own.length === 1 && own[0] ? record.named(own[0]) : [];
		const content = fields.find(([key]) => key === name)?.[1];
		paired.push(...found.map((indicator) => ({ indicator, foundIn: [name] })));
		if (found.length === 0 && content !== undefined) rest.push(content);
	});
	return { paired, rest };
}

export async function inFields(
	typed: string,
	settings: SourceSettings,
	context: Context,
): Promise<Candidates> {
	const { skipInvalid = false } = settings;
	const item = context.item.data.json;
	const names = fieldNamesIn(item, typed);
	const found: Candidates[] = [];
	const unchecked: Unchecked[] = [];
	for (const name of names) {
		const content = valueAt(item, name);
		const { paired, rest } = await withPairs(name, names, item);
		if (paired.length > 0) {
			const { entries } = await inValue(rest, settings, name);
			const isList = paired.length > 1 || Array.isArray(content);
			found.push({ entries: [...paired, ...entries], isList });
		} else if (content !== undefined) found.push(await inValue(content, settings, name));
		else if ((skipInvalid || names.length > 1) && (await noItemHas(name, context)) && !skipInvalid)
			unchecked.push({ name, reason: 'missing_field' });
	}
	const isList = names.length > 1;
	if (found.length > 0)
		return isList ? { ...merged(...found), unchecked, isSplit: true } : found[0];
	const fault = 'names a field that is missing from the item';
	const advice = `There is no "${excerpt(typed)}". Give the field's name, not its value.`;
	return { ...invalid(badInput(FIELD.label, FIELD.name, fault, advice), settings), isList };
}
