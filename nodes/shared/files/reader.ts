/** Why a part was not checked. */
export type UnreadReason = 'encrypted' | 'unsupported' | 'damaged' | 'too_large' | 'script';

/** A file as a reader gets it. The type and charset are only what its container claims. */
export interface LoadedFile {
	name: string;
	content: Buffer;
	mimeType?: string;
	charset?: string;
}

/** What a reader finds. A `name` is added to the path in `found_in`. */
export type FilePart =
	/** It is hashed and then opened. A document's own plumbing is never a file. */
	| ({ kind: 'file' } & LoadedFile)
	/** Bytes that are opened but not hashed, such as the mail inside a signature. */
	| { kind: 'unwrapped'; name?: string; content: Buffer; charset?: string }
	/** A document's own XML, which its reader goes on to read. It is neither hashed nor opened. */
	| { kind: 'plumbing'; name?: string; content: Buffer }
	/** It is searched for indicators, and for files that are encoded in it. */
	| { kind: 'text'; name?: string; text: string }
	/** Markup that is read as a browser would. Only in an attached page do scripts run. */
	| { kind: 'html'; name?: string; html: string; isAttached?: boolean }
	/** One whole link, which no sign in it cuts short. */
	| { kind: 'link'; name?: string; link: string }
	| { kind: 'sender'; name: string; address: string }
	/** It comes before the bodies, in which this address is then no indicator. */
	| { kind: 'recipient'; address: string }
	| { kind: 'unchecked'; name?: string; reason: UnreadReason };

export interface ReadingContext {
	/** The most bytes that one more part may unpack to. */
	readonly maxBytes: number;
	/** Counts unpacked bytes against the input item's limit. */
	spend(bytes: number): void;
	readonly passwords: string[];
}

/**
 * One format. A reader accounts for all that it is given: what it neither reads nor knows to be
 * plumbing, it gives as `unchecked`. If it throws, its file is `damaged` and earlier parts count.
 */
export interface FormatReader {
	/** It judges by content, never by name. */
	accepts(content: Buffer): boolean;
	read(file: LoadedFile, context: ReadingContext): Iterable<FilePart> | AsyncIterable<FilePart>;
}

/** The same parts, under a name for those that have none. */
export function* named(name: string, parts: Iterable<FilePart>): Generator<FilePart> {
	for (const part of parts) yield { name, ...part } as FilePart;
}
