import { listZip } from '../../base/archive';
import { ByteStream } from './byteStream';
import { reasonOf, Unreadable, type ArchiveMember, type Unpacker, type Unpacking } from './member';
import { unpackWithSevenZip } from './sevenZip';

const LINE_BREAK = Buffer.from('\n');

/** 7-Zip finds the members of a zip whose directory is lost, as a recipient's program may. */
async function* salvaged(
	archive: Buffer,
	unpacking: Unpacking,
	error: unknown,
): AsyncGenerator<ArchiveMember> {
	yield* unpackWithSevenZip(new ByteStream([archive]), {
		...unpacking,
		hold: () => Promise.resolve(archive),
	});
	throw new Unreadable(reasonOf(error));
}

export const unpackZip: Unpacker = async (stream, unpacking) => {
	const archive = await unpacking.hold(stream);
	try {
		const { members, unlisted } = await listZip(archive, unpacking.passwords);
		stream.putBack(Buffer.concat(unlisted.flatMap((bytes) => [LINE_BREAK, bytes]).slice(1)));
		return members;
	} catch (error) {
		return salvaged(archive, unpacking, error);
	}
};
