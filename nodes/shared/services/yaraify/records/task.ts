import { z } from 'zod';

import { anyId, text, type View } from '../../../base/records';

export const taskSchema = z.object({
	task_id: anyId,
	task_status: z.string(),
	file_name: text,
	sha256_hash: text,
	md5_hash: text,
});

export type Task = z.infer<typeof taskSchema>;

export const TASK_VIEW: View<Task> = {
	simplified: ['task_id', 'task_status', 'file_name', 'sha256_hash', 'md5_hash'],
	more: [],
};
