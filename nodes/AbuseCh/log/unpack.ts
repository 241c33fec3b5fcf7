/* eslint-disable @n8n/community-nodes/no-restricted-imports -- this runs in the reading process, and inflates in a stream */
import { pipeline } from 'node:stream';
import { createGunzip } from 'node:zlib';

import { SAMPLE_PASSWORD, whyUnread, zipMembers, type ZipMember } from '../../shared/base/archive';
import { MAX_DEPTH, MAX_PARTS, MAX_UNPACKED_BYTES } from '../../shared/files/limits';
import type { Job } from '../../shared/files/process/protocol';
import type { UnreadReason } from '../../shared/files/reader';
import { isOffice } from '../../shared/files/readers/office';
import { isWorkbook, sheetsOf, type Sheet } from '../../shared/files/readers/sheets';
import { piecesOf, type Packing, type Piece } from './pieces';

/** Large enough that passing a piece to n8n costs little beside searching it. */
const PIECE_BYTES = 256 * 1024;
const MAX_SHEET_ROWS = 2 ** 20;

/** What one input file may still take. Its text is counted by the search. */
interface Allowance {
	parts: number;
	/** A zip lists its members at its end, so it is held whole. */
	zipBytes: number;
}

function gunzipped(chunks: AsyncIterable<Buffer>): AsyncIterable<Buffer> {
	// An error reaches the reader of the last stream, so the callback has nothing to do.
	return pipeline(chunks, createGunzip({ chunkSize: PIECE_BYTES }), () => {});
}

/** A sheet as a table with tabs, in which each row is the line of its number. */
async function* sheetAsText(sheet: Sheet): AsyncGenerator<Buffer> {
	let [text, lastNumber, width] = ['', 0, 0];
	for await (const { number, line } of sheet.rows()) {
		const skipped = Math.max(0, Math.min(number, MAX_SHEET_ROWS) - lastNumber - 1);
		lastNumber += skipped + 1;
		// A sheet leaves out a row's last empty cells, without which it would not fit its header.
		const cells = line.split('\t').length;
		width = Math.max(width, cells);
		text += `${'\n'.repeat(skipped)}${line}${'\t'.repeat(width - cells)}\n`;
		if (text.length < PIECE_BYTES) continue;
		yield Buffer.from(text);
		text = '';
	}
	yield Buffer.from(text);
}

async function heldWhole(
	chunks: AsyncIterable<Buffer>,
	allowance: Allowance,
): Promise<Buffer | undefined> {
	const held: Buffer[] = [];
	for await (const chunk of chunks) {
		if ((allowance.zipBytes -= chunk.length) < 0) return undefined;
		held.push(chunk);
	}
	return Buffer.concat(held);
}

/** A zip's files, or a workbook's sheets. Any other document is no log. */
async function logsIn(archive: Buffer): Promise<Array<Omit<ZipMember, 'size'>> | undefined> {
	const members: ZipMember[] = [];
	for await (const member of zipMembers(archive, SAMPLE_PASSWORD)) {
		// macOS adds a binary file of attributes for each file that it zips.
		if (!/^__MACOSX\/(?:.*\/)?\._/.test(member.name)) members.push(member);
	}
	if (!isWorkbook(members)) return isOffice(members) ? undefined : members;
	const sheets = await sheetsOf(members);
	return sheets.map((sheet) => ({ name: sheet.name, chunks: () => sheetAsText(sheet) }));
}

async function* unpack(
	name: string,
	stream: AsyncIterable<Buffer>,
	depth: number,
	allowance: Allowance,
): AsyncGenerator<Piece, void, void> {
	const unchecked = (reason: UnreadReason): Piece => ({ kind: 'unchecked', name, reason });
	async function* inside(
		chunks: AsyncIterable<Buffer>,
		packing: Packing,
	): AsyncGenerator<Piece, void, void> {
		if (depth === MAX_DEPTH) return yield unchecked('too_large');
		if (packing === 'gzip') return yield* unpack(name, gunzipped(chunks), depth + 1, allowance);
		const archive = await heldWhole(chunks, allowance);
		if (!archive) return yield unchecked('too_large');
		const members = await logsIn(archive);
		if (!members) return yield unchecked('unsupported');
		for (const member of members) {
			if (--allowance.parts < 0) return yield unchecked('too_large');
			yield* unpack(`${name} > ${member.name}`, member.chunks(), depth + 1, allowance);
		}
	}
	try {
		yield* piecesOf(name, stream, inside);
	} catch (error) {
		yield unchecked(whyUnread(error));
	}
}

/** Streams the texts in a gzip, a zip or an xlsx, nested in any order. */
export const job: Job<{ name: string }, Piece> = (input, { name }) =>
	unpack(name, input, 0, { parts: MAX_PARTS, zipBytes: MAX_UNPACKED_BYTES });
