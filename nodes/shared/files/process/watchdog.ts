/* eslint-disable @n8n/community-nodes/no-restricted-globals, @n8n/community-nodes/no-restricted-imports -- this file runs in a process of its own, not in n8n */
import { workerData as parentPid } from 'node:worker_threads';

import { MAX_PROCESS_BYTES } from '../limits';

// A thread of the reading process, so that it also works while a reader is caught in a loop.

const CHECK_MS = 50;

setInterval(() => {
	// The heap's limit does not count buffers. An orphan is given another parent.
	if (process.memoryUsage.rss() > MAX_PROCESS_BYTES || process.ppid !== parentPid)
		process.kill(process.pid, 'SIGKILL');
}, CHECK_MS);
