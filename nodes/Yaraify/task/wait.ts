import type { Client } from '../../shared/api/client';
import type { Scan } from '../../shared/services/yaraify/records/scan';
import type { Normalized } from '../../shared/base/records';
import { taskResult } from '../../shared/services/yaraify/queries/scans';
import { Failure, rethrowWith } from '../../shared/base/failure';
import { numberField, switchField, type Field } from '../../shared/fields/field';
import { SECOND_MS } from '../../shared/base/time';

const FIRST_GAP_MS = SECOND_MS;
const LONGEST_GAP_MS = 15 * SECOND_MS;
/** The last look is taken at the deadline, and needs time to be answered. */
const LAST_LOOK_MS = 10 * SECOND_MS;

export function waitField(byDefault: boolean): Field<boolean> {
	return switchField({
		displayName: 'Wait for Result',
		default: byDefault,
		description:
			'Whether to wait until the task is processed. Without it, a queued task has null for every match field.',
	});
}

export const waitTimeout = numberField(
	{
		displayName: 'Wait Timeout (Seconds)',
		default: 300,
		description: 'How long to wait for a result before failing with the task ID',
	},
	1,
	86_400,
);

async function pollUntilProcessed(
	client: Client,
	taskId: string,
	timeoutSeconds: number,
): Promise<Normalized<Scan>> {
	const deadline = performance.now() + timeoutSeconds * SECOND_MS;
	for (
		let gap = FIRST_GAP_MS;
		performance.now() < deadline;
		gap = Math.min(gap * 1.5, LONGEST_GAP_MS)
	) {
		await client.session.signal.sleep(Math.min(gap, deadline - performance.now()));
		const result = await taskResult(client, taskId, { deadline: deadline + LAST_LOOK_MS });
		if (!result)
			throw new Failure('refused', 'YARAify no longer knows the task', 'Scan the file again.');
		if (result.fields.task_status === 'processed') return result;
	}
	throw new Failure(
		'refused',
		`The task was still queued after ${timeoutSeconds} s`,
		'Fetch it later with Get Task, or raise Wait Timeout.',
		{ code: 'wait_timeout' },
	);
}

/** The scan as it stands, or with `wait` a queued one once it is processed. */
export async function outcomeOf(
	client: Client,
	scan: Normalized<Scan>,
	{ wait, options: { waitTimeout } }: { wait: boolean; options: { waitTimeout: number } },
): Promise<Normalized<Scan>> {
	const { task_id: taskId, task_status: status } = scan.fields;
	if (!wait || !taskId || status === 'processed') return scan;
	// Whatever goes wrong, the error carries the task id: the scan itself goes on.
	return await client.session
		.share(`wait ${taskId} ${waitTimeout}`, () => pollUntilProcessed(client, taskId, waitTimeout))
		.catch(rethrowWith({ task_id: taskId }, `The task ID is ${taskId}.`));
}
