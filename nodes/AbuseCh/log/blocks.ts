import { isPlainText, SIGNATURE_REACH } from '../../shared/files/signatures';
import { endOfLastLine } from './matches';

/** Searching this much is soon done, after which another execution may have the process. */
const BLOCK_BYTES = 1024 * 1024;
/** Any packed data has this byte, and hardly any log. An archive may be appended to a log. */
const BINARY_BYTE = 1;

/** Whole lines of a plain log, or all that is left of a file that cannot be cut. */
export type LogPart = { block: Buffer } | { rest: AsyncIterable<Buffer> | Buffer[] };

/** A line that fills a block is cut after a character of one byte. */
function endOfBlock(bytes: Buffer): number {
	return endOfLastLine(bytes) || bytes.findLastIndex((byte) => byte < 0x80) + 1 || bytes.length;
}

/** Cuts a plain log into blocks that can be searched side by side. The last part is always a rest. */
export async function* partsOf(stream: AsyncIterable<Buffer>): AsyncGenerator<LogPart, void, void> {
	const chunks = stream[Symbol.asyncIterator]();
	let [held, size, isFirst] = [[] as Buffer[], 0, true];
	try {
		for (let next; !(next = await chunks.next()).done;) {
			held.push(next.value);
			if ((size += next.value.length) < BLOCK_BYTES) continue;
			// n8n hands over a file that it keeps in memory as one chunk.
			let bytes = held.length > 1 ? Buffer.concat(held) : held[0];
			for (; bytes.length >= BLOCK_BYTES; isFirst = false) {
				const window = bytes.subarray(0, BLOCK_BYTES);
				if (
					window.includes(BINARY_BYTE) ||
					(isFirst && !isPlainText(window.subarray(0, SIGNATURE_REACH)))
				) {
					const rest = (async function* () {
						yield bytes;
						yield* { [Symbol.asyncIterator]: () => chunks };
					})();
					return yield { rest };
				}
				const block = window.subarray(0, endOfBlock(window));
				yield { block };
				bytes = bytes.subarray(block.length);
			}
			[held, size] = [[bytes], bytes.length];
		}
		yield { rest: held };
	} finally {
		await chunks.return?.();
	}
}
