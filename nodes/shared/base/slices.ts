import { nextTurn, turnIsOver } from './turns';

export const SLICE_BYTES = 256 * 1024;

export type Chunks = AsyncIterable<Buffer> | Iterable<Buffer>;

/** The same bytes in pieces small enough for one turn, since a source may give a whole file at once. */
export async function* inSlices(chunks: Chunks): AsyncGenerator<Buffer> {
	for await (const chunk of chunks) {
		for (let start = 0; start < chunk.length; start += SLICE_BYTES) {
			if (turnIsOver()) await nextTurn();
			yield chunk.subarray(start, start + SLICE_BYTES);
		}
	}
}
