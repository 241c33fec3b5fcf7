import { sha256 } from '../shared/digest';

/** How a set of ids is written into the state, which n8n copies into every saved execution. */
export interface IdCodec<Key extends string | number = string | number> {
	/** What is remembered of an id. */
	keyOf(id: string): Key;
	pack(keys: Key[]): string;
	unpack(packed: string): Key[];
}

/** Base 26, with the last digit as a capital, so numbers need no separator. */
function toLetters(number: number): string {
	let letters = String.fromCharCode(65 + (number % 26));
	for (let rest = Math.floor(number / 26); rest > 0; rest = Math.floor(rest / 26)) {
		letters = String.fromCharCode(97 + (rest % 26)) + letters;
	}
	return letters;
}

function fromLetters(letters: string): number {
	return [...letters].reduce((number, letter) => number * 26 + parseInt(letter, 36) - 10, 0);
}

/** Ranges, each as its distance from the one before and its length: about two bytes a range. */
export const NUMERIC_IDS: IdCodec<number> = {
	keyOf: Number,
	pack(keys) {
		const ids = Float64Array.from(keys).sort();
		let packed = '';
		for (let first = 0, end = 0; first < ids.length;) {
			let length = 1;
			while (ids[first + length] === ids[first] + length) length++;
			packed += toLetters(ids[first] - end) + toLetters(length);
			end = ids[first] + length;
			first += length;
		}
		return packed;
	},
	unpack(packed) {
		const ids: number[] = [];
		let next = 0;
		for (const [, distance, length] of packed.matchAll(/([a-z]*[A-Z])([a-z]*[A-Z])/g)) {
			next += fromLetters(distance);
			for (const end = next + fromLetters(length); next < end; next++) ids.push(next);
		}
		return ids;
	},
};

const PREFIX_LENGTH = 8;

/** 48 bits of the id's hash. Its own first digits would not do: task ids begin with a clock. */
export const TEXT_IDS: IdCodec<string> = {
	keyOf: (id) => sha256(id, 'base64url').slice(0, PREFIX_LENGTH),
	pack: (keys) => keys.join(''),
	unpack: (packed) => packed.match(new RegExp(`.{${PREFIX_LENGTH}}`, 'g')) ?? [],
};
