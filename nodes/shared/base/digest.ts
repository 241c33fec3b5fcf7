import { createHash } from 'node:crypto';

import { inSlices, type Chunks } from './slices';

export function sha256(content: Buffer | string, encoding: 'hex' | 'base64url' = 'hex'): string {
	return createHash('sha256').update(content).digest(encoding);
}

/** For a file, which may be large. */
export async function digestOf(chunks: Chunks): Promise<{ hash: string; size: number }> {
	const hash = createHash('sha256');
	let size = 0;
	for await (const slice of inSlices(chunks)) {
		hash.update(slice);
		size += slice.length;
	}
	return { hash: hash.digest('hex'), size };
}
