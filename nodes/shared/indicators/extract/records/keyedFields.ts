import { withoutDottedPort } from '../../parse/hostNotations';
import { withoutBackslashes, withoutReferences } from '../escapes';
import { matchAt } from '../matchAt';
import { anyWord } from '../patterns';
import type { SkipTest } from '../skippedFields';
import { LogRecord } from './logRecord';
import type { FieldValue } from './readField';

// The fields of JSON, `key=value`, `Key: value` and XML. This is no parser of any of them: a log
// mixes them in one line, and its text may start or end anywhere.

/** A value and where it stands. One that is not to be read is empty. */
export interface PlacedValue extends FieldValue {
	start: number;
	end: number;
}

/** An object or an array that is open. An object under a key adds to its parent's record. */
interface OpenValue {
	record: LogRecord;
	/** The keys that lead to it from its record, and from the top. */
	key: string;
	path: string;
	isArray?: boolean;
}

const r = String.raw;

/** In `Source IP=`, the words before the key belong to it. */
const OWNER = anyWord(`
	source src destination dest dst remote local client server target nat translated network query
	device computer workstation user account principal logon
`);
const QUOTED_KEY = r`["']([\w.@: -]{1,80})["'] ?:\s{0,40}`;
const NEXT_KEY = r`[\w.-]{1,80}(?:=|: )`;
/** Not a key in the query of a URL, which `?` or `&` would open. */
const BARE_KEY = r`(?<![^\s,;|^[({"])((?:${OWNER} ){0,2}[a-z][\w.-]{0,79})(?:=|[ \t]{0,40}:[ \t]{1,40}(?![ \t]|${NEXT_KEY})|:(?="))`;
const VALUE_END = r`(?![^\s,;|^}\])])`;
const QUOTED_VALUE = r`"[^"\\\r\n]*(?:\\.[^"\\\r\n]*)*"${VALUE_END}|"[^"\r\n]*"${VALUE_END}|'[^'\r\n]*'${VALUE_END}`;
const INNER_SEPARATOR = r`[,;|^](?![\s"'}]|$|[\w.-]{1,80}[=:])`;
/** A separator belongs to the value unless the next key follows, and so do brackets that it opens. */
const BARE_VALUE = r`(?:[^\s,;|^"'{}[\]]+|${INNER_SEPARATOR}|\[[^\s[\]{}"]{0,80}\]|\b'\b)*`;
const OPENING = r`\{|\[(?=\s*["'{[\]]|[\d, ]+\])`;
const ELEMENT = r`<(?:Data Name=["']([\w. -]{1,80})["']|([a-z][\w.-]{0,79}))>([^<>]{1,2000})(?=</)`;
const TOKEN = new RegExp(
	r`(?:${QUOTED_KEY}|${BARE_KEY})(${OPENING}|${QUOTED_VALUE}|${BARE_VALUE})|${ELEMENT}|[{}]|</Event>`,
	'gi',
);
const ARRAY_ENTRY = new RegExp(r`[\s,]*(?:([{[]|${QUOTED_VALUE}|[\w.+-]+)|\]?)`, 'y');

const HOST = r`[\w[][\w.:[\]-]{1,260}?`;
/** Where the words around a host do the work of a key. */
const PHRASES: Array<[sign: string, pattern: RegExp]> = [
	['>', new RegExp(r`(?<!\S)(?<src>${HOST}) -?> (?<dst>${HOST}):?(?!\S)`, 'dg')],
	[
		' from ',
		new RegExp(
			r` from (?<=\b(?:(?:log[io]n|password|publickey)(?: \w+)?(?: for [^,;\r\n]{1,60})?|user \S+|connect(?:ion)?) from )(?<src>[\da-f]*[.:][\da-f.:]+)(?![\w-])`,
			'dgi',
		),
	],
];

