import type { IDataObject } from 'n8n-workflow';
import { z } from 'zod';

import { contentOf, parseAnswer, type Answer } from '../../shared/api/answers';
import { Failure } from '../../shared/base/failure';
import { anyId, type Normalized } from '../../shared/base/records';
import { queuedScan, type Scan } from '../../shared/services/yaraify/records/scan';

const withTaskId = z.object({ task_id: anyId });

export const acceptedTask = z.union([
	z.object({ data: withTaskId }).transform(({ data }) => data),
	withTaskId,
]);

/** The answer to an upload or a rescan. */
export function readAcceptedTask(answer: Answer): Normalized<Scan> {
	if (answer.empty) {
		const [advice, code] = ['Upload it with Scan instead.', answer.status ?? ''];
		throw new Failure('refused', 'YARAify does not have this file', advice, { code });
	}
	const { task_id: taskId } = parseAnswer(answer, acceptedTask);
	const data = contentOf(answer);
	const raw = (withTaskId.safeParse(data).success ? data : answer.json) as IDataObject;
	return { raw, fields: queuedScan(taskId, raw) };
}
