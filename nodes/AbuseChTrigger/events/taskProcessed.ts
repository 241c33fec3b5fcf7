import type { Client } from '../../shared/api/client';
import { Failure, rethrowWith } from '../../shared/base/failure';
import { optionsField, someText, switchField, textField } from '../../shared/fields/field';
import { outputFields, present, type OutputChoice } from '../../shared/fields/output';
import type { Normalized } from '../../shared/base/records';
import { IDENTIFIER } from '../../shared/services/yaraify/identifier';
import { listTasks, MAX_TASKS, taskResult } from '../../shared/services/yaraify/queries/scans';
import { SCAN_VIEW, withFile, type Scan } from '../../shared/services/yaraify/records/scan';
import { TASK_VIEW, type Task } from '../../shared/services/yaraify/records/task';
import { DAY_MS } from '../../shared/base/time';
import { predates } from '../baselines';
import { defineEvent, type PollFacts, type Prepared, type Watch } from '../event';
import { fetchEach, ONE_SHORT_TRY } from '../fetchEach';
import { TEXT_IDS } from '../idCodec';

async function resultOf(client: Client, task: Task): Promise<Normalized<Scan> | undefined> {
	const result = await taskResult(client, task.task_id, ONE_SHORT_TRY);
	if (result) return result.fields.task_status === 'processed' ? withFile(result, task) : undefined;
	throw new Failure(
		'refused',
		'YARAify lists a task but has no results for it',
		'The next poll asks again.',
	);
}

async function withResults(
	client: Client,
	tasks: Array<Normalized<Task>>,
	{ emptySince }: PollFacts,
	choice: OutputChoice,
): Promise<Prepared<Normalized<Task>>> {
	const results = await fetchEach(
		client,
		tasks,
		({ fields }) => fields.task_id,
		({ fields }) => resultOf(client, fields).catch(rethrowWith({ task_id: fields.task_id })),
	);
	return {
		postponed: new Set(tasks.filter((task) => !results.has(task))),
		toItems: (ready) =>
			ready
				.flatMap((task) => results.get(task) ?? [])
				.filter(({ fields }) => !predates(emptySince, fields.scanned_at))
				.map((result) => present(result, SCAN_VIEW, choice)),
	};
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
	watch: ({ identifier, options, ...choice }): Watch<Normalized<Task>> => ({
		subject: identifier,
		retention: { codec: TEXT_IDS, days: 2, maxIds: 5000 },
		windowMs: DAY_MS,
		cap: MAX_TASKS,
		// A queued task is not recorded, so it is new when it finishes.
		async fetch(client) {
			const { records, unreadable, doubtful } = await listTasks(client, identifier, 'processed');
			const processed = records.filter(({ fields }) => fields.task_status === 'processed');
			return [{ records: processed.reverse(), unreadable, confirmedEmpty: !doubtful }];
		},
		idOf: ({ fields }) => fields.task_id,
		prepare: (client, tasks, facts) =>
			options.includeResults
				? withResults(client, tasks, facts, choice)
				: { toItems: (ready) => ready.map((task) => present(task, TASK_VIEW, choice)) },
	}),
});