/** A value that may be a whole record of another log, as a message often is. */
const MAY_HOLD_RECORD =
	/(?<![^\s,;|^{"'])[a-z][\w.-]{0,79}["']?(?:=|: |:["'])|\\[nr"]|(?: from | -?> )[\da-f[]/i;
/** Deeper objects are records of their own, so that their keys stay short. */
const MAX_KEY_LENGTH = 120;

const joined = (parent: string, key: string): string => (parent ? `${parent}.${key}` : key);

function opened(sign: string, parent: OpenValue, key: string): OpenValue {
	const path = (key ? `${parent.path}.${key}` : parent.path).slice(-2 * MAX_KEY_LENGTH);
	const inner = key ? joined(parent.key, key) : parent.key;
	if (sign === '[') return { record: parent.record, key: inner, path, isArray: true };
	const isRecord = !key || inner.length > MAX_KEY_LENGTH;
	return isRecord
		? { record: new LogRecord(parent.record), key: '', path }
		: { record: parent.record, key: inner, path };
}

/** Every value under a key, with the container that it stands in. */
function* valuesIn(text: string): Generator<[OpenValue, key: string, value: string, end: number]> {
	let open: OpenValue[] = [{ record: new LogRecord(), key: '', path: '' }];
	for (let position = 0; position < text.length;) {
		const container = open[open.length - 1];
		const match = matchAt(container.isArray ? ARRAY_ENTRY : TOKEN, text, position);
		if (!match) return;
		position = match.index + match[0].length;
		const [token, quotedKey, bareKey, keyed, attribute, element, content] = match;
		const key = container.isArray ? '' : (quotedKey ?? bareKey ?? attribute ?? element ?? '');
		const value = container.isArray
			? match[1]
			: (keyed ?? content ?? (token === '{' ? token : undefined));
		// The tag of a syslog line is no key of the JSON after it.
		const isTag = open.length === 1 && bareKey !== undefined && token.includes(':');
		if (value === '{' || value === '[') open.push(opened(value, container, isTag ? '' : key));
		else if (value !== undefined) yield [container, key, value, position];
		else if (open.length > 1 && token !== '</Event>') open.pop();
		else open = [{ record: new LogRecord(), key: '', path: '' }];
	}
}

function* inPhrases(text: string): Generator<PlacedValue> {
	for (const [sign, pattern] of PHRASES) {
		for (const { indices } of text.includes(sign) ? text.matchAll(pattern) : []) {
			const record = new LogRecord();
			for (const [label, [start, end]] of Object.entries(indices?.groups ?? {})) {
				const value = withoutDottedPort(text.slice(start, end));
				const known = record.add(label, value);
				if (known?.address) yield { label, value, record, known, start, end };
			}
		}
	}
}

/** Whether a value reads otherwise in its record than in prose. */
function needsRecord({ value, record, known }: PlacedValue): boolean {
	if (known?.address) return true;
	return (known !== undefined && record.tellsOf(known)) || record.mayRepeat(value);
}

/** The values of a record that cannot be read as prose, in order. */
export function keyedValuesIn(text: string, isSkipped: SkipTest): PlacedValue[] {
	const values: Array<[PlacedValue, isTaken: boolean]> = [];
	for (const [{ record, key: parent, path }, key, written, position] of valuesIn(text)) {
		const quote = /^["'][^]*["']$/.test(written) ? 1 : 0;
		const [start, end] = [position - written.length + quote, position - quote];
		const raw = text.slice(start, end);
		const label = key ? joined(parent, key) : parent;
		if (isSkipped(`${path}.${key}`)) {
			values.push([{ label, value: '', record, start, end }, true]);
			continue;
		}
		const value = /[\\&]/.test(raw) ? unescapedValue(raw, text[start - 1]) : raw;
		const known = record.add(label, value);
		const isNested =
			quote > 0 ? MAY_HOLD_RECORD.test(raw) : text.startsWith('</Data>', end) && value !== raw;
		values.push([{ label, value, record, known, start, end }, isNested]);
	}
	const taken = values.flatMap(([value, isTaken]) => (isTaken || needsRecord(value) ? value : []));
	const isFree = ({ start, end }: PlacedValue): boolean =>
		taken.every((other) => end <= other.start || start >= other.end);
	return [...taken, ...[...inPhrases(text)].filter(isFree)].sort((a, b) => a.start - b.start);
}

/** `opening` is the sign before the value, which tells XML from JSON. */
function unescapedValue(raw: string, opening: string): string {
	if (opening === '>') return withoutReferences(raw);
	const text = raw.replace(/\\([=|])/g, '$1');
	return opening === '"' ? withoutBackslashes(text, true) : text;
}
