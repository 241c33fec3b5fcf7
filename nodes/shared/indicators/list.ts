import { refang } from './refang';
import { isReadable, plainText, readIndicator, unquoted } from './typed';

const SEPARATOR = /([,;|\t])/;

function isIndicator(text: string): boolean {
	return isReadable(readIndicator(text));
}

function endsInUrl(text: string): boolean {
	const lastWord = text.slice(Math.max(text.lastIndexOf(' '), text.lastIndexOf('\u00A0')) + 1);
	return /^[a-z]+:\/\/|^[\w-]+\.[\w.:-]+[/?]/i.test(refang(lastWord.slice(0, 600)));
}

/** Inside a URL, a separator ends the entry only before a space, a quote or another indicator. */
function splitAtSeparators(line: string): string[] {
	const [first, ...rest] = line.split(SEPARATOR);
	const entries = [first];

	let inUrl = endsInUrl(first);
	// Separators that belong to the URL only if more of it follows.
	let held = '';
	for (let at = 0; at < rest.length; at += 2) {
		const piece = rest[at + 1];
		held += rest[at];
		if (piece === '') continue;
		const attached = !held.includes('\t') && !/^[\s"]/.test(piece);
		if (inUrl && attached && !isIndicator(piece.trim().split(/\s/, 1)[0])) {
			entries[entries.length - 1] += held + piece;
			if (/\s/.test(piece)) inUrl = endsInUrl(piece);
		} else {
			entries.push(piece);
			inUrl = endsInUrl(piece);
		}
		held = '';
	}
	return entries;
}

/** Spaces separate indicators, but a phrase with none in it is one bad entry, not several. */
function splitAtSpaces(entry: string): string[] {
	const text = unquoted(entry);
	if (!/\s/.test(text) || isIndicator(text)) return [text];
	const words = refang(text, '[.]').split(/\s+/);
	return words.some(isIndicator) ? words : [text];
}

/** A cell in quotes is whole, as in CSV, unless the quotes are around a whole list. */
function splitLine(line: string): string[] {
	if (/^\s*(#|```)/.test(line)) return [];
	return line
		.split(/(?<![^,;|\s])("[^"]*"|'[^']*')(?![^,;|\s])/)
		.flatMap((part, at) =>
			at % 2 === 1 ? splitEntry(part.slice(1, -1)) : splitAtSeparators(part),
		);
}

/** Splits text that may hold a list, but leaves it whole when it is one indicator as it stands. */
export function splitEntry(text: string): string[] {
	return isIndicator(text) ? [text] : splitList(text);
}

/**
 * The entries of a typed list: lines, or values between commas, semicolons, bars, tabs or spaces,
 * or a JSON array as an AI agent writes it. Blank entries, # comments and code fences are left out.
 */
export function splitList(text: string): string[] {
	const inner = /^\s*\[\s*"/.test(text) ? text.trim().replace(/^\[|\]$/g, '') : text;
	return inner
		.split(/[\r\n\u2028\u2029]+/)
		.flatMap(splitLine)
		.flatMap(splitAtSpaces)
		.filter((entry) => plainText(entry) !== '');
}
