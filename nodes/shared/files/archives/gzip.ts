// eslint-disable-next-line @n8n/community-nodes/no-restricted-imports -- this runs in the reading process
import { constants, crc32, createInflateRaw } from 'node:zlib';

import { SLICE_BYTES } from '../../base/slices';
import type { ByteStream } from './byteStream';
import { UnpackingError, type ArchiveMember } from './member';

// Node's own gunzip drops what follows a NUL without a word, and loses its last output when
// anything else follows. So only the deflate stream is left to it.

const FLAG = { checksum: 2, extra: 4, name: 8, comment: 16 };
const MAX_NAME_BYTES = 4096;

async function skipHeader(stream: ByteStream): Promise<void> {
	const flags = (await stream.take(10))[3];
	if (flags & FLAG.extra) await stream.take((await stream.take(2)).readUInt16LE());
	for (const flag of [FLAG.name, FLAG.comment])
		if (flags & flag) await stream.take((await stream.peek(MAX_NAME_BYTES)).indexOf(0) + 1);
	if (flags & FLAG.checksum) await stream.take(2);
}

async function* inflated(stream: ByteStream): AsyncGenerator<Buffer> {
	// With this flush a stream that is cut gives all that it has. Its missing trailer tells.
	const inflater = createInflateRaw({
		chunkSize: SLICE_BYTES,
		finishFlush: constants.Z_SYNC_FLUSH,
	});
	async function feed(): Promise<void> {
		for (let fed = 0, chunk; (chunk = await stream.read());) {
			await new Promise((resolve) => inflater.write(chunk, resolve));
			const unused = (fed += chunk.length) - inflater.bytesWritten;
			if (unused > 0) return stream.putBack(chunk.subarray(-unused));
		}
	}
	const feeding = feed().finally(() => inflater.end());
	// Its error is thrown below, once the output has been given.
	feeding.catch(() => {});
	yield* inflater as AsyncIterable<Buffer>;
	await feeding;
}

/** Several gzips in a row are one file. */
async function* gunzipped(stream: ByteStream): AsyncGenerator<Buffer> {
	do {
		await skipHeader(stream);
		let checksum = 0;
		for await (const chunk of inflated(stream)) {
			checksum = crc32(chunk, checksum);
			yield chunk;
		}
		const trailer = await stream.take(8);
		if (trailer.length < 8 || trailer.readUInt32LE() !== checksum)
			throw new UnpackingError('damaged');
	} while ((await stream.peek(3)).toString('hex') === '1f8b08');
}

export function unpackGzip(stream: ByteStream): Promise<ArchiveMember[]> {
	return Promise.resolve([{ chunks: () => gunzipped(stream) }]);
}
