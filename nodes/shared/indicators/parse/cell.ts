import { chunksOf, MAX_CHUNK_LENGTH } from './chunks';
import { classifyObserved, isZeroHash, type Indicator } from './classify';
import {
	ENTRY_NOTATIONS,
	LINE_NOTATIONS,
	urlWithSpacedPath,
	urlWithSpaces,
} from './fieldNotations';
import { substitute } from './substitution';
import { isReadable, readWith, type Unreadable } from './typed';
import { linesOf, splitLine, wholeIndicator } from './typedList';

type CellValue = Indicator | Unreadable;

function refuseZeroHash(indicator: Indicator, typed: string): CellValue {
	if (!isZeroHash(indicator.value)) return indicator;
	return { typed, problem: 'is all zeros, which stands for a missing hash' };
}

function classifyEntry(text: string): Indicator | undefined {
	return classifyObserved(text) ?? classifyObserved(substitute(text, ENTRY_NOTATIONS).trim());
}

function readEntry(typed: string): CellValue {
	const reading = readWith(classifyEntry, typed);
	return isReadable(reading) ? refuseZeroHash(reading, typed) : reading;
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
