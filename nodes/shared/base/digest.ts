import { createHash } from 'node:crypto';

import { nextTurn, turnIsOver } from './turns';

const SLICE_BYTES = 4 * 1024 * 1024;

export function sha256(content: Buffer | string, encoding: 'hex' | 'base64url' = 'hex'): string {
	return createHash('sha256').update(content).digest(encoding);
}

/** For a file, which may be large. */
export async function sha256InTurns(content: Buffer): Promise<string> {
	const hash = createHash('sha256');
	for (let start = 0; start < content.length; start += SLICE_BYTES) {
		if (turnIsOver()) await nextTurn();
		hash.update(content.subarray(start, start + SLICE_BYTES));
	}
	return hash.digest('hex');
}
