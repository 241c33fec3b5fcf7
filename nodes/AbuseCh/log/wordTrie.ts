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

const ROOT = 1;
const NO_NODE = 0;
/** What a node can mark: the last word of a pattern, or of a phrase that another one follows. */
const [PATTERN_END, PHRASE_END] = [1, 2];
/** An edge is a node, a word and the node that it leads to. */
const EDGE_LENGTH = 3;
const PRESENCE_BITS = 22;

const hashOf = (node: number, word: number): number =>
	Math.imul(word ^ Math.imul(node, 0x85ebca6b), 0x9e3779b1);

function isPresent(present: Uint8Array, node: number, word: number): boolean {
	const bit = hashOf(node, word) >>> (32 - PRESENCE_BITS);
	return (present[bit >> 3] & (1 << (bit & 7))) !== 0;
}

/**
 * Tells whether a text holds any of many patterns, in time that does not grow with their number.
 * A pattern is a list of phrases, which may stand anywhere in the text. A phrase is words in a row,
 * whatever signs part them. It may say yes wrongly when two words share a hash, but never no.
 */
export class WordTrie {
	/** An open hash table. A Map of half a million edges is several times as large and as slow. */
	private edges = new Int32Array(1024 * EDGE_LENGTH);
	private marks = new Uint8Array(1024);
	/** A bit for each edge's hash. It fits the processor's cache, and answers most misses. */
	private readonly present = new Uint8Array(2 ** (PRESENCE_BITS - 3));
	private lastNode = ROOT;

	/** A trie that was sent to another process arrives there as plain data. */
	static from(data: WordTrie): WordTrie {
		return Object.assign(new WordTrie(), data);
	}

	add(phrases: string[]): void {
		let node = ROOT;
		for (const phrase of phrases) {
			const count = readWords(phrase);
			if (node !== ROOT) this.marks[node] |= PHRASE_END;
			for (let at = 0; at < count; at++)
				node = this.next(node, words[at]) || this.addEdge(node, words[at]);
		}
		this.marks[node] |= PATTERN_END;
	}

	matches(text: string): boolean {
		if (this.marks[ROOT] & PATTERN_END) return true;
		const count = readWords(text);
		// The root, and then the end of each phrase that was found.
		const origins = [ROOT];
		const { present, marks } = this;
		const found = words;
		for (const origin of origins) {
			for (let start = 0; start < count; start++) {
				if (!isPresent(present, origin, found[start])) continue;
				for (let at = start, node = origin; at < count; at++) {
					node = this.next(node, found[at]);
					if (node === NO_NODE) break;
					if (marks[node] & PATTERN_END) return true;
					if (marks[node] & PHRASE_END && !origins.includes(node)) origins.push(node);
				}
			}
		}
		return false;
	}

	/** Where that edge is, or else the free place for it. */
	private placeOf(node: number, word: number): number {
		const { edges } = this;
		const mask = this.marks.length - 1;
		for (let slot = hashOf(node, word) >>> Math.clz32(mask); ; slot = (slot + 1) & mask) {
			const place = slot * EDGE_LENGTH;
			if (edges[place] === NO_NODE || (edges[place] === node && edges[place + 1] === word))
				return place;
		}
	}

	private next(node: number, word: number): number {
		return isPresent(this.present, node, word) ? this.edges[this.placeOf(node, word) + 2] : NO_NODE;
	}

	private setEdge(node: number, word: number, target: number): void {
		const place = this.placeOf(node, word);
		this.edges[place] = node;
		this.edges[place + 1] = word;
		this.edges[place + 2] = target;
	}

	private addEdge(node: number, word: number): number {
		if (++this.lastNode * 2 > this.marks.length) this.grow();
		this.setEdge(node, word, this.lastNode);
		const bit = hashOf(node, word) >>> (32 - PRESENCE_BITS);
		this.present[bit >> 3] |= 1 << (bit & 7);
		return this.lastNode;
	}

	private grow(): void {
		const { edges, marks } = this;
		this.edges = new Int32Array(edges.length * 2);
		this.marks = new Uint8Array(marks.length * 2);
		this.marks.set(marks);
		for (let place = 0; place < edges.length; place += EDGE_LENGTH) {
			if (edges[place] !== NO_NODE) this.setEdge(edges[place], edges[place + 1], edges[place + 2]);
		}
	}
}
