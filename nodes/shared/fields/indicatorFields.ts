import { excerpt } from '../failure';
import { HostSet } from '../indicators/match/hostSet';
import { splitEntry, splitList } from '../indicators/parse/typedList';
import { formatBytes, formatCount, MAX_RESULTS, MAX_TEXT_BYTES } from '../limits';
import { badInput, describeValue, type Field, type Wording } from './field';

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

/** The entries of an array or a typed list. What is not text stays, as text, to be refused by name. */
function entriesOf(value: unknown, parameter: Parameter): string[] {
	const texts = [value]
		.flat(Infinity)
		.filter((entry) => entry !== null && entry !== undefined)
		.map((entry) => (typeof entry === 'string' ? entry : JSON.stringify(entry)));
	checkIndicatorCount(texts.length, parameter);
	checkTextSize(texts, parameter);
	const split = Array.isArray(value) ? splitEntry : splitList;
	const entries: string[] = [];
	for (const text of texts) {
		for (const entry of split(text)) checkIndicatorCount(entries.push(entry), parameter);
	}
	return entries;
}

export interface TypedList {
	entries: string[];
	/** False for one value on its own. */
	isList: boolean;
}

/** An empty array is an empty list. Anything else that is empty is a mistake. */
export function readList(value: unknown, parameter: Parameter): TypedList {
	if (typeof value === 'object' && value !== null && !Array.isArray(value)) {
		throw badInput(parameter.label, parameter.name, 'must be text or a list', describeValue(value));
	}
	const entries = entriesOf(value, parameter);
	if (entries.length === 0 && !Array.isArray(value)) {
		throw badInput(parameter.label, parameter.name, 'must not be empty', describeValue(value));
	}
	return { entries, isList: Array.isArray(value) || entries.length > 1 };
}

export function listField(wording: Wording): Field<TypedList> {
	return {
		property: { type: 'string', default: '', required: true, ...wording },
		read: (value, name) => readList(value, { label: wording.displayName, name }),
	};
}

export function allowlistField(description: string): Field<HostSet> {
	const label = 'Allowlist';
	const read = (value: unknown, name: string): HostSet => {
		// An expression that found nothing must not quietly switch the protection off.
		if ([value].flat().some((entry) => entry === undefined || entry === null)) {
			throw badInput(label, name, 'lacks a value', describeValue(undefined));
		}
		const hosts = new HostSet();
		const unread = entriesOf(value, { label, name })
			.flatMap((entry) => (hosts.add(entry) ? [] : entry.split(/\s+/)))
			.filter((word) => !hosts.add(word));
		if (unread.length === 0) return hosts;
		const fault = 'must hold only domains, addresses and CIDR ranges';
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
