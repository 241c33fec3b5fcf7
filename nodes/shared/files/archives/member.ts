import { whyUnread } from '../../base/archive';
import type { UnreadReason } from '../reader';
import type { ByteStream } from './byteStream';

export class UnpackingError extends Error {
	constructor(readonly reason: UnreadReason) {
		super(`The content cannot be read: ${reason}`);
	}
}

export function reasonOf(error: unknown): UnreadReason {
	return error instanceof UnpackingError ? error.reason : whyUnread(error);
}

export interface ArchiveMember {
	/** The content of a compressed file, such as a gzip, has none. */
	name?: string;
	/** As the archive claims it, if it does. */
	size?: number;
	/** Unpacks only as far as it is read. Damage throws after the bytes that could be had. */
	chunks(): AsyncIterable<Buffer>;
}

export interface Unpacking {
	passwords: string[];
	/** All that is left of a stream, for the formats that must be held whole. */
	hold(stream: ByteStream): Promise<Buffer>;
}

/**
 * Gives the members of the archive that a stream opens with, and throws after them if it is
 * damaged. Bytes that are no part of the archive are left in the stream. Members that come as an
 * array can be read in any order, and others only before the next is asked for.
 */
export type Unpacker = (
	stream: ByteStream,
	unpacking: Unpacking,
) => AsyncIterable<ArchiveMember> | Promise<ArchiveMember[] | AsyncIterable<ArchiveMember>>;
