import { chunksOf, MAX_CHUNK_LENGTH } from './chunks';
import { classifyObserved, isZeroHash, type Indicator } from './classify';
import {
	ENTRY_NOTATIONS,
	LINE_NOTATIONS,
	urlWithSpacedPath,
	urlWithSpaces,
} from './fieldNotations';
import { substitute } from './substitution';
import { isReadable, plainText, readWith, type Unreadable } from './typed';
import { linesOf, splitLine, wholeIndicator } from './typedList';

type CellValue = Indicator | Unreadable;

/** What logs hold where an indicator would stand. */
const NON_VALUES: Array<[written: RegExp, problem: string]> = [
	[/^(?:[-?*]+|n\/?a|none|null|nil|undefined|unknown|empty)$/i, 'stands for a missing value'],
	[/^imphash\b/i, "is the hash of a program's imports, not of a file"],
	[/^ja3s?\b/i, 'is the fingerprint of a TLS connection, not the hash of a file'],
	[
		/^(?![\da-f]{16})(?=.*[a-z])[\w-]{1,63}\$?$/i,
		'is not an address, domain, URL, e-mail address or hash: a name needs a dot',
	],
];

const LONGEST_NON_VALUE = 100;

function refuseZeroHash(indicator: Indicator, typed: string): CellValue {
	if (!isZeroHash(indicator.value)) return indicator;
	return { typed, problem: 'is all zeros, which stands for a missing hash' };
}

function classifyEntry(text: string): Indicator | undefined {
	return classifyObserved(text) ?? classifyObserved(substitute(text, ENTRY_NOTATIONS).trim());
}

function readEntry(typed: string): CellValue {
	const reading = readWith(classifyEntry, typed);
	if (isReadable(reading)) return refuseZeroHash(reading, typed);
	const text = typed.length > LONGEST_NON_VALUE ? '' : plainText(typed);
	return {
		typed,
		problem: NON_VALUES.find(([written]) => written.test(text))?.[1] ?? reading.problem,
	};
}

function* readLine(line: string): Generator<CellValue> {
	const url = urlWithSpacedPath(line);
	if (url) {
		yield url;
		return;
	}
	for (const entry of splitLine(substitute(line, LINE_NOTATIONS))) {
		const reading = readEntry(entry);
		// `splitLine` knows no notation of logs, so it may have taken several values for a phrase.
		const words = !isReadable(reading) && /\s/.test(entry) ? entry.split(/\s+/).map(readEntry) : [];
		if (words.some(isReadable)) yield* words;
		else yield reading;
	}
}

/** Reads a typed list, in the notations of logs too. Lazy, so that the caller can take turns. */
export function* readList(text: string): Iterable<CellValue> {
	for (const line of linesOf(text)) {
		for (const chunk of chunksOf(line)) if (/[^\s,;|]/.test(chunk)) yield* readLine(chunk);
	}
}

/** Reads the text of one field. Unlike a typed list, it is not split when it is one URL. */
export function readCell(text: string): Iterable<CellValue> {
	const whole = text.length <= MAX_CHUNK_LENGTH && (wholeIndicator(text) ?? urlWithSpaces(text));
	return whole ? [refuseZeroHash(whole, text)] : readList(text);
}
