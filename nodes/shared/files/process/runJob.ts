import { inSlices, type Chunks } from '../../base/slices';
import { MAX_PROCESS_BYTES } from '../limits';
import { Pool, type Borrower } from './pool';

const pool = new Pool();

/** The time that a job may keep its parent waiting. */
export interface Deadline {
	/** The job takes from it as it goes. */
	msLeft: number;
	/** For a long job, which gets this much anew with each sign of life. */
	renewTo?: number;
}

export interface JobRequest<Args> extends Borrower {
	/** From `require.resolve`: a module that exports a `Job` under the name `job`. */
	path: string;
	args: Args;
	/** Not touched until a process is free. */
	input: Chunks;
	deadline: Deadline;
}

/**
 * Runs a job in a reading process, and gives its outputs as they come. It throws `ProcessEnded`, the
 * signal's reason, or what the input threw. A job that is left before its end is killed.
 */
export async function* runJob<Args, Output>({
	path,
	args,
	input,
	deadline,
	isRestartable,
	signal,
}: JobRequest<Args>): AsyncGenerator<Output> {
	const { child, giveBack } = await pool.borrow({ isRestartable, signal });
	const chunks = inSlices(input);
	const cancel = (): void => child.end(signal?.reason as Error);
	signal?.addEventListener('abort', cancel);
	let isDone = false;
	try {
		signal?.throwIfAborted();
		child.send({ type: 'start', path, args });
		while (!isDone) {
			const waitStart = performance.now();
			const message = await child.receive(deadline.msLeft).finally(() => {
				deadline.msLeft = deadline.renewTo ?? deadline.msLeft - (performance.now() - waitStart);
			});
			if (message.type === 'pull')
				child.send({ type: 'chunk', chunk: (await chunks.next()).value as Buffer | undefined });
			else if (message.type === 'output') {
				// The child goes on while its output is used.
				child.send({ type: 'taken' });
				yield message.output as Output;
			} else {
				isDone = true;
				// An engine never gives its memory back, which the next file would then lack.
				if (message.type === 'done' && message.residentBytes > MAX_PROCESS_BYTES / 2) child.end();
			}
		}
	} finally {
		signal?.removeEventListener('abort', cancel);
		if (!isDone) child.end();
		giveBack();
		await chunks.return(undefined);
	}
}
