import { z } from 'zod';

import { isZip } from '../../../archive';
import { dataList, unexpectedAnswer } from '../../../api/answers';
import { FILE_TIMEOUT_MS, type Client } from '../../../api/client';
import { fileSchema, type KnownFile } from '../records/file';
import { rawRecord, shaping, type Shaped } from '../../../records';
import type { Answer } from '../../../api/statuses';
import { YARAIFY } from '../service';

/** Above this, `result_max` silently becomes 25. */
export const MAX_FILES = 1000;

const readFiles = dataList(
	YARAIFY,
	z.array(rawRecord({ sha256_hash: z.string().min(1) }).transform(shaping(fileSchema))),
);

export function searchFiles(
	client: Client,
	query: string,
	term: string,
	limit: number,
): Promise<Array<Shaped<KnownFile>>> {
	return client.read(YARAIFY, { query, search_term: term, result_max: limit }, readFiles);
}

function readArchive(answer: Answer): Buffer | undefined {
	if (answer.empty) return undefined;
	if (isZip(answer.body)) return answer.body;
	throw unexpectedAnswer(YARAIFY, answer, 'It is not a zip archive');
}

/** The encrypted zip, or `undefined` for a file that is unknown or was not shared. */
export function sampleArchive(
	client: Client,
	query: 'get_file' | 'get_unpacked',
	sha256Hash: string,
): Promise<Buffer | undefined> {
	return client.read(YARAIFY, { query, sha256_hash: sha256Hash }, readArchive, {
		timeoutMs: FILE_TIMEOUT_MS,
		keep: () => false,
	});
}
