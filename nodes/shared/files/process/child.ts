/* eslint-disable @n8n/community-nodes/no-restricted-globals, @n8n/community-nodes/no-restricted-imports -- this file runs in a process of its own, not in n8n */
import { on } from 'node:events';
import { Worker } from 'node:worker_threads';

import type { ChildMessage, Job, ParentMessage } from './protocol';

// The entry of the reading process. Whatever is thrown here ends it, and its parent reports that.

const inbox = on(process, 'message');

async function ask<Answer extends ParentMessage>(message: ChildMessage): Promise<Answer> {
	process.send?.(message);
	const [answer] = (await inbox.next()).value as [Answer];
	return answer;
}

async function* input(): AsyncGenerator<Buffer> {
	for (;;) {
		const { chunk } = await ask<ParentMessage & { type: 'chunk' }>({ type: 'pull' });
		if (!chunk) return;
		yield chunk;
	}
}

async function serve(): Promise<void> {
	let state: ChildMessage = { type: 'ready' };
	for (;;) {
		const { path, args } = await ask<ParentMessage & { type: 'start' }>(state);
		// eslint-disable-next-line @typescript-eslint/no-require-imports -- a job's libraries load on its first use
		const { job } = require(path) as { job: Job<unknown, unknown> };
		for await (const output of job(input(), args)) await ask({ type: 'output', output });
		state = { type: 'done', residentBytes: process.memoryUsage.rss() };
	}
}

new Worker(require.resolve('./watchdog'), { workerData: Number(process.argv[2]) }).unref();
void serve();
