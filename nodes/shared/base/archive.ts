/* eslint-disable @typescript-eslint/no-require-imports -- zip.js loads on first use */
import type * as ZipJs from '@zip.js/zip.js';

import { Failure } from './failure';
import { formatBytes, formatCount, MAX_ARCHIVE_ENTRIES, MAX_UNZIPPED_BYTES } from './limits';
import { nextTurn, turnIsOver } from './turns';

/** What malware is zipped with, by custom. */
export const SAMPLE_PASSWORD = 'infected';

export interface ArchivedFile {
	name: string;
	content: Buffer;
}

export interface ZipMember {
	name: string;
	/** As the archive claims it. */
	size: number;
	/** Inflates only as far as it is read. A wrong checksum throws after the last chunk. */
	chunks(): AsyncIterable<Buffer>;
}

const zipJs = (): typeof ZipJs => require('@zip.js/zip.js') as typeof ZipJs;

/** Opens with a first entry or with the end record of an empty archive, and is not cut short. */
export function isZip(bytes: Buffer): boolean {
	const opensAsZip = ['PK\x03\x04', 'PK\x05\x06'].includes(bytes.toString('latin1', 0, 4));
	return opensAsZip && bytes.lastIndexOf('PK\x05\x06') >= 0;
}

function overLimit(limit: string): Failure {
	return new Failure(
		'refused',
		`The archive holds more than the limit of ${limit}`,
		'Switch Extract off to get the zip as it is.',
		{ code: 'over_limit' },
	);
}

/** What an error of `listZip`, or of a member's `chunks`, says about the archive. */
export function whyUnread(error: unknown): 'encrypted' | 'unsupported' | 'damaged' | 'too_large' {
	if (error instanceof Failure) return 'too_large';
	const zip = zipJs();
	switch ((error as Error).message) {
		case zip.ERR_INVALID_PASSWORD:
		case zip.ERR_ENCRYPTED:
		case zip.ERR_ENCRYPTED_CENTRAL_DIRECTORY:
		case zip.ERR_UNSUPPORTED_ENCRYPTION:
			return 'encrypted';
		case zip.ERR_UNSUPPORTED_COMPRESSION:
		case zip.ERR_SPLIT_ZIP_FILE:
			return 'unsupported';
		default:
			return 'damaged';
	}
}

/** ZipCrypto lets one wrong password in 256 through, so there only the checksum tells. */
async function passwordFor(
	entry: ZipJs.FileEntry,
	passwords: string[],
): Promise<string | undefined> {
	for (const password of entry.encrypted ? passwords.slice(0, -1) : []) {
		const options = { password, checkPasswordOnly: !entry.zipCrypto };
		const opens = await entry.getData(new WritableStream(), options).then(
			() => true,
			() => false,
		);
		if (opens) return password;
	}
	return passwords.at(-1);
}

async function* chunksOf(entry: ZipJs.FileEntry, passwords: string[]): AsyncGenerator<Buffer> {
	const password = await passwordFor(entry, passwords);
	let pipe: TransformStreamDefaultController<Uint8Array>;
	const { readable, writable } = new TransformStream<Uint8Array, Uint8Array>({
		start: (controller) => void (pipe = controller),
	});
	// Only this promise tells whether the member was whole, so it is what ends the stream.
	entry.getData(writable, { password, preventClose: true }).then(
		() => pipe.terminate(),
		// With ZipCrypto a wrong password can look like damage.
		(error) => pipe.error(entry.zipCrypto ? new Error(zipJs().ERR_INVALID_PASSWORD) : error),
	);
	for await (const chunk of readable) {
		if (turnIsOver()) await nextTurn();
		yield Buffer.from(chunk.buffer, chunk.byteOffset, chunk.length);
	}
}

