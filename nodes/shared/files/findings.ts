import type { Indicator } from '../indicators/parse/classify';
import type { UnreadReason } from './reader';

/** A file at any depth. */
export interface Place {
	/** The way to it: `report.zip > phish.msg`. */
	way: string;
	hash: string;
}

/** What the reading process tells of one input file. */
export type Finding =
	| { kind: 'indicator'; indicator: Indicator; way: string }
	| ({ kind: 'file' } & Place)
	/** The hash is that of the file which is, or holds, the part. */
	| ({ kind: 'unchecked'; reason: UnreadReason } & Place);

/** What one item may still take. */
export interface Allowance {
	parts: number;
	unpackedBytes: number;
}

/** Sent before each step that could end the process, so that the parent knows what was lost. */
export interface Report {
	findings: Finding[];
	reading: Place;
	allowance: Allowance;
}

export interface Order {
	file: Place & { name: string };
	allowance: Allowance;
	/** The hashes of the files that ended an earlier process, with the reason to give for them. */
	skip: Map<string, UnreadReason>;
	/** The most indicators that are of use. */
	limit: number;
}
