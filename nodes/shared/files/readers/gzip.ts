// eslint-disable-next-line @n8n/community-nodes/no-restricted-imports -- this runs in the reading process
import { createGunzip } from 'node:zlib';

import type { Reader, UnreadReason } from '../reader';

export const gzip: Reader = {
	accepts: (content) => content.toString('hex', 0, 3) === '1f8b08',
	async *read({ name, content }, budget) {
		const { maxBytes } = budget;
		const chunks: Buffer[] = [];
		let bytes = 0;
		let reason: UnreadReason | undefined;
		try {
			for await (const chunk of createGunzip().end(content) as AsyncIterable<Buffer>) {
				bytes += chunk.length;
				if (bytes > maxBytes) reason = 'too_large';
				if (reason) break;
				chunks.push(chunk);
			}
		} catch {
			reason = 'damaged';
		}
		budget.spend(bytes);
		const unpacked = Buffer.concat(chunks.splice(0));
		if (reason) {
			yield { kind: 'unchecked', reason };
			// The start of a file still holds links, but its hash would be no file's.
			yield { kind: 'unwrapped', content: unpacked };
		} else yield { kind: 'file', name: name.replace(/\.gz$/i, ''), content: unpacked };
	},
};
