/** The value of each ASCII letter and digit in base 36, and -1 for every other byte. */
const DIGITS = Int8Array.from({ length: 256 }, (_, code) => {
	const digit = parseInt(String.fromCharCode(code), 36);
	return Number.isNaN(digit) ? -1 : digit;
});

/** Used again for each text, since a log has millions of lines. */
let bytes = Buffer.alloc(0);
let words = new Int32Array(0);

/**
 * Fills `words` with a hash of each run of ASCII letters and digits, and gives their number. Case
 * and leading zeros do not change a hash.
 */
function readWords(text: string): number {
	const room = 3 * text.length + 1;
	if (bytes.length < room) [bytes, words] = [Buffer.alloc(2 * room), new Int32Array(room)];
	const [source, target] = [bytes, words];
	const length = source.write(text);
	// Ends the last word.
	source[length] = 0;
	let [count, hash, wasInWord] = [0, 0, 0];
	// This reads every byte of a log. With masks in place of branches it is three times as fast.
	for (let at = 0; at <= length; at++) {
		const digit = DIGITS[source[at]];
		const isInWord = ~digit >> 31;
		target[count] = hash;
		count += wasInWord & ~isInWord & 1;
		hash = (Math.imul(hash, 0x01000193) + digit) & isInWord;
		wasInWord = isInWord;
	}
	return count;
}

/** The hash of no words. */
const START = 1;
/** Hashed in after the last word of a pattern, or of a phrase that another one follows. */
const [PATTERN_END, PHRASE_END] = [0x1b873593, 0x27d4eb2f];
/** A wrong end costs a line's parsing, so it takes several bits to mark one. */
const BITS_OF_END = 3;
/** Two megabytes, in which 115,000 IOCs set one bit in twenty. */
const HASH_BITS = 24;
const MAX_PHRASES_FOUND = 100;

function hashOf(before: number, word: number): number {
	return Math.imul(word ^ Math.imul(before ^ (before >>> 15), 0x85ebca6b), 0x9e3779b1);
}

/**
 * Tells whether a text holds any of many patterns, in time that does not grow with their number.
 * A pattern is a list of phrases, which may stand anywhere in the text. A phrase is words in a row,
 * whatever signs part them. As a Bloom filter of the patterns' beginnings, it may say yes wrongly,
 * but never no.
 */
export class PhraseSet {
	constructor(readonly bits: Uint8Array = new Uint8Array(2 ** (HASH_BITS - 3))) {}

	add(phrases: string[]): void {
		let hash = START;
		for (const phrase of phrases) {
			const count = readWords(phrase);
			if (hash !== START) this.markEnd(hash, PHRASE_END);
			for (let at = 0; at < count; at++) this.set((hash = hashOf(hash, words[at])));
		}
		this.markEnd(hash, PATTERN_END);
	}

	matches(text: string): boolean {
		// The start, and then the end of each phrase that was found.
		const origins = [START];
		const [count, found] = [readWords(text), words];
		for (const origin of origins) {
			for (let start = 0; start < count; start++) {
				for (let at = start, hash = origin; at < count; at++) {
					if (!this.has((hash = hashOf(hash, found[at])))) break;
					if (this.isEnd(hash, PATTERN_END) || origins.length > MAX_PHRASES_FOUND) return true;
					if (this.isEnd(hash, PHRASE_END) && !origins.includes(hash)) origins.push(hash);
				}
			}
		}
		return this.isEnd(START, PATTERN_END);
	}

	private set(hash: number): void {
		const bit = hash >>> (32 - HASH_BITS);
		this.bits[bit >> 3] |= 1 << (bit & 7);
	}

	private has(hash: number): boolean {
		const bit = hash >>> (32 - HASH_BITS);
		return (this.bits[bit >> 3] & (1 << (bit & 7))) !== 0;
	}

	private markEnd(hash: number, end: number): void {
		for (let at = 0; at < BITS_OF_END; at++) this.set((hash = hashOf(hash, end)));
	}

	private isEnd(hash: number, end: number): boolean {
		for (let at = 0; at < BITS_OF_END; at++)
			if (!this.has((hash = hashOf(hash, end)))) return false;
		return true;
	}
}
