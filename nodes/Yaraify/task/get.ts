import { SCAN_VIEW, withFile } from '../../shared/services/yaraify/records/scan';
import { listTasks, taskResult } from '../../shared/services/yaraify/queries/scans';
import { IDENTIFIER } from '../../shared/services/yaraify/identifier';
import { optionalTextField, textField } from '../../shared/fields/field';
import { lowerCaseText } from '../../shared/fields/identifiers';
import { defineOperation } from '../../shared/runtime/operation';
import { foundOrNot, outputFields } from '../../shared/fields/output';
import { outcomeOf, waitField, waitTimeout } from './wait';

export const get = defineOperation({
	value: 'get',
	name: 'Get',
	action: 'Get task',
	description: 'Fetch the status and matches of one scan',
	query: 'get_results, list_tasks',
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
	options: {
		identifier: optionalTextField({
			...IDENTIFIER,
			description:
				"The identifier that the scan was made with. YARAify's result may lack the file's hash, which this adds for a task of the last 24 hours.",
		}),
		waitTimeout,
	},
	async run(input, { client }) {
		const now = await taskResult(client, input.taskId);
		let result = now && (await outcomeOf(client, now, input));
		if (result && input.options.identifier) {
			const { records } = await listTasks(client, input.options.identifier, undefined);
			const task = records.find(({ fields }) => fields.task_id === input.taskId);
			if (task) result = withFile(result, task.fields);
		}
		return foundOrNot(result, SCAN_VIEW, input, { task_id: input.taskId });
	},
});
