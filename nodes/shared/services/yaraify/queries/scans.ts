import type { IDataObject } from 'n8n-workflow';
import { z } from 'zod';

import {
	contentOf,
	parseAnswer,
	readList,
	unexpectedAnswer,
	type Answer,
} from '../../../api/answers';
import type { Client } from '../../../api/client';
import { cappedAt, normalizedBy, type Normalized, type RecordList } from '../../../base/records';
import { isFileWithHash } from '../../../base/sample';
import type { RequestLimits } from '../../../transport/session';
import {
	fileHistorySchema,
	mergedScan,
	processedScan,
	queuedScan,
	taskResultSchema,
	type Scan,
} from '../records/scan';
import { taskSchema, type Task } from '../records/task';
import { YARAIFY } from '../service';

/** `list_tasks` covers the last 24 hours and stops here. */
export const MAX_TASKS = 250;

function catalogToken(client: Client): { 'malpedia-token': string | undefined } {
	return { 'malpedia-token': client.credential.catalogToken || undefined };
}

const finishedTask = z.object({ data: taskResultSchema });

/** `undefined` for a task that YARAify does not know. */
export function taskResult(
	client: Client,
	taskId: string,
	limits: RequestLimits = {},
): Promise<Normalized<Scan> | undefined> {
	const read = (answer: Answer): Normalized<Scan> | undefined => {
		if (answer.empty) return undefined;
		if (answer.status === 'queued' || contentOf(answer) === 'queued') {
			return { raw: { task_id: taskId, task_status: 'queued' }, fields: queuedScan(taskId, {}) };
		}
		const { data } = parseAnswer(answer, finishedTask);
		return { raw: contentOf(answer) as IDataObject, fields: processedScan(taskId, data) };
	};
	const query = { query: 'get_results', task_id: taskId, ...catalogToken(client) };
	return client.read(YARAIFY, query, read, { ...limits, keep: isSettled });
}

const knownFile = z.object({ data: fileHistorySchema });

export function fileHistory(client: Client, hash: string): Promise<Normalized<Scan> | undefined> {
	const read = (answer: Answer): Normalized<Scan> | undefined => {
		if (answer.empty) return undefined;
		const fields = mergedScan(parseAnswer(answer, knownFile).data);
		if (isFileWithHash(fields, hash)) return { raw: contentOf(answer) as IDataObject, fields };
		throw unexpectedAnswer(answer, 'It is about another file');
	};
	const query = { query: 'lookup_hash', search_term: hash, ...catalogToken(client) };
	return client.read(YARAIFY, query, read, { keep: isSettled });
}

function isSettled(scan: Normalized<Scan> | undefined): boolean {
	return scan?.fields.task_status !== 'queued';
}

export interface TaskList extends RecordList<Normalized<Task>> {
	/** Empty, but not in the words that the service is known to use for that. */
	doubtful: boolean;
}

async function readTasks(answer: Answer): Promise<TaskList> {
	const none = contentOf(answer) === 'no results';
	const list = await readList(none ? { ...answer, empty: true } : answer, normalizedBy(taskSchema));
	return { ...cappedAt(MAX_TASKS, list), doubtful: answer.empty === true };
}

export function listTasks(
	client: Client,
	identifier: string,
	status: string | undefined,
): Promise<TaskList> {
	return client.read(YARAIFY, { query: 'list_tasks', identifier, task_status: status }, readTasks);
}
