import type { IDataObject } from 'n8n-workflow';
import { z } from 'zod';

import { anyId, count, text, time, viewOf, type Normalized } from '../../../base/records';
import { fileSchema } from './file';
import { findingsSchema, mergeMatches, type Findings, type Matches } from './matches';
import { summarizeScan } from './scanSummary';

const parameters = z.object({ clamav_scan: count, unpack: count }).nullish().catch(undefined);

/** A result spells two of a file's fields in its own way. */
export const metadataSchema = fileSchema.extend({
	file_name: text,
	file_type_mime: text,
	sha3_384: text,
});
const metadata = z.preprocess((value) => value ?? {}, metadataSchema);

export const taskResultSchema = findingsSchema.extend({
	static_results: findingsSchema.shape.static_results.unwrap(),
	scan_parameters: parameters,
	yaraify_parameters: parameters,
	metadata,
});

const pastTaskSchema = findingsSchema.extend({
	task_id: anyId,
	task_status: text,
	time_stamp: time,
	file_name: text,
	task_parameters: parameters,
	yaraify_parameters: parameters,
});

export const fileHistorySchema = z.object({ metadata, tasks: z.array(pastTaskSchema).nullable() });

type Metadata = z.infer<typeof metadataSchema>;

export type Scan = Matches &
	Omit<Metadata, 'file_type_mime' | 'sha3_384'> & {
		task_id: string | null;
		task_status: 'queued' | 'processed';
		scanned_at: string | null;
		/** Whether a scan was told to unpack the file. */
		unpack_ran: boolean;
		summary: string;
	};

function findings(
	task: z.infer<typeof findingsSchema>,
	used: z.infer<typeof parameters>,
): Findings {
	const clamavScan = used?.clamav_scan ?? (task.clamav_results ? 1 : 0);
	return { ...task, clamavOff: clamavScan === 0, unpackOn: used?.unpack === 1 };
}

function scanOf(
	taskId: string | null,
	{ file_type_mime, sha3_384, ...file }: Metadata,
	tasks: Findings[],
	scannedAt: string | null,
): Scan {
	const matches = mergeMatches(tasks);
	return {
		...file,
		mime_type: file.mime_type ?? file_type_mime,
		sha3_384_hash: file.sha3_384_hash ?? sha3_384,
		task_id: taskId,
		task_status: tasks.length > 0 ? 'processed' : 'queued',
		scanned_at: scannedAt,
		...matches,
		unpack_ran: tasks.some(({ unpackOn }) => unpackOn) || Boolean(matches.unpacked_files?.length),
		summary: summarizeScan(matches, scannedAt),
	};
}

/** `file` is whatever the service already said about the file. */
export function queuedScan(taskId: string, file: IDataObject): Scan {
	return scanOf(taskId, metadata.parse(file), [], null);
}

export function processedScan(taskId: string, result: z.infer<typeof taskResultSchema>): Scan {
	const scannedAt = result.metadata.last_seen ?? result.metadata.first_seen;
	const used = result.scan_parameters ?? result.yaraify_parameters;
	return scanOf(taskId, result.metadata, [findings(result, used)], scannedAt);
}

/** All finished tasks of a file as one result, under the id and time of the latest. */
export function mergedScan(history: z.infer<typeof fileHistorySchema>): Scan {
	const tasks = (history.tasks ?? []).toSorted((a, b) =>
		(b.time_stamp ?? '').localeCompare(a.time_stamp ?? ''),
	);
	const finished = tasks.filter(
		(task) => task.task_status !== 'queued' && (task.static_results ?? task.clamav_results),
	);
	const latest = finished.at(0) ?? tasks.at(0);
	return scanOf(
		latest?.task_id ?? null,
		{ ...history.metadata, file_name: history.metadata.file_name ?? latest?.file_name ?? null },
		finished.map((task) => findings(task, task.task_parameters ?? task.yaraify_parameters)),
		finished.at(0)?.time_stamp ?? null,
	);
}

export const SCAN_VIEW = viewOf<Scan>(queuedScan('', {}), [
	'task_id',
	'task_status',
	'file_name',
	'sha256_hash',
	'mime_type',
	'yara_matches',
	'masked_match_count',
	'clamav_matches',
	'matched',
	'unpacked_files',
	'scanned_at',
	'summary',
]);

/** Adds what is known about the file from elsewhere, since a task's result may leave it out. */
export function withFile(
	{ raw, fields }: Normalized<Scan>,
	file: { file_name: string | null; sha256_hash: string | null },
): Normalized<Scan> {
	const known = {
		file_name: file.file_name ?? fields.file_name,
		sha256_hash: file.sha256_hash ?? fields.sha256_hash,
	};
	return { raw: { task_id: fields.task_id, ...known, ...raw }, fields: { ...fields, ...known } };
}
