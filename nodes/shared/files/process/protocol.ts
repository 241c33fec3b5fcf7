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
	{ type: 'ready' } | { type: 'pull' } | { type: 'output'; output: unknown } | { type: 'done' };

/** Why a job did not get to its end. */
export class ProcessEnded extends Error {
	constructor(readonly why: 'not_started' | 'deadline' | 'memory' | 'crashed') {
		super(`The reading process ended: ${why}`);
	}
}
