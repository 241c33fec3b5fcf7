import { hash } from 'node:crypto';

/** Changing this changes every exported id, and importers would then duplicate everything. */
const NAMESPACE = Buffer.from('6f1d3c0a5b7e4d2c9a48e1b0c7f35d96', 'hex');

/** A version 5 UUID: the same name always gives the same one. */
export function stableUuid(name: string): string {
	const bytes = hash('sha1', Buffer.concat([NAMESPACE, Buffer.from(name)]), 'buffer');
	bytes[6] = (bytes[6] & 0x0f) | 0x50;
	bytes[8] = (bytes[8] & 0x3f) | 0x80;
	const hex = bytes.toString('hex');
	return [
		hex.slice(0, 8),
		hex.slice(8, 12),
		hex.slice(12, 16),
		hex.slice(16, 20),
		hex.slice(20, 32),
	].join('-');
}
