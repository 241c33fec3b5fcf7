import { archiveFormatOf, SIGNATURE_REACH, type ArchiveFormat } from '../signatures';
import type { ByteStream } from './byteStream';
import { unpackGzip } from './gzip';
import type { Unpacker } from './member';
import { unpackWithSevenZip } from './sevenZip';
import { unpackTar } from './tar';
import { unpackZip } from './zip';

const UNPACKERS: Partial<Record<ArchiveFormat, Unpacker>> = {
	zip: unpackZip,
	gzip: unpackGzip,
	tar: unpackTar,
};

/** What unpacks the archive that a stream opens with, if it opens with one. */
export async function unpackerFor(stream: ByteStream): Promise<Unpacker | undefined> {
	const format = archiveFormatOf(await stream.peek(SIGNATURE_REACH));
	return format && (UNPACKERS[format] ?? unpackWithSevenZip);
}
