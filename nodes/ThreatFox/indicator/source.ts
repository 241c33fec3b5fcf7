import { excerpt, Failure } from '../../shared/base/failure';
import { badInput, describeValue, type Values } from '../../shared/fields/field';
import { checkIndicatorCount, textsOf, type Parameter } from '../../shared/fields/indicatorFields';
import { extractFromItem } from '../../shared/indicators/extract/item';
import type { Occurrence } from '../../shared/indicators/extract/occurrences';
import { readCell, readList } from '../../shared/indicators/parse/cell';
import type { Indicator } from '../../shared/indicators/parse/classify';
import { isReadable, type Unreadable } from '../../shared/indicators/parse/typed';
import { MAX_RESULTS } from '../../shared/base/limits';
import { isRecord } from '../../shared/base/records';
import type { Context } from '../../shared/runtime/operation';
import { forEachInTurns } from '../../shared/base/turns';
import { extractContent, hashesOfFiles } from './content';
import { fieldNamesIn, valueAt } from './itemFields';
import { FIELD, VALUE, type sourceFields } from './sourceFields';

type Entry = Occurrence | Failure;

export interface Candidates {
	/** In the order given, with a failure in the place of each value that is no indicator. */
	entries: Entry[];
	/** False for one value on its own. */
	isList: boolean;
	/** A list only because one text held several values or field names. */
	isSplit?: boolean;
}

function notAnIndicator({ typed, problem }: Unreadable, { label, name }: Parameter): Failure {
	const value = excerpt(typed);
	const fault = 'holds something that is not an indicator';
	return badInput(label, name, fault, `"${value}" ${problem}.`).amend({ value });
}

function invalid(failure: Failure, skipInvalid: boolean): Candidates {
	return { entries: skipInvalid ? [] : [failure], isList: false };
}

/** What is skipped unseen must hold no indicator, such as the address in Cisco's `192.0.2.1/443`. */
async function extractFromSkipped(content: unknown, foundIn: string[]): Promise<Entry[]> {
	const { occurrences, failures } = await extractFromItem(content, MAX_RESULTS);
	return [...occurrences.map(({ indicator }) => ({ indicator, foundIn })), ...failures];
}

async function candidatesIn(
	content: unknown,
	parameter: Parameter,
	foundIn: string[],
	skipInvalid: boolean,
): Promise<Candidates> {
	const asFound = (entries: Entry[], count = entries.length): Candidates => ({
		entries,
		isList: count > 1,
		isSplit: count > 1,
	});
	const fault = (what: string): Candidates =>
		invalid(badInput(parameter.label, parameter.name, what, describeValue(content)), skipInvalid);
	if (isRecord(content))
		return skipInvalid
			? asFound(await extractFromSkipped(content, foundIn))
			: fault('must be text or a list');
	// A field's text is data, not typing: when it is one URL, no comma in it splits it.
	const read = parameter === VALUE && !Array.isArray(content) ? readList : readCell;
	function* readings(): Generator<Indicator | Unreadable> {
		for (const text of textsOf(content, parameter)) yield* read(text);
	}
	const entries: Entry[] = [];
	const skipped: string[] = [];
	let count = 0;
	await forEachInTurns(readings(), (value) => {
		checkIndicatorCount(++count, parameter);
		if (isReadable(value)) entries.push({ indicator: value, foundIn });
		else if (skipInvalid) skipped.push(value.typed);
		else entries.push(notAnIndicator(value, parameter));
	});
	if (skipped.length > 0)
		await forEachInTurns(await extractFromSkipped(skipped, foundIn), (entry) =>
			entries.push(entry),
		);
	// An empty array is an empty list. Anything else that is empty is a mistake.
	if (Array.isArray(content)) return { entries, isList: true };
	if (count === 0) return fault('must not be empty');
	return asFound(entries, Math.max(count, entries.length));
}

async function inField(content: unknown, name: string, skipInvalid: boolean): Promise<Candidates> {
	if (content !== null && !(typeof content === 'string' && content.trim() === ''))
		return await candidatesIn(content, FIELD, [name], skipInvalid);
	const advice = `"${excerpt(name)}" has no value in this item. Skip Invalid Values passes over such rows.`;
	return invalid(
		badInput(FIELD.label, FIELD.name, 'names a field that is empty', advice),
		skipInvalid,
	);
}

/** A value that stands in several places is one entry. */
function merged(entries: Entry[]): Entry[] {
	const byValue = new Map<string | Failure, Entry>();
	for (const entry of entries) {
		if (entry instanceof Failure) {
			byValue.set(entry, entry);
			continue;
		}
		const first = (byValue.get(entry.indicator.value) ?? entry) as Occurrence;
		const foundIn = [...new Set([...first.foundIn, ...entry.foundIn])];
		byValue.set(entry.indicator.value, { ...first, foundIn });
	}
	return [...byValue.values()];
}

/** One item may well lack a field. A name that none has is misspelt, and would read as a miss. */
function warnIfNoItemHas(name: string, { client, items }: Context): Promise<void> {
	return client.session.share(`field ${name}`, async () => {
		let isMissing = true;
		await forEachInTurns(items, ({ data }) => (isMissing = valueAt(data.json, name) === undefined));
		if (isMissing)
			client.warn(`No input item has the field "${excerpt(name)}", so nothing in it was checked`);
	});
}

async function inFields(
	typed: string,
	skipInvalid: boolean,
	context: Context,
): Promise<Candidates> {
	const item = context.item.data.json;
	const names = fieldNamesIn(item, typed);
	const found: Candidates[] = [];
	for (const name of names) {
		const content = valueAt(item, name);
		if (content !== undefined) found.push(await inField(content, name, skipInvalid));
		else if (skipInvalid || names.length > 1) await warnIfNoItemHas(name, context);
	}
	const isList = names.length > 1;
	if (found.length > 0)
		return isList
			? { entries: merged(found.flatMap(({ entries }) => entries)), isList, isSplit: true }
			: found[0];
	const fault = 'names a field that is missing from the item';
	const advice = `There is no "${excerpt(typed)}". Give the field's name, not its value.`;
	return { ...invalid(badInput(FIELD.label, FIELD.name, fault, advice), skipInvalid), isList };
}

type Input = Values<typeof sourceFields> & {
	options: { skipInvalid: boolean; hashFiles: boolean };
};

async function inSource(input: Input, context: Context): Promise<Candidates> {
	const { skipInvalid } = input.options;
	const { source, value, fieldName = '', text } = input;
	if (source === 'value') return await candidatesIn(value, VALUE, [], skipInvalid);
	if (source === 'field') return await inFields(fieldName, skipInvalid, context);
	const lenient = skipInvalid ? { ...input, text: text ?? '' } : input;
	return { entries: await extractContent(lenient, context), isList: true };
}

export async function candidatesOf(input: Input, context: Context): Promise<Candidates> {
	const candidates = await inSource(input, context);
	if (!input.options.hashFiles) return candidates;
	return {
		entries: merged([...candidates.entries, ...(await hashesOfFiles(context))]),
		isList: true,
	};
}
