import type { IDataObject } from 'n8n-workflow';
import { z } from 'zod';

import { Failure } from '../../../failure';
import type { RequestLimits } from '../../../transport/session';
import { dataList, parseAnswer } from '../../../api/answers';
import type { Client } from '../../../api/client';
import {
	fileHistorySchema,
	mergedScan,
	processedScan,
	queuedScan,
	taskResultSchema,
	type Scan,
} from '../records/scan';
import { taskSchema, type Task } from '../records/task';
import { anyId, rawRecord, shaping, type Shaped } from '../../../records';
import type { Answer, Service } from '../../../api/statuses';
import { encodeRequest } from '../../../api/wireNames';
import { YARAIFY } from '../service';

/** `list_tasks` covers the last 24 hours and stops here. */
export const MAX_TASKS = 250;

function catalogToken(client: Client): { 'malpedia-token': string | undefined } {
	return { 'malpedia-token': client.credential.catalogToken || undefined };
}

function rawData(answer: Answer): IDataObject {
	return (answer.json as { data: IDataObject }).data;
}

const withTaskId = rawRecord({ task_id: anyId });
const acceptedTask = z.union([
	z.object({ data: withTaskId }).transform(({ data }) => data),
	withTaskId,
]);

export type QueuedScan = Shaped<Scan & { task_id: string }>;

/** What comes when a file is skipped as known or noisy is undocumented, so any task id will do. */
const UPLOADS: Service = { ...YARAIFY, successShape: acceptedTask };

function readAcceptedTask(answer: Answer): QueuedScan {
	if (answer.empty) {
		throw new Failure(
			'refused',
			'YARAify does not have this file',
			'Upload it with Scan instead.',
			{
				code: answer.status ?? '',
			},
		);
	}
	const raw = parseAnswer(YARAIFY, answer, acceptedTask);
	const taskId = String(raw.task_id);
	return { raw, fields: { ...queuedScan(taskId, raw), task_id: taskId } };
}

export interface Submission {
	clamav_scan: number;
	unpack: number;
	share_file: number;
	skip_known: number;
	skip_noisy: number;
	identifier: string | undefined;
}

export function uploadFile(
	client: Client,
	fileName: string,
	content: Buffer,
	submission: Submission,
): Promise<QueuedScan> {
	const settings = Buffer.from(encodeRequest({ ...submission }, client.credential.wireNames));
	const parts = [
		{ name: 'json_data', contentType: 'application/json', content: settings },
		{ name: 'file', fileName, contentType: 'application/octet-stream', content },
	];
	return client.upload(UPLOADS, parts, readAcceptedTask);
}

export function rescanFile(client: Client, hash: string): Promise<QueuedScan> {
	return client.write(YARAIFY, { query: 'rescan_file', hash }, readAcceptedTask);
}

const finishedTask = z.object({ data: taskResultSchema });

/** `undefined` for a task that YARAify does not know. */
export function taskResult(
	client: Client,
	taskId: string,
	limits: RequestLimits = {},
): Promise<Shaped<Scan> | undefined> {
	const read = (answer: Answer): Shaped<Scan> | undefined => {
		if (answer.empty) return undefined;
		if (
			answer.status === 'queued' ||
			(answer.status && (rawData(answer) as unknown) === 'queued')
		) {
			return { raw: { task_id: taskId, task_status: 'queued' }, fields: queuedScan(taskId, {}) };
		}
		const { data } = parseAnswer(YARAIFY, answer, finishedTask);
		return { raw: rawData(answer), fields: processedScan(taskId, data) };
	};
	const query = { query: 'get_results', task_id: taskId, ...catalogToken(client) };
	return client.read(YARAIFY, query, read, { ...limits, keep: isSettled });
}

const knownFile = z.object({ data: fileHistorySchema });

export function fileHistory(client: Client, hash: string): Promise<Shaped<Scan> | undefined> {
	const read = (answer: Answer): Shaped<Scan> | undefined => {
		if (answer.empty) return undefined;
		const { data } = parseAnswer(YARAIFY, answer, knownFile);
		return { raw: rawData(answer), fields: mergedScan(data) };
	};
	const query = { query: 'lookup_hash', search_term: hash, ...catalogToken(client) };
	return client.read(YARAIFY, query, read, { keep: isSettled });
}

function isSettled(scan: Shaped<Scan> | undefined): boolean {
	return scan?.fields.task_status !== 'queued';
}

const readTasks = dataList(
	YARAIFY,
	z.union([
		z.array(rawRecord({ task_id: anyId, task_status: z.string() }).transform(shaping(taskSchema))),
		z.literal('no results').transform(() => []),
	]),
);

export function listTasks(
	client: Client,
	identifier: string,
	status: string | undefined,
): Promise<Array<Shaped<Task>>> {
	return client.read(YARAIFY, { query: 'list_tasks', identifier, task_status: status }, readTasks);
}

const withIdentifier = z.object({ identifier: z.string().min(1) });
const newIdentifier = z.union([
	withIdentifier,
	z.object({ data: withIdentifier }).transform(({ data }) => data),
]);

export function createIdentifier(client: Client): Promise<{ identifier: string }> {
	return client.write(YARAIFY, { query: 'generate_identifier' }, (answer) =>
		parseAnswer(YARAIFY, answer, newIdentifier),
	);
}
