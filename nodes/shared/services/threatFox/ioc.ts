import type { IDataObject } from 'n8n-workflow';
import { z } from 'zod';

import { hostToBlock } from '../../indicators/match/iocValue';
import {
	anyId,
	commaList,
	count,
	flag,
	numericId,
	rawRecord,
	text,
	textList,
	time,
	type Schema,
	type Shaped,
	type View,
} from '../../records';

export const rawIoc = rawRecord({ id: numericId, ioc: z.string() });
export type RawIoc = z.infer<typeof rawIoc>;

const credit = z.object({ credits_from: text, credits_amount: count });
const sample = z.object({
	time_stamp: time,
	md5_hash: text,
	sha256_hash: text,
	malware_bazaar: text,
});

function listOf<T>(entry: Schema<T>): Schema<T[]> {
	return z
		.array(entry)
		.nullish()
		.transform((entries) => entries ?? [])
		.catch(() => []);
}

export const iocSchema = z.object({
	id: anyId,
	ioc: z.string(),
	ioc_type: text,
	ioc_type_desc: text,
	threat_type: text,
	threat_type_desc: text,
	malware: text,
	malware_printable: text,
	malware_alias: commaList,
	malware_malpedia: text,
	confidence_level: count,
	is_compromised: flag,
	first_seen: time,
	last_seen: time,
	reference: text,
	reporter: text,
	tags: textList,
	comment: text,
	sightings: count,
	credits: listOf(credit),
	malware_samples: listOf(sample),
});

export type Ioc = z.infer<typeof iocSchema> & { host: string | null; link: string };

export function shapeIoc(raw: IDataObject): Shaped<Ioc> {
	const ioc = iocSchema.parse(raw);
	const host = hostToBlock(ioc.ioc, ioc.ioc_type);
	return { raw, fields: { ...ioc, host, link: `https://threatfox.abuse.ch/ioc/${ioc.id}/` } };
}

export const IOC_VIEW: View<Ioc> = {
	simplified: [
		'id',
		'ioc',
		'ioc_type',
		'host',
		'threat_type',
		'malware',
		'malware_printable',
		'confidence_level',
		'is_compromised',
		'first_seen',
		'tags',
		'link',
	],
	more: [
		'comment',
		'credits',
		'ioc_type_desc',
		'last_seen',
		'malware_alias',
		'malware_malpedia',
		'malware_samples',
		'reference',
		'reporter',
		'sightings',
		'threat_type_desc',
	],
};
