// eslint-disable-next-line @n8n/community-nodes/no-restricted-imports -- this runs in the reading process
import { readFileSync } from 'node:fs';

/** An engine's code from its own package. An engine that is not given it may download it. */
export function wasmOf(path: string): ArrayBuffer {
	return new Uint8Array(readFileSync(require.resolve(path))).buffer;
}
