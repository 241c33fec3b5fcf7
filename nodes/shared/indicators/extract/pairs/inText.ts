import { plain } from '../candidate';
import { matchAt, matchesAt } from '../matchAt';
import { anyWord } from '../patterns';
import { PairFinder, type PlacedPair } from './index';

interface Span {
	start: number;
	end: number;
}

/** An object or a line that is being read. An object under a key adds to its parent's record. */
interface Scope {
	record: PairFinder<Span>;
	/** The keys above it, each with its dot. */
	prefix: string;
}

const r = String.raw;

/** A text without a port's key or a value that opens a path is not worth taking apart. */
const MAY_HOLD_PAIR = /(?:port|pt|[_.]p|num|number)["']? ?[:=]|[:=] ?["']?\/(?!\/)/i;

/** In `Source IP=`, the word before the key belongs to it. */
const SIDE = anyWord(
	'source src destination dest dst remote local client server target nat translated',
);
const QUOTED_KEY = r`["']([\w.@: -]{1,80})["'] ?:\s{0,40}`;
/** Not a key in the query of a URL, which `?` or `&` would open. */
const BARE_KEY = r`(?<![^\s,;|^[({"])((?:${SIDE} ){0,2}[a-z][\w.-]{0,79})(?:=|: (?![\w.-]{1,80}(?:=|: ))|:(?="))`;
const VALUE_END = r`(?![^\s,;|^}\])])`;
const QUOTED_VALUE = r`"[^"\r\n]*"${VALUE_END}|'[^'\r\n]*'${VALUE_END}`;
const INNER_SEPARATOR = r`[,;|^](?![\s"'}]|$|[\w.-]{1,80}[=:])`;
/** A separator belongs to the value unless the next key follows, and so do brackets that it opens. */
const BARE_VALUE = r`(?:[^\s,;|^"'{}[\]]+|${INNER_SEPARATOR}|\[[^\s[\]{}"]{0,80}\]|\b'\b)*`;
const SHORT_LIST = r`\[[^[\]{}]{0,200}\]${VALUE_END}`;
const VALUE = r`\{|${QUOTED_VALUE}|${SHORT_LIST}|${BARE_VALUE}`;
const TOKEN = new RegExp(r`(?:${QUOTED_KEY}|${BARE_KEY})(${VALUE})|[{}\r\n]`, 'gi');
const LIST_ENTRY = /[^\s,"'[\]]+/g;
/** The next line of an object that is printed over several. */
const OBJECT_GOES_ON = /[\s"'}\]]/y;
/** Deeper objects are records of their own, so that their keys stay short. */
const MAX_PREFIX_LENGTH = 120;

const newRecord = (): Scope => ({ record: new PairFinder(), prefix: '' });

function addValue({ record }: Scope, key: string, value: string, start: number): void {
	record.add(key, plain(value), { start, end: start + value.length });
}

/**
 * A record is a line, or a JSON object with the objects under its keys. This is no JSON parser:
 * the text has lost its escapes, and may start or end anywhere.
 */
function findPairs(text: string, offset: number, placed: Array<PlacedPair<Span>>): void {
	const open = [newRecord()];
	const closeObject = (): void => {
		const closed = open.pop();
		if (closed?.prefix === '') placed.push(...closed.record.pairs());
		if (open.length === 0) open.push(newRecord());
	};
	const closeLine = (): void => {
		for (let count = open.length; count > 0; count--) closeObject();
	};
	let position = 0;
	for (let match; (match = matchAt(TOKEN, text, position));) {
		const [token, quotedKey, bareKey, value = ''] = match;
		position = match.index + token.length;
		const scope = open[open.length - 1];
		const key = scope.prefix + (quotedKey ?? bareKey);
		const start = offset + position - value.length;
		if (token === '}') closeObject();
		else if (token === '\n' || token === '\r') {
			if (open.length === 1 || !matchesAt(OBJECT_GOES_ON, text, position)) closeLine();
		} else if (token === '{' || (value === '{' && key.length > MAX_PREFIX_LENGTH))
			open.push(newRecord());
		else if (value === '{') open.push({ record: scope.record, prefix: `${key}.` });
		else if (value[0] === '[' && value.endsWith(']')) {
			for (const entry of value.matchAll(LIST_ENTRY))
				addValue(scope, key, entry[0], start + entry.index);
		} else if (value[0] === '"' || value[0] === "'") {
			const inner = value.slice(1, -1);
			addValue(scope, key, inner, start + 1);
			// A message may be a whole line of another log.
			if (inner.includes('=') && MAY_HOLD_PAIR.test(inner)) findPairs(inner, start + 1, placed);
		} else addValue(scope, key, value, start);
	}
	closeLine();
}

/** The pairs in the JSON and `key=value` lines of a normalized text, in order. */
export function pairsInText(text: string): Array<PlacedPair<Span>> {
	const placed: Array<PlacedPair<Span>> = [];
	if (MAY_HOLD_PAIR.test(text)) findPairs(text, 0, placed);
	return placed.sort((a, b) => a.place.start - b.place.start);
}
