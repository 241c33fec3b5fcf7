import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync, gzipSync } from 'node:zlib';

import { hashOf } from '../sandbox/records';

/** A real n8n's clock cannot be moved, so the copies of these addresses are made older instead. */
export function ageCopies(userFolder: string, addresses: Record<string, string>, ms: number) {
	const folder = join(userFolder, '.n8n/abusech-cache');
	const endings = Object.values(addresses).map(
		(address) => `${hashOf('sha256', address).slice(0, 16)}.jsonl.gz`,
	);
	for (const name of readdirSync(folder)) {
		if (!endings.some((ending) => name.endsWith(ending))) continue;
		const lines = gunzipSync(readFileSync(join(folder, name)));
		const end = lines.indexOf('\n');
		const header = JSON.parse(lines.toString('utf8', 0, end));
		const older = JSON.stringify({ ...header, fetchedAt: header.fetchedAt - ms });
		const content = Buffer.concat([Buffer.from(older), lines.subarray(end)]);
		writeFileSync(join(folder, name), gzipSync(content, { level: 1 }));
	}
}
