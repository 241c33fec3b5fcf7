import { plain } from '../../shared/indicators/extract/candidate';
import { normalized, NOTATIONS, PARSED_NOTATIONS } from '../../shared/indicators/extract/notations';
import type { PhraseSet } from './phraseSet';

// A listed value keeps its words, in their order, under most notations: `BAD[.]example`,
// `bad\.example` and `192.000.002.007` differ from it only in case, signs and leading zeros.
// The extractor's tables give the signs of the notations that do more than that.

/**
 * A sign opens with a letter or a digit, or else with punctuation other than that of any sentence.
 * Trying the latter only there makes the search twice as fast.
 */
function testOfAny(signs: RegExp[]): (text: string) => boolean {
	const sources = signs.map(({ source }) => source);
	const opensWithWord = (source: string): boolean => /^\w/.test(source);
	const inWords = new RegExp(sources.filter(opensWithWord).join('|'), 'i');
	const others = sources.filter((source) => !opensWithWord(source)).join('|');
	const atPunctuation = new RegExp(`(?=[^\\w \\t.,;"'|)\\]}>])(?:${others})`, 'i');
	return (text) => atPunctuation.test(text) || inWords.test(text);
}

const UNDONE_SIGNS = Object.values(NOTATIONS).flatMap((row) => ('sign' in row ? row.sign : []));
const PARSED_SIGNS = Object.values(PARSED_NOTATIONS);
const hasParsedSign = testOfAny(PARSED_SIGNS);
const hasAnySign = testOfAny([...UNDONE_SIGNS, ...PARSED_SIGNS]);

/** A text with more readings than this is left to the extractor. */
const MAX_READINGS = 12;
const ESCAPED_BREAK = /\\[nrt]/;

/** The text, and what each further round of percent-decoding makes of it. */
export function escapeLayersOf(text: string): string[] {
	const layers = [text];
	// Unlike `decodeURIComponent`, it takes any bytes and a stray `%`.
	for (let layer = text; layers.length <= MAX_READINGS; layers.push(layer))
		if (!layer.includes('%') || layer === (layer = unescape(layer))) break;
	return layers;
}

/** The text after each round of percent-decoding, and with its escaped line breaks as spaces. */
function layersUnder(text: string): string[] {
	const layers = escapeLayersOf(text);
	// What a backslash means depends on the cell or the JSON around it, so both meanings are tried.
	const broken = ESCAPED_BREAK.test(text)
		? layers.map((layer) => layer.split(ESCAPED_BREAK).join(' '))
		: [];
	return layers.slice(1).concat(broken);
}

/**
 * Whether a text may hold a listed value, which is told many times faster than by reading it. A
 * value in a record may be a record again, so notations are undone until none is left.
 */
export function mayHit(listed: PhraseSet, text: string): boolean {
	const readings = [text];
	for (const reading of readings) {
		if (readings.length > MAX_READINGS) return true;
		const hasSign = hasAnySign(reading);
		if (listed.matches(reading) || (hasSign && hasParsedSign(reading))) return true;
		const layers = layersUnder(reading);
		if (layers.length >= MAX_READINGS) return true;
		if (layers.some((layer) => listed.matches(layer) || hasParsedSign(layer))) return true;
		for (const inJson of hasSign ? new Set([false, reading.includes('\\')]) : []) {
			const next = plain(normalized(reading, inJson));
			if (!readings.includes(next)) readings.push(next);
		}
	}
	return false;
}
