import type { Job } from '../../nodes/shared/files/process/protocol';

/** Gives the length of each chunk. */
export const job: Job<undefined, number> = async function* (input) {
	for await (const chunk of input) yield chunk.length;
};
