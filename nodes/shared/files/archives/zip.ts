import { listZip } from '../../base/archive';
import { ByteStream } from './byteStream';
import { reasonOf, UnpackingError, type ArchiveMember, type Unpacker } from './member';
import { unpackWithSevenZip } from './sevenZip';

const LINE_BREAK = Buffer.from('\n');
/** This build of 7-Zip aborts when a zip ends too early, so it is given a blank directory. */
const BLANK_DIRECTORY = Buffer.from('PK\x01\x02'.padEnd(1024, '\0'));

/** 7-Zip finds the members of a zip whose directory is lost, as a recipient's program may. */
async function* salvaged(
	archive: Buffer,
	passwords: string[],
	error: unknown,
): AsyncGenerator<ArchiveMember> {
	const padded = new ByteStream([archive, BLANK_DIRECTORY]);
	yield* unpackWithSevenZip(padded, { passwords, hold: (stream) => stream.take(Infinity) });
	throw new UnpackingError(reasonOf(error));
}

export const unpackZip: Unpacker = async (stream, unpacking) => {
	const archive = await unpacking.hold(stream);
	try {
		const { members, unlisted } = await listZip(archive, unpacking.passwords);
		stream.putBack(Buffer.concat(unlisted.flatMap((bytes) => [LINE_BREAK, bytes]).slice(1)));
		return members;
	} catch (error) {
		return salvaged(archive, unpacking.passwords, error);
	}
};
