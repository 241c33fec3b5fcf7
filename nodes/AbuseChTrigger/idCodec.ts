import { sha256 } from '../shared/base/digest';

/** How a set of ids is written into the state, which n8n copies into every saved execution. */
export interface IdCodec<Key extends string | number = string | number> {
	/** What is remembered of an id. */
	keyOf(this: void, id: string): Key;
	pack(keys: Key[]): string;
	/** How many ids it holds, without unpacking them. Infinite when `pack` cannot have written it. */
	count(packed: string): number;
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

const RANGE = /([a-z]{0,11}[A-Z])([a-z]{0,11}[A-Z])/gy;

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
	count(packed) {
		let [read, end, count] = [0, 0, 0];
		for (const [range, distance, length] of packed.matchAll(RANGE)) {
			read += range.length;
			count += fromLetters(length);
			end += fromLetters(distance) + fromLetters(length);
		}
		return read === packed.length && Number.isSafeInteger(end) ? count : Infinity;
	},
	unpack(packed) {
		const ids: number[] = [];
		let next = 0;
		for (const [, distance, length] of packed.matchAll(RANGE)) {
			next += fromLetters(distance);
			for (const end = next + fromLetters(length); next < end; next++) ids.push(next);
		}
		return ids;
	},
};

const PREFIX_LENGTH = 8;

/** Keeps 48 bits of each id's hash. A prefix of the id would collide, as task ids begin with a time. */
export const TEXT_IDS: IdCodec<string> = {
	keyOf: (id) => sha256(id, 'base64url').slice(0, PREFIX_LENGTH),
	pack: (keys) => keys.join(''),
	count: (packed) =>
		packed.length % PREFIX_LENGTH === 0 && !/[^\w-]/.test(packed)
			? packed.length / PREFIX_LENGTH
			: Infinity,
	unpack: (packed) => packed.match(new RegExp(`.{${PREFIX_LENGTH}}`, 'g')) ?? [],
};
