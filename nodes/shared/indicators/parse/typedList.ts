import { parseRange } from './address';
import type { Indicator } from './classify';
import { refang } from './refang';
import { isReadable, plainText, readIndicator, unquoted } from './typed';

const SEPARATOR = /([,;|\t])/;
const QUOTED_CELL = /(?<![^,;|\s])("[^"]*"|'[^']*')(?![^,;|\s])/;
const FILLED_LINE = /^(?![^\S\r\n\u2028\u2029]*(?:#|```|$)).+/gm;
const LONGEST_PHRASE = 200;

function isIndicator(text: string): boolean {
	return isReadable(readIndicator(text));
}

function endsInUrl(text: string): boolean {
	const lastWord = text.slice(Math.max(text.lastIndexOf(' '), text.lastIndexOf('\u00A0')) + 1);
	const opening = refang(lastWord.slice(0, 600));
	return /^[a-z]+:\/\/|^[\w-]+\.[\w.:-]+[/?]/i.test(opening) && !parseRange(opening);
}

/** Inside a URL, a separator ends the entry only before a space, a quote or another indicator. */
function* splitAtSeparators(line: string): Generator<string> {
	const pieces = line.split(SEPARATOR);
	let entry = pieces[0];
	let inUrl = endsInUrl(entry);
	// Separators that belong to the URL only if more of it follows.
	let held = '';
	for (let at = 1; at < pieces.length; at += 2) {
		const piece = pieces[at + 1];
		held += pieces[at];
		if (piece === '') continue;
		const attached = inUrl && !held.includes('\t') && !/^[\s"]/.test(piece);
		const continues = attached && !isIndicator(piece.split(/\s/, 1)[0]);
		if (!continues) yield entry;
		entry = continues ? entry + held + piece : piece;
		if (!continues || /\s/.test(piece)) inUrl = endsInUrl(piece);
		held = '';
	}
	yield entry;
}

/** Spaces separate indicators, but a phrase with none in it is one bad entry, not several. */
function splitAtSpaces(entry: string): string[] {
	const text = unquoted(entry);
	if (!/\s/.test(text) || isIndicator(text)) return [text];
	const words = refang(text, '[.]').split(/\s+/);
	return words.length > LONGEST_PHRASE || words.some(isIndicator) ? words : [text];
}

function* splitCells(line: string): Generator<string> {
	for (const [at, part] of line.split(QUOTED_CELL).entries()) {
		// A cell in quotes is whole, as in CSV, unless the quotes are around a whole list.
		if (at % 2 === 1) yield* splitEntry(part.slice(1, -1));
		else for (const entry of splitAtSeparators(part)) yield* splitAtSpaces(entry);
	}
}

/** The one indicator that the text is as it stands. Two URLs with a separator are not one. */
export function wholeIndicator(text: string): Indicator | undefined {
	const reading = readIndicator(text);
	return isReadable(reading) && !/[,;|][a-z]+:\/\//i.test(refang(text)) ? reading : undefined;
}

/** Splits text that may hold a list, but leaves it whole when it is one indicator as it stands. */
export function splitEntry(text: string): Iterable<string> {
	return wholeIndicator(text) ? [text] : splitList(text);
}

/** The lines of a typed list, without # comments, code fences and the brackets of a JSON array. */
export function* linesOf(text: string): Generator<string> {
	const inner = /^\s*\[\s*"/.test(text) ? text.trim().replace(/^\[|\]$/g, '') : text;
	for (const [line] of inner.matchAll(FILLED_LINE)) yield line;
}

export function* splitLine(line: string): Generator<string> {
	for (const entry of splitCells(line)) if (plainText(entry) !== '') yield entry;
}

/**
 * The entries of a typed list: lines, or values between commas, semicolons, bars, tabs or spaces,
 * or a JSON array as an AI agent writes it. Blank entries, # comments and code fences are left out.
 * They come one by one, so that a list over the limit can be refused without reading it all.
 */
export function* splitList(text: string): Generator<string> {
	for (const line of linesOf(text)) yield* splitLine(line);
}
