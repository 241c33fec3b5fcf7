import { z } from 'zod';

import { anyId, text, viewOf } from '../../../base/records';

export const taskSchema = z.object({
	task_id: anyId,
	task_status: z.string(),
	file_name: text,
	sha256_hash: text,
	md5_hash: text,
});

export type Task = z.infer<typeof taskSchema>;

export const TASK_VIEW = viewOf<Task>(taskSchema.shape);
