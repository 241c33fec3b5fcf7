import { choiceField, someText, textField } from '../../shared/fields/field';
import { listFields } from '../../shared/fields/output';
import { defineOperation } from '../../shared/runtime/operation';
import { cappedResults } from '../../shared/services/feedResults';
import { IDENTIFIER } from '../../shared/services/yaraify/identifier';
import { listTasks, MAX_TASKS } from '../../shared/services/yaraify/queries/scans';
import { TASK_VIEW } from '../../shared/services/yaraify/records/task';
import { YARAIFY } from '../../shared/services/yaraify/service';

export const getAll = defineOperation({
	value: 'getAll',
	name: 'Get Many',
	action: 'Get many tasks',
	description: 'List up to 250 scans of the last 24 hours made with an identifier',
	query: 'list_tasks',
	fields: { identifier: textField(IDENTIFIER, someText), ...listFields(TASK_VIEW, MAX_TASKS) },
	options: {
		taskStatus: choiceField(
			{ displayName: 'Task Status', default: '', description: 'Only tasks with this status' },
			[
				{ name: 'Any', value: '' },
				{ name: 'Processed', value: 'processed' },
				{ name: 'Queued', value: 'queued' },
			],
		),
	},
	async run(input, { client }) {
		const tasks = await listTasks(client, input.identifier, input.options.taskStatus || undefined);
		return cappedResults(YARAIFY, TASK_VIEW, tasks, input, client);
	},
});
