/* eslint-disable @n8n/community-nodes/no-restricted-imports -- samples come as AES zips, which only a dependency can open */
import { ERR_ENCRYPTED, ERR_INVALID_PASSWORD, Uint8ArrayReader, ZipReader } from '@zip.js/zip.js';
import type { FileEntry } from '@zip.js/zip.js';

import { Failure } from './failure';
import { formatBytes, formatCount, MAX_ARCHIVE_ENTRIES, MAX_UNZIPPED_BYTES } from './limits';
import { nextTurn, turnIsOver } from './turns';

export interface ArchivedFile {
	name: string;
	content: Buffer;
}

/** Opens with a first entry, or with the end record of an empty archive, and is not cut short. */
export function isZip(bytes: Buffer): boolean {
	const endRecord = 'PK\x05\x06';
	const opening = bytes.toString('latin1', 0, 4);
	return ['PK\x03\x04', endRecord].includes(opening) && bytes.lastIndexOf(endRecord) >= 0;
}

function overLimit(limit: string): Failure {
	return new Failure(
		'refused',
		`The archive holds more than the limit of ${limit}`,
		'Switch Extract off to get the zip as it is.',
		{ code: 'over_limit' },
	);
}

function unreadable(error: unknown): Failure {
	if (error instanceof Failure) return error;
	const { message } = error as Error;
	if (message === ERR_INVALID_PASSWORD || message === ERR_ENCRYPTED) {
		const advice = 'Check Archive Password. abuse.ch uses "infected".';
		return new Failure('input', 'The password does not open the archive', advice);
	}
	const advice = `${message}. Download it again.`;
	return new Failure('refused', 'The archive is damaged and failed its integrity check', advice);
}

/** Lists first, so that too many entries are refused before anything is inflated. */
async function listFiles(reader: ZipReader<Uint8Array>): Promise<FileEntry[]> {
	const files: FileEntry[] = [];
	let entries = 0;
	for await (const entry of reader.getEntriesGenerator()) {
		if (++entries > MAX_ARCHIVE_ENTRIES)
			throw overLimit(`${formatCount(MAX_ARCHIVE_ENTRIES)} entries`);
		if (!entry.directory) files.push(entry);
	}
	return files;
}

async function inflateAll(entries: FileEntry[]): Promise<ArchivedFile[]> {
	const files: ArchivedFile[] = [];
	// The headers can lie, so what really comes out is counted.
	let inflated = 0;
	for (const entry of entries) {
		const chunks: Uint8Array[] = [];
		const write = async (chunk: Uint8Array): Promise<void> => {
			if (turnIsOver()) await nextTurn();
			inflated += chunk.length;
			if (inflated > MAX_UNZIPPED_BYTES) throw overLimit(formatBytes(MAX_UNZIPPED_BYTES));
			chunks.push(chunk);
		};
		await entry.getData(new WritableStream({ write }));
		files.push({ name: entry.filename, content: Buffer.concat(chunks) });
	}
	return files;
}

/** Every file of a plain or AES-encrypted zip, checked against its checksum. */
export async function unzip(archive: Buffer, password?: string): Promise<ArchivedFile[]> {
	// A plain view: zip.js expects `slice` to copy, and a Buffer's does not.
	const bytes = new Uint8Array(archive.buffer, archive.byteOffset, archive.length);
	// An entry's name is only ever text here, never a path, so an odd one need not cost the archive.
	const options = {
		password,
		checkCrc32: true,
		useWebWorkers: false,
		filenameValidation: 'tolerant',
	} as const;
	try {
		return await inflateAll(await listFiles(new ZipReader(new Uint8ArrayReader(bytes), options)));
	} catch (error) {
		throw unreadable(error);
	}
}
