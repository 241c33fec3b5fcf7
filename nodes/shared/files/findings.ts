import type { UnreadReason } from './reader';

/** A file at any depth. */
export interface FilePlace {
	/** As `found_in` shows it: `report.zip > phish.msg`. */
	path: string;
	hash: string;
}

/** What the reading process tells of one input file. `Found` is what its job looks for. */
export type FileFinding<Found> =
	| { kind: 'found'; found: Found; path: string }
	| ({ kind: 'file' } & FilePlace)
	| { kind: 'unchecked'; path: string; reason: UnreadReason };

/** What one item may still take. */
export interface ItemQuota {
	parts: number;
	unpackedBytes: number;
}

/** It is sent before each step that could end the process, so that the parent knows what was lost. */
export interface WalkProgress<Found> {
	findings: Array<FileFinding<Found>>;
	reading: FilePlace;
	quota: ItemQuota;
}

export interface WalkTask<Args> {
	file: FilePlace & { name: string };
	quota: ItemQuota;
	/** The user's own, and those that the item offers outside the file. */
	passwords: string[];
	/** The hashes of the files that ended an earlier process, with the reason to give for them. */
	skip: Map<string, UnreadReason>;
	args: Args;
}
