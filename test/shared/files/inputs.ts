import { createHash } from 'node:crypto';
import { Readable } from 'node:stream';

import { Uint8ArrayReader, Uint8ArrayWriter, ZipWriter } from '@zip.js/zip.js';

import { extractFromFiles } from '../../../nodes/shared/files/extractFromFiles';
import { placesOf } from '../indicators/extraction';

export const sha256 = (content: string | Buffer) =>
	createHash('sha256').update(content).digest('hex');

export function inputFile(fileName: string, content: string | Buffer) {
	const bytes = Buffer.from(content);
	return { fileName, size: bytes.length, stream: async () => Readable.from([bytes]) };
}

/** What the files of one item give, apart from their hashes. */
export async function opened(files: Record<string, string | Buffer>, signal?: AbortSignal) {
	const inputs = Object.entries(files).map(([name, content]) => inputFile(name, content));
	const { occurrences, unchecked } = await extractFromFiles(inputs, { limit: Infinity, signal });
	return {
		found: placesOf({ occurrences: occurrences.filter(({ isFile }) => !isFile), failures: [] }),
		unchecked: Object.fromEntries(unchecked.map(({ name, reason }) => [name, reason])),
	};
}

export async function lockedZipOf(name: string, content: Buffer, password: string) {
	const zip = new ZipWriter(new Uint8ArrayWriter(), { password, useWebWorkers: false });
	await zip.add(name, new Uint8ArrayReader(new Uint8Array(content)));
	return Buffer.from(await zip.close());
}

/** Uuencoding is base64 with another alphabet, and a length before each line. */
export function uuencoded(name: string, content: string | Buffer, zero = '`') {
	const base64 = 'ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/';
	const sign = (value: number) => (value > 0 ? String.fromCharCode(32 + value) : zero);
	const bytes = Buffer.from(content);
	const lines = [];
	for (let start = 0; start < bytes.length; start += 45) {
		const line = bytes.subarray(start, start + 45);
		const signs = [...line.toString('base64')].map((letter) => sign(base64.indexOf(letter)));
		lines.push((sign(line.length) + signs.join('')).trimEnd());
	}
	return [`begin 644 ${name}`, ...lines, zero, 'end', ''].join('\r\n');
}
