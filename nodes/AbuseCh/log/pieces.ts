import { opensAsZip } from '../../shared/base/archive';
import type { UnreadReason } from '../../shared/files/reader';
import { gzip } from '../../shared/files/readers/gzip';
import { isText, isUtf16 } from '../../shared/files/signatures';

/** A stream of texts. One that breaks off has no `end`, since its last line may be cut. */
export type Piece =
	| { kind: 'start'; name: string; charset: string }
	| { kind: 'bytes'; bytes: Buffer }
	| { kind: 'end' }
	| { kind: 'unchecked'; name: string; reason: UnreadReason };

export type Packing = 'gzip' | 'zip';

const SAMPLE_BYTES = 64 * 1024;

function packingOf(head: Buffer): Packing | undefined {
	if (gzip.accepts(head)) return 'gzip';
	return opensAsZip(head) ? 'zip' : undefined;
}

function charsetOf(head: Buffer): string | undefined {
	if (isUtf16(head)) return head[0] === 0xff ? 'utf-16le' : 'utf-16be';
	// A PDF can be mostly text, while what it says is compressed.
	return isText(head) && head.toString('latin1', 0, 5) !== '%PDF-' ? 'utf-8' : undefined;
}

/** The texts of one file, which is told by its first chunk. An archive is left to `unpack`. */
export async function* piecesOf(
	name: string,
	stream: AsyncIterable<Buffer>,
	unpack: (chunks: AsyncIterable<Buffer>, packing: Packing) => AsyncIterable<Piece, void, void>,
): AsyncGenerator<Piece, void, void> {
	const rest = stream[Symbol.asyncIterator]();
	try {
		const opening = await rest.next();
		const first = opening.done ? Buffer.alloc(0) : opening.value;
		const chunks = (async function* () {
			yield first;
			yield* { [Symbol.asyncIterator]: () => rest };
		})();
		const head = first.subarray(0, SAMPLE_BYTES);
		const packing = packingOf(head);
		if (packing) return yield* unpack(chunks, packing);
		const charset = charsetOf(head);
		if (!charset) return yield { kind: 'unchecked', name, reason: 'unsupported' };
		yield { kind: 'start', name, charset };
		for await (const bytes of chunks) yield { kind: 'bytes', bytes };
		yield { kind: 'end' };
	} finally {
		await rest.return?.();
	}
}
