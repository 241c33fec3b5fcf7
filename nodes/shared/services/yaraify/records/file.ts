import { z } from 'zod';

import { count, text, time, viewOf } from '../../../base/records';

export const fileSchema = z.object({
	sha256_hash: text,
	md5_hash: text,
	sha1_hash: text,
	sha3_384_hash: text,
	file_size: count,
	mime_type: text,
	first_seen: time,
	last_seen: time,
	sightings: count,
	imphash: text,
	ssdeep: text,
	tlsh: text,
	telfhash: text,
	gimphash: text,
	dhash_icon: text,
});

export const listedFileSchema = fileSchema.extend({ sha256_hash: z.string().min(1) });

export type KnownFile = z.infer<typeof listedFileSchema>;

export const FILE_VIEW = viewOf<KnownFile>(listedFileSchema.shape, [
	'sha256_hash',
	'md5_hash',
	'sha1_hash',
	'file_size',
	'mime_type',
	'first_seen',
	'last_seen',
	'sightings',
	'imphash',
	'tlsh',
]);
