import type { IDataObject } from 'n8n-workflow';

import { confirmation, notEmpty, readKeyedList, unexpectedAnswer } from '../../api/answers';
import type { Client } from '../../api/client';
import { normalizedBy, type Normalized, type RecordList } from '../../base/records';
import { FalsePositiveIndex } from '../../policy/falsePositives';
import { SharedCache } from '../../transport/sharedCache';
import { falsePositiveSchema, type FalsePositive } from './falsePositive';
import { HUNTING } from './service';

/** Oldest first. This answer has no envelope. */
export function falsePositives(client: Client): Promise<RecordList<Normalized<FalsePositive>>> {
	return client.read(HUNTING, { query: 'get_fplist', format: 'json' }, (answer) =>
		readKeyedList(answer, answer.json, 'removal_id', normalizedBy(falsePositiveSchema)),
	);
}

export function falsePositivesCsv(client: Client): Promise<Buffer> {
	return client.read(HUNTING, { query: 'get_fplist', format: 'csv' }, (answer) => {
		const lines = new TextDecoder().decode(answer.body).split('\n');
		const header = lines.find((line) => line.trim() !== '' && !line.startsWith('#'));
		if (answer.json === undefined && header?.includes('entry_value')) return answer.body;
		throw unexpectedAnswer(answer, 'It is not the CSV list');
	});
}

export async function fetchFalsePositiveIndex(client: Client): Promise<FalsePositiveIndex> {
	const { records } = notEmpty(await falsePositives(client), 'The false-positive list');
	return await FalsePositiveIndex.of(records.map(({ fields }) => fields));
}

const checks = new SharedCache<FalsePositiveIndex>();

/** The list as a check on other results, kept for 5 minutes. */
export function falsePositiveCheck(client: Client): Promise<FalsePositiveIndex> {
	return client.cached(checks, HUNTING, fetchFalsePositiveIndex);
}

export function forgetFalsePositiveCheck(client: Client): void {
	checks.forget(client.accountWith(HUNTING));
}

export function createCollection(
	client: Client,
	collection: { collection_name: string; description: string | undefined; anonymous: number },
): Promise<IDataObject> {
	return client.write(HUNTING, { query: 'create_collection', ...collection }, confirmation);
}