/** Where an entry's data ends, with the descriptor that a streaming writer puts behind it. */
function endOf({ offset, compressedSize, bitFlag }: ZipJs.Entry, archive: Buffer): number {
	const header = 30 + archive.readUInt16LE(offset + 26) + archive.readUInt16LE(offset + 28);
	const end = offset + header + compressedSize;
	if (!bitFlag?.dataDescriptor) return end;
	// A descriptor has 12 to 24 bytes, and the next record follows it.
	const isRecordAt = (at: number): boolean => archive.toString('latin1', at, at + 2) === 'PK';
	return end + ([16, 24, 12, 20].find((length) => isRecordAt(end + length)) ?? 0);
}

export interface ZipListing {
	members: ZipMember[];
	/** The bytes before, between and after the entries, and the comments. */
	unlisted: Buffer[];
}

/** The files of a plain or encrypted zip, with nothing inflated yet. Too many entries throw. */
export async function listZip(archive: Buffer, passwords: string[]): Promise<ZipListing> {
	const { Uint8ArrayReader, ZipReader } = zipJs();
	// A plain view: zip.js expects `slice` to copy, and a Buffer's does not.
	const bytes = new Uint8Array(archive.buffer, archive.byteOffset, archive.length);
	const reader = new ZipReader(new Uint8ArrayReader(bytes), {
		checkCrc32: true,
		useWebWorkers: false,
		extractAppendedData: true,
		// An entry's name is only ever text here, never a path, so an odd one need not cost the archive.
		filenameValidation: 'tolerant',
	});
	const entries: ZipJs.Entry[] = [];
	for await (const entry of reader.getEntriesGenerator()) {
		if (turnIsOver()) await nextTurn();
		if (entries.push(entry) > MAX_ARCHIVE_ENTRIES)
			throw overLimit(`${formatCount(MAX_ARCHIVE_ENTRIES)} entries`);
	}

	const unlisted: Uint8Array[] = [];
	let listedTo = 0;
	for (const entry of entries.toSorted((a, b) => a.offset - b.offset)) {
		unlisted.push(archive.subarray(listedTo, entry.offset), entry.rawComment);
		listedTo = Math.max(listedTo, endOf(entry, archive));
	}
	unlisted.push(archive.subarray(listedTo, reader.directoryOffset), reader.comment);
	unlisted.push(reader.appendedData ?? new Uint8Array());
	return {
		// A file can be marked as a folder, so only an empty entry is passed over.
		members: entries
			.filter((entry) => !entry.directory || entry.uncompressedSize > 0)
			.map((entry) => ({
				name: entry.filename,
				size: entry.uncompressedSize,
				chunks: () => chunksOf(entry as ZipJs.FileEntry, passwords),
			})),
		unlisted: unlisted.filter(({ length }) => length > 0).map((each) => Buffer.from(each)),
	};
}

function unreadable(error: unknown): Failure {
	if (error instanceof Failure) return error;
	if (whyUnread(error) === 'encrypted') {
		const advice = `Check Archive Password. abuse.ch uses "${SAMPLE_PASSWORD}".`;
		return new Failure('input', 'The password does not open the archive', advice);
	}
	const advice = `${(error as Error).message}. Download it again.`;
	return new Failure('refused', 'The archive is damaged and failed its integrity check', advice);
}

async function inflateAll(members: ZipMember[]): Promise<ArchivedFile[]> {
	const files: ArchivedFile[] = [];
	// The headers can lie, so what really comes out is counted.
	let inflated = 0;
	for (const member of members) {
		const chunks: Buffer[] = [];
		for await (const chunk of member.chunks()) {
			inflated += chunk.length;
			if (inflated > MAX_UNZIPPED_BYTES) throw overLimit(formatBytes(MAX_UNZIPPED_BYTES));
			chunks.push(chunk);
		}
		files.push({ name: member.name, content: Buffer.concat(chunks) });
	}
	return files;
}

/** Every file of a plain or AES-encrypted zip, checked against its checksum. */
export async function unzip(archive: Buffer, password?: string): Promise<ArchivedFile[]> {
	try {
		const { members } = await listZip(archive, password ? [password] : []);
		return await inflateAll(members);
	} catch (error) {
		throw unreadable(error);
	}
}
