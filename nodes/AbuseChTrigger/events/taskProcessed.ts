import type { IDataObject, Logger } from 'n8n-workflow';

import type { Client } from '../../shared/api/client';
import { SCAN_VIEW, withFile } from '../../shared/services/yaraify/records/scan';
import type { Task } from '../../shared/services/yaraify/records/task';
import { listTasks, MAX_TASKS, taskResult } from '../../shared/services/yaraify/queries/scans';
import { asFailure, Failure } from '../../shared/failure';
import { optionsField, someText, switchField, textField } from '../../shared/fields/field';
import { IDENTIFIER } from '../../shared/fields/identifiers';
import { simplify } from '../../shared/fields/output';
import { DAY_MS, SECOND_MS } from '../../shared/time';
import { defineEvent, type Prepared, type Watch } from '../event';
import { TEXT_IDS } from '../idCodec';

/** The next poll is the retry, so one bad task cannot use up the others' time. */
const ONE_SHORT_TRY = { retries: 0, timeoutMs: 10 * SECOND_MS };

const NO_RESULTS = new Failure(
	'refused',
	'YARAify lists a task but has no results for it',
	'The next poll asks again.',
);

async function withResults(client: Client, tasks: Task[], logger: Logger): Promise<Prepared<Task>> {
	const results = new Map<Task, IDataObject>();
	const failures: Failure[] = [];
	await Promise.all(
		tasks.map(async (task) => {
			try {
				const result = await taskResult(client, task.task_id, ONE_SHORT_TRY);
				if (!result) failures.push(NO_RESULTS.amend({ task_id: task.task_id }));
				if (result?.fields.task_status !== 'processed') return;
				results.set(task, simplify(withFile(result, task).fields, SCAN_VIEW));
			} catch (error) {
				failures.push(asFailure(error).amend({ task_id: task.task_id }));
			}
		}),
	);
	// With nothing to emit, silence would look like "no new tasks".
	if (results.size === 0 && failures.length > 0) throw failures[0];
	if (failures.length > 0) {
		logger.warn(
			`abuse.ch Trigger leaves ${failures.length} task(s) for the next poll: ${failures[0].message}`,
		);
	}
	return {
		postponed: new Set(tasks.filter((task) => !results.has(task))),
		toItems: (ready) => ready.map((task) => results.get(task)).filter((item) => item !== undefined),
	};
}

export const taskProcessed = defineEvent({
	value: 'taskProcessed',
	name: 'Task Processed',
	action: 'On task processed',
	description: 'A YARAify scan made with your identifier finishes',
	fields: {
		identifier: textField(IDENTIFIER, someText),
		options: optionsField({
			includeResults: switchField({
				displayName: 'Include Results',
				default: true,
				description: "Whether to fetch each task's matches",
			}),
		}),
	},
	watch: ({ identifier, options }): Watch<Task> => ({
		subject: identifier,
		retention: { codec: TEXT_IDS, days: 2, maxIds: 5000 },
		windowMs: DAY_MS,
		cap: MAX_TASKS,
		// A queued task is not recorded, so it is new when it finishes.
		async fetch(client) {
			const tasks = (await listTasks(client, identifier, 'processed')).map(({ fields }) => fields);
			return tasks.filter((task) => task.task_status === 'processed').reverse();
		},
		idOf: (task) => task.task_id,
		prepare: (client, tasks, logger) =>
			options.includeResults ? withResults(client, tasks, logger) : { toItems: (ready) => ready },
	}),
});
