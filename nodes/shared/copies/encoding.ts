/* eslint-disable @n8n/community-nodes/no-restricted-imports -- zlib works outside n8n's thread */
import { promisify } from 'node:util';
import { gunzip, gzip } from 'node:zlib';

import { nextTurn, turnIsOver } from '../base/turns';
import type { Edition } from './edition';

// An edition on disk is lines of JSON, so that it can be written and read in turns: a header, and then
// the records. They are compressed with gzip, whose checksum shows a cut or damaged file.

/** Raise it when the header or any kind of record changes its shape. */
const LAYOUT = 1;
const RECORDS_PER_LINE = 500;
const ZLIB_OPTIONS = { level: 1, chunkSize: 1024 * 1024, maxOutputLength: 512 * 1024 * 1024 };

type Header<T> = Omit<Edition<T>, 'records' | 'file'> & { label: string; file?: string };

const lineOf = (value: unknown): Buffer => Buffer.from(`${JSON.stringify(value)}\n`);

export async function encodeEdition<T>(name: string, edition: Edition<T>): Promise<Buffer> {
	const { records, file, ...facts } = edition;
	const header: Header<T> = {
		...facts,
		label: `${LAYOUT} ${name}`,
		file: file?.toString('base64'),
	};
	const lines = [lineOf(header)];
	for (let start = 0; start < records.length; start += RECORDS_PER_LINE) {
		if (turnIsOver()) await nextTurn();
		lines.push(lineOf(records.slice(start, start + RECORDS_PER_LINE)));
	}
	return await promisify(gzip)(Buffer.concat(lines), ZLIB_OPTIONS);
}

/** Throws unless the bytes were written under this name. */
export async function decodeEdition<T>(name: string, bytes: Buffer): Promise<Edition<T>> {
	let rest = await promisify(gunzip)(bytes, ZLIB_OPTIONS);
	const nextLine = (): unknown => {
		const line = rest.subarray(0, rest.indexOf('\n') + 1);
		rest = rest.subarray(line.length);
		return JSON.parse(line.toString());
	};
	const { label, file, ...facts } = nextLine() as Header<T>;
	if (label !== `${LAYOUT} ${name}`) throw new Error(`It is no copy of ${name}`);
	const records: T[] = [];
	while (rest.length > 0) {
		if (turnIsOver()) await nextTurn();
		records.push(...(nextLine() as T[]));
	}
	return { ...facts, records, ...(file && { file: Buffer.from(file, 'base64') }) };
}
