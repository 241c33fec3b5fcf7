import { z } from 'zod';

import { text, time, viewOf } from '../../base/records';
import { hostToBlock } from '../../indicators/match/iocValue';

export const falsePositiveSchema = z
	.object({
		removal_id: z.coerce.string().regex(/^\d{1,15}$/),
		time_stamp: time,
		platform: text,
		entry_type: text,
		entry_value: z.string().nullable().pipe(text),
		removed_by: text,
		removal_notes: text,
	})
	.transform((entry) => ({
		...entry,
		host: hostToBlock(entry.entry_value ?? '', entry.entry_type),
	}));

export type FalsePositive = z.infer<typeof falsePositiveSchema>;

export const FALSE_POSITIVE_VIEW = viewOf<FalsePositive>(
	falsePositiveSchema.parse({ removal_id: 0, entry_value: null }),
);
