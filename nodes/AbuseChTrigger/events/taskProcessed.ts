import type { Client } from '../../shared/api/client';
import { Failure, rethrowWith } from '../../shared/base/failure';
import { optionsField, someText, switchField, textField } from '../../shared/fields/field';
import { outputFields, present } from '../../shared/fields/output';
import type { Normalized } from '../../shared/base/records';
import { IDENTIFIER } from '../../shared/services/yaraify/identifier';
import { listTasks, taskResult } from '../../shared/services/yaraify/queries/scans';
import { SCAN_VIEW, withFile, type Scan } from '../../shared/services/yaraify/records/scan';
import { TASK_VIEW, type Task } from '../../shared/services/yaraify/records/task';
import { DAY_MS, HOUR_MS } from '../../shared/base/time';
import { defineEvent, type Watch } from '../event';
import { fetchEach, ONE_SHORT_TRY } from '../fetchEach';
import { LATEST_IDS } from '../seen';

type ListedTask = Normalized<Task> & { scan?: Normalized<Scan> };

async function withScan(client: Client, task: ListedTask): Promise<ListedTask | undefined> {
	const { task_id } = task.fields;
	const scan = await taskResult(client, task_id, ONE_SHORT_TRY).catch(rethrowWith({ task_id }));
	if (!scan)
		throw new Failure('refused', 'YARAify lists a task but has no results for it', '', { task_id });
	if (scan.fields.task_status !== 'processed') return undefined;
	return { ...task, scan: withFile(scan, task.fields) };
}

export const taskProcessed = defineEvent({
	value: 'taskProcessed',
	name: 'Task Processed',
	action: 'On task processed',
	description: 'A YARAify scan made with your identifier finishes',
	fields: {
		identifier: textField(IDENTIFIER, someText),
		...outputFields(SCAN_VIEW),
		options: optionsField({
			includeResults: switchField({
				displayName: 'Include Results',
				default: true,
				description: "Whether to fetch each task's matches",
			}),
		}),
	},
	watch: ({ identifier, options, ...choice }): Watch<ListedTask> => ({
		subject: identifier,
		retention: { ...LATEST_IDS, days: 2 },
		windowMs: DAY_MS,
		// A task's time is that of its upload, after which it may wait in the queue.
		latenessMs: 3 * HOUR_MS,
		// A queued task is not recorded, so it is new when it finishes.
		async fetch({ client, isSeen }) {
			const { doubtful, ...list } = await listTasks(client, identifier, 'processed');
			const records = list.records.filter(({ fields }) => fields.task_status === 'processed');
			// A task has only its file's time, which is a weak guide. So only a first list is distrusted.
			const isComplete = !doubtful && (isSeen !== undefined || records.length === 0);
			return [{ ...list, records: records.reverse(), status: isComplete ? 'complete' : undefined }];
		},
		idOf: ({ fields }) => fields.task_id,
		timeOf: ({ scan }) => scan?.fields.scanned_at,
		prepare: (poll, tasks) =>
			options.includeResults
				? fetchEach(
						poll,
						tasks,
						({ fields }) => `the task ${fields.task_id}`,
						(task) => withScan(poll.client, task),
					)
				: tasks,
		toItems: ({ records }) =>
			records.map((task) =>
				task.scan ? present(task.scan, SCAN_VIEW, choice) : present(task, TASK_VIEW, choice),
			),
	}),
});
