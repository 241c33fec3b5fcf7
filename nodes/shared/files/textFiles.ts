import { SAMPLE_PASSWORD } from '../base/archive';
import { decodeText } from '../base/charset';
import { SLICE_BYTES } from '../base/slices';
import { ByteStream } from './archives/byteStream';
import { reasonOf, UnpackingError, type ArchiveMember, type Unpacking } from './archives/member';
import { unpackerFor } from './archives/unpack';
import { MAX_DEPTH, MAX_PARTS, MAX_UNPACKED_BYTES } from './limits';
import type { UnreadReason } from './reader';
import { isDocument } from './readers/office';
import { isWorkbook, sheetsOf } from './readers/sheets';
import {
	hasAsciiLines,
	indexOfArchive,
	isText,
	LONGEST_SIGNATURE,
	SIGNATURE_REACH,
	utf16CharsetOf,
	withoutNuls,
} from './signatures';

/** A stream of texts. One that breaks off has no `end`, since its last line may be cut. */
export type TextPiece =
	| { kind: 'start'; path: string }
	/** UTF-8 without NULs. They may end inside a line or a character. */
	| { kind: 'bytes'; bytes: Buffer }
	| { kind: 'end' }
	| { kind: 'unchecked'; path: string; reason: UnreadReason };

type TextPieces = AsyncGenerator<TextPiece, void, void>;

/** macOS adds a binary file of attributes for each file that it packs. */
const APPLE_ATTRIBUTES = /^00051607/;
const BYTE_ORDER_MARK = /^(?:efbbbf|fffe|feff)/;

/** A text up to its end, or up to an archive that was appended to it. */
async function* textOf(stream: ByteStream): AsyncGenerator<Buffer> {
	const head = await stream.peek(3);
	let charset = utf16CharsetOf(head);
	await stream.take((BYTE_ORDER_MARK.exec(head.toString('hex'))?.[0].length ?? 0) / 2);
	for (;;) {
		const ahead = await stream.peek(SLICE_BYTES + LONGEST_SIGNATURE);
		const archiveStart = indexOfArchive(ahead);
		const block = await stream.take(Math.min(archiveStart ?? Infinity, SLICE_BYTES));
		if (block.length === 0) return;
		if (charset && hasAsciiLines(block)) charset = undefined;
		yield withoutNuls(charset ? Buffer.from(decodeText(block, charset)) : block);
	}
}

class TextSearch implements Unpacking {
	readonly passwords = [SAMPLE_PASSWORD];
	private partsLeft = MAX_PARTS;
	private heldBytesLeft = MAX_UNPACKED_BYTES;

	async hold(stream: ByteStream): Promise<Buffer> {
		const bytes = await stream.take(this.heldBytesLeft + 1);
		if (bytes.length > this.heldBytesLeft) throw new UnpackingError('too_large');
		this.heldBytesLeft -= bytes.length;
		return bytes;
	}

	/** A file is a row of texts and archives, as `cat` makes one. Most have a single one. */
	async *inFile(path: string, chunks: AsyncIterable<Buffer>, depth: number): TextPieces {
		const stream = new ByteStream(chunks);
		try {
			do {
				if (--this.partsLeft < 0) throw new UnpackingError('too_large');
				const unpack = await unpackerFor(stream);
				if (!unpack) yield* this.inText(path, stream);
				else if (depth === MAX_DEPTH) throw new UnpackingError('too_large');
				else if (!(yield* this.inArchive(path, await unpack(stream, this), depth))) return;
			} while (await stream.skipPadding());
		} catch (error) {
			yield { kind: 'unchecked', path, reason: reasonOf(error) };
		} finally {
			await stream.close();
		}
	}

	private async *inText(path: string, stream: ByteStream): TextPieces {
		const head = await stream.peek(SIGNATURE_REACH);
		if (APPLE_ATTRIBUTES.test(head.toString('hex', 0, 4)))
			return void (await stream.take(SIGNATURE_REACH));
		// A log that was truncated while it was written opens with NULs. What follows them decides.
		if (head.length === 0 || head[0] === 0) return;
		if (!isText(head.subarray(0, indexOfArchive(head)))) throw new UnpackingError('unsupported');
		yield { kind: 'start', path };
		for await (const bytes of textOf(stream)) yield { kind: 'bytes', bytes };
		yield { kind: 'end' };
	}

	/** Tells whether the stream has been read up to the archive's end. */
	private async *inArchive(
		path: string,
		members: ArchiveMember[] | AsyncIterable<ArchiveMember>,
		depth: number,
	): AsyncGenerator<TextPiece, boolean, void> {
		if (Array.isArray(members) && isWorkbook(members)) members = await sheetsOf(members);
		else if (Array.isArray(members) && isDocument(members)) throw new UnpackingError('unsupported');
		for await (const member of members) {
			if (this.partsLeft <= 0) throw new UnpackingError('too_large');
			const { name } = member;
			let isWhole = false;
			const chunks = (async function* () {
				yield* member.chunks();
				isWhole = true;
			})();
			yield* this.inFile(name ? `${path} > ${name}` : path, chunks, depth + 1);
			if (name === undefined && !isWhole) return false;
		}
		return true;
	}
}

/** Streams the texts in a file and in the archives in it, and tells what it could not read. */
export function textFilesIn(path: string, input: AsyncIterable<Buffer>): TextPieces {
	return new TextSearch().inFile(path, input, 0);
}
