import { SCAN_VIEW } from '../../shared/services/yaraify/records/scan';
import { taskResult } from '../../shared/services/yaraify/queries/scans';
import { textField } from '../../shared/fields/field';
import { lowerCaseText } from '../../shared/fields/identifiers';
import { defineOperation } from '../../shared/runtime/operation';
import { foundOrNot, outputFields } from '../../shared/fields/output';
import { waitField, waitForTask, waitTimeout } from './wait';

export const get = defineOperation({
	value: 'get',
	name: 'Get',
	action: 'Get task',
	description: 'Fetch the status and matches of one scan',
	query: 'get_results',
	fields: {
		taskId: textField(
			{
				displayName: 'Task ID',
				placeholder: 'e.g. 00000000-0000-1000-8000-000000000000',
				description: 'The task_id that Scan or Rescan gave',
			},
			// The format is documented only as UUID-like.
			lowerCaseText.refine(
				(id) => /^[\da-f][\da-f-]{0,35}$/.test(id),
				'must be a task ID, which looks like a UUID',
			),
		),
		wait: waitField(false),
		...outputFields(SCAN_VIEW),
	},
	options: { waitTimeout },
	async run(input, { client }) {
		const now = await taskResult(client, input.taskId);
		const waits = input.wait && now?.fields.task_status === 'queued';
		const result = waits ? await waitForTask(client, input.taskId, input.options.waitTimeout) : now;
		return foundOrNot(result, SCAN_VIEW, input, { task_id: input.taskId });
	},
});
