/** A simplified malware sample, whichever service it comes from. */
export type SampleFields = Record<'sha256_hash' | 'link', string> &
	Record<'md5_hash' | 'file_name' | 'file_type' | 'signature' | 'first_seen', string | null> & {
		file_size: number | null;
		tags: string[];
	};

export const SAMPLE_KEYS = [
	'sha256_hash',
	'md5_hash',
	'file_name',
	'file_type',
	'file_size',
	'signature',
	'first_seen',
	'tags',
	'link',
] as const;

/** Checked, because it becomes part of a link. */
export function sha256Of(value: unknown): string | undefined {
	return typeof value === 'string' && /^[\da-f]{64}$/i.test(value)
		? value.toLowerCase()
		: undefined;
}

/** False when the record names a hash of that kind, and it is another file's. */
export function isFileWithHash(record: Record<string, unknown>, hash: string): boolean {
	const own = [record.md5_hash, record.sha1_hash, record.sha256_hash, record.sha3_384_hash].find(
		(value): value is string => typeof value === 'string' && value.length === hash.length,
	);
	return own === undefined || own.toLowerCase() === hash;
}
