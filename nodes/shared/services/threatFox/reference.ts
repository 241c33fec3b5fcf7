import { z } from 'zod';

import { text, textList, time, viewOf } from '../../base/records';

export const familySchema = z.object({
	malware: z.string(),
	malware_printable: text,
	malware_alias: textList,
});
export type Family = z.infer<typeof familySchema>;
export const FAMILY_VIEW = viewOf<Family>(familySchema.shape);

export const iocTypeSchema = z.object({
	id: z.coerce.string(),
	ioc_type: z.string(),
	fk_threat_type: z.string(),
	description: text,
});
export type IocType = z.infer<typeof iocTypeSchema>;
export const IOC_TYPE_VIEW = viewOf<IocType>(iocTypeSchema.shape);

export const tagSchema = z.object({
	tag: z.string(),
	first_seen: time,
	last_seen: time,
	color: text,
});
export type Tag = z.infer<typeof tagSchema>;
export const TAG_VIEW = viewOf<Tag>(tagSchema.shape);
