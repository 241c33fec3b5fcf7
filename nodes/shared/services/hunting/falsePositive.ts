import type { IDataObject } from 'n8n-workflow';
import { z } from 'zod';

import { hostToBlock } from '../../indicators/match/iocValue';
import { anyId, text, time, type Shaped, type View } from '../../records';

export const falsePositiveSchema = z.object({
	removal_id: anyId,
	time_stamp: time,
	platform: text,
	entry_type: text,
	entry_value: text,
	removed_by: text,
	removal_notes: text,
});

export type FalsePositive = z.infer<typeof falsePositiveSchema> & { host: string | null };

export function shapeFalsePositive(raw: IDataObject): Shaped<FalsePositive> {
	const entry = falsePositiveSchema.parse(raw);
	const host = hostToBlock(entry.entry_value ?? '', entry.entry_type);
	return { raw, fields: { ...entry, host } };
}

export const FALSE_POSITIVE_VIEW: View<FalsePositive> = {
	simplified: [
		'removal_id',
		'time_stamp',
		'platform',
		'entry_type',
		'entry_value',
		'host',
		'removed_by',
		'removal_notes',
	],
	more: [],
};
