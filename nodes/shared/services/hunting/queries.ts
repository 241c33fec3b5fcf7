import type { IDataObject } from 'n8n-workflow';
import { z } from 'zod';

import { sha256 } from '../../digest';
import { FalsePositiveIndex } from '../../indicators/match/falsePositives';
import { ProcessCache } from '../../transport/processCache';
import { confirmation, parseAnswer, unexpectedAnswer } from '../../api/answers';
import type { Client } from '../../api/client';
import { shapeFalsePositive, type FalsePositive } from './falsePositive';
import { keyedRecords, numericText, rawRecord } from '../../records';
import type { Service } from '../../api/statuses';

const HUNTING: Service = {
	name: 'Hunting',
	address: 'huntingBaseUrl',
	statuses: { ok: 'ok', success: 'ok', inserted: 'ok' },
};

/** This answer has no envelope. */
const falsePositiveList = keyedRecords(
	'removal_id',
	numericText,
	rawRecord({ entry_value: z.string().nullable() }),
);

export function falsePositives(client: Client): Promise<IDataObject[]> {
	return client.read(HUNTING, { query: 'get_fplist', format: 'json' }, (answer) =>
		parseAnswer(HUNTING, answer, falsePositiveList),
	);
}

export function falsePositivesCsv(client: Client): Promise<Buffer> {
	return client.read(HUNTING, { query: 'get_fplist', format: 'csv' }, (answer) => {
		const lines = new TextDecoder().decode(answer.body).split('\n');
		const header = lines.find((line) => line.trim() !== '' && !line.startsWith('#'));
		if (answer.json === undefined && header?.includes('entry_value')) return answer.body;
		throw unexpectedAnswer(HUNTING, answer, 'It is not the CSV list');
	});
}

export type FalsePositiveCheck = FalsePositiveIndex<FalsePositive>;

const checks = new ProcessCache<FalsePositiveCheck>();

function cacheKey({ credential }: Client): string {
	return sha256(`${credential.huntingBaseUrl} ${credential.authKey}`);
}

export function forgetFalsePositiveCheck(client: Client): void {
	checks.forget(cacheKey(client));
}

/** The list as a check on other results: fetched once a run, and kept per address and key. */
export function falsePositiveCheck(client: Client): Promise<FalsePositiveCheck> {
	const { session } = client;
	return session.share('false-positive check', () =>
		checks.get(cacheKey(client), session, async () => {
			const entries = await falsePositives(client);
			return new FalsePositiveIndex(entries.map((entry) => shapeFalsePositive(entry).fields));
		}),
	);
}

export function createCollection(
	client: Client,
	collection: { collection_name: string; description: string | undefined; anonymous: number },
): Promise<IDataObject> {
	return client.write(HUNTING, { query: 'create_collection', ...collection }, (answer) =>
		confirmation(HUNTING, answer),
	);
}
