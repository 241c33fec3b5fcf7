import { createHash } from 'node:crypto';

/** Changing this changes every exported id, and importers would then duplicate everything. */
const NAMESPACE = Buffer.from('6f1d3c0a5b7e4d2c9a48e1b0c7f35d96', 'hex');

/** A version 5 UUID: the same name always gives the same one. */
export function stableUuid(name: string): string {
	const bytes = createHash('sha1').update(NAMESPACE).update(name).digest();
	bytes[6] = (bytes[6] & 0x0f) | 0x50;
	bytes[8] = (bytes[8] & 0x3f) | 0x80;
	return bytes.toString('hex', 0, 16).replace(/^(.{8})(.{4})(.{4})(.{4})/, '$1-$2-$3-$4-');
}
