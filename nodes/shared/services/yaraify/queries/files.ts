import { readList } from '../../../api/answers';
import type { Client } from '../../../api/client';
import { cappedAt, normalizedBy, type Normalized, type RecordList } from '../../../base/records';
import type { RequestLimits } from '../../../transport/session';
import { listedFileSchema, type KnownFile } from '../records/file';
import { YARAIFY } from '../service';

/** Above this, `result_max` silently becomes 25. */
export const MAX_FILES = 1000;

export function searchFiles(
	client: Client,
	query: string,
	term: string,
	limit: number,
	limits?: RequestLimits,
): Promise<RecordList<Normalized<KnownFile>>> {
	return client.read(
		YARAIFY,
		{ query, search_term: term, result_max: limit },
		async (answer) => cappedAt(MAX_FILES, await readList(answer, normalizedBy(listedFileSchema))),
		limits,
	);
}
