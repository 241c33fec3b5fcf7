/** Why a part was not checked. */
export type UnreadReason = 'encrypted' | 'unsupported' | 'damaged' | 'too_large';

/** A file as a reader gets it. The type and charset are only what its container claims. */
export interface File {
	name: string;
	content: Buffer;
	mimeType?: string;
	charset?: string;
}

/** What a reader finds. A `name` is the next step of the way in `found_in`. */
export type Part =
	/** Hashed, and opened in its turn. A document's own plumbing is never one. */
	| ({ kind: 'file' } & File)
	/** The same file without a wrapping, such as a signature. It is opened, but has no hash or name. */
	| { kind: 'unwrapped'; content: Buffer; charset?: string }
	/** Searched for indicators. */
	| { kind: 'text'; name?: string; text: string }
	/** A mail's body, read as a browser would and not hashed. */
	| { kind: 'html'; name?: string; html: string }
	/** One whole link, which no sign in it cuts short. */
	| { kind: 'link'; name?: string; link: string }
	| { kind: 'sender'; name: string; address: string }
	/** Comes before the bodies, in which this address is then no indicator. */
	| { kind: 'recipient'; address: string }
	| { kind: 'unchecked'; name?: string; reason: UnreadReason };

/** The unpacked bytes that one input item may still take. */
export interface Budget {
	/** The most that one more part may have. */
	readonly maxBytes: number;
	spend(bytes: number): void;
}

/** One format. A reader that throws leaves its file `damaged`, and what it gave before still counts. */
export interface Reader {
	/** By content, never by name. */
	accepts(content: Buffer): boolean;
	read(file: File, budget: Budget): Iterable<Part> | AsyncIterable<Part>;
}
