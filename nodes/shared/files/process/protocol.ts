import type { UnreadReason } from '../reader';

/** What the reading process can do: a function from a file's bytes to what it finds in them. */
export type Job<Args, Output> = (input: AsyncIterable<Buffer>, args: Args) => AsyncIterable<Output>;

/**
 * Each side sends only when asked, so neither can flood the other: `pull` is answered by `chunk`,
 * and `output` by `taken`.
 */
export type ParentMessage =
	| { type: 'start'; path: string; args: unknown }
	/** Without a chunk at the end of the input. */
	| { type: 'chunk'; chunk?: Buffer }
	| { type: 'taken' };

export type ChildMessage =
	| { type: 'ready' }
	| { type: 'pull' }
	| { type: 'output'; output: unknown }
	| { type: 'done'; residentBytes: number };

const REASONS = {
	not_started: 'unsupported',
	crashed: 'damaged',
	deadline: 'too_large',
	memory: 'too_large',
	displaced: 'too_large',
} as const;

/** Why a job did not get to its end. */
export class ProcessEnded extends Error {
	constructor(readonly why: keyof typeof REASONS) {
		super(`The reading process ended: ${why}`);
	}

	/** What to say of the file that it was reading. */
	get reason(): UnreadReason {
		return REASONS[this.why];
	}
}
