import { excerpt } from '../base/failure';
import { formatBytes, formatCount, MAX_RESULTS, MAX_TEXT_BYTES } from '../base/limits';
import { isRecord } from '../base/records';
import { Allowlist } from '../indicators/match/allowlist';
import { HostSet } from '../indicators/match/hostSet';
import { splitEntry, splitList } from '../indicators/parse/typedList';
import { badInput, describeValue, uncheckedField, type Field, type PropertyInit } from './field';
import { isExpression } from './parameters';

export interface Parameter {
	label: string;
	name: string;
}

export function checkTextSize(texts: string[], { label, name }: Parameter): void {
	if (texts.reduce((bytes, text) => bytes + Buffer.byteLength(text), 0) <= MAX_TEXT_BYTES) return;
	const fault = `is larger than the limit of ${formatBytes(MAX_TEXT_BYTES)}`;
	throw badInput(label, name, fault, 'Split it over several items.');
}

export function checkIndicatorCount(count: number, { label, name }: Parameter): void {
	if (count <= MAX_RESULTS) return;
	const fault = `holds more than the limit of ${formatCount(MAX_RESULTS)} indicators`;
	throw badInput(label, name, fault, 'Split it over several items.');
}

/** The texts of a value or of an array. What is not text stays, as text, to be refused by name. */
export function textsOf(value: unknown, parameter: Parameter): string[] {
	const texts = (Array.isArray(value) ? (value as unknown[]).flat(Infinity) : [value])
		.filter((entry) => entry !== null && entry !== undefined)
		.map((entry) => (typeof entry === 'string' ? entry : JSON.stringify(entry)));
	checkIndicatorCount(texts.length, parameter);
	checkTextSize(texts, parameter);
	return texts;
}

/** The entries of an array or a typed list. */
function entriesOf(value: unknown, parameter: Parameter): string[] {
	const split = Array.isArray(value) ? splitEntry : splitList;
	const entries: string[] = [];
	for (const text of textsOf(value, parameter)) {
		for (const entry of split(text)) checkIndicatorCount(entries.push(entry), parameter);
	}
	return entries;
}

/** A list with at least one entry. */
export function listField(init: PropertyInit): Field<string[]> {
	const label = init.displayName;
	const read = (value: unknown, name: string): string[] => {
		if (isRecord(value))
			throw badInput(label, name, 'must be text or a list', describeValue(value));
		const entries = entriesOf(value, { label, name });
		if (entries.length === 0)
			throw badInput(label, name, 'must not be empty', describeValue(value));
		return entries;
	};
	return { property: uncheckedField(init).property, read };
}

const HOSTS = 'domains, addresses and CIDR ranges';

function hostSetField<S extends HostSet>(
	label: string,
	description: string,
	Kind: new () => S,
	kinds: string,
): Field<S> {
	const read = (value: unknown, name: string, saved?: unknown): S => {
		const entries = entriesOf(value, { label, name });
		// An expression that found nothing must not quietly switch the list off. Of `{{ a }},{{ b }}`,
		// only the comma is left then.
		const lacksValue =
			[value].flat().some((entry) => entry === undefined || entry === null) ||
			(isExpression(saved) && typeof value === 'string' && /^[\s,;]+$/.test(value));
		if (lacksValue) throw badInput(label, name, 'lacks a value', describeValue(undefined));
		const hosts = new Kind();
		const unread = entries
			.flatMap((entry) => (hosts.add(entry) ? [] : entry.split(/\s+/)))
			.filter((word) => !hosts.add(word));
		if (unread.length === 0) return hosts;
		const fault = `must hold only ${kinds}`;
		throw badInput(label, name, fault, `Not one of these: ${excerpt(unread.join(', '))}`);
	};
	return {
		property: {
			displayName: label,
			type: 'string',
			typeOptions: { rows: 3 },
			default: '',
			placeholder: 'e.g. corp.example, 198.51.100.0/24',
			description,
		},
		read,
	};
}

export function allowlistField(description: string, label = 'Allowlist'): Field<Allowlist> {
	return hostSetField(label, description, Allowlist, `hashes, URLs, ${HOSTS}`);
}

export function watchlistField(description: string): Field<HostSet> {
	const whenAbsent = { value: new HostSet() };
	return { ...hostSetField('Watchlist', description, HostSet, HOSTS), whenAbsent };
}
