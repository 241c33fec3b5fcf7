/* eslint-disable @n8n/community-nodes/no-restricted-globals, @n8n/community-nodes/no-restricted-imports, @n8n/community-nodes/no-dangerous-functions -- a file from an outsider must not be opened in n8n's own process */
import { fork, type ChildProcess } from 'node:child_process';

import { MAX_HEAP_MB } from '../limits';
import { ProcessEnded, type ChildMessage, type ParentMessage } from './protocol';

function start(): ChildProcess {
	const entry = require.resolve('./child');
	// Tests run the sources as they are.
	const loader = entry.endsWith('.ts') ? ['--require', 'tsx/cjs'] : [];
	// Left to itself, a child would get n8n's secrets and flags.
	return fork(entry, [String(process.pid)], {
		cwd: __dirname,
		env: {},
		execArgv: [`--max-old-space-size=${MAX_HEAP_MB}`, ...loader],
		serialization: 'advanced',
		stdio: ['ignore', 'ignore', 'ignore', 'ipc'],
	});
}

/** One child process, as its parent sees it. */
export class ReadingProcess {
	private child?: ChildProcess;
	private isReady = false;
	private endedBy?: Error;
	private readonly inbox: ChildMessage[] = [];
	private wake?: () => void;

	constructor() {
		try {
			this.child = start();
		} catch {
			this.fail('not_started');
			return;
		}
		this.child.on('message', (message: ChildMessage) => {
			this.isReady = true;
			if (message.type !== 'ready') this.inbox.push(message);
			this.wake?.();
		});
		this.child.on('error', () => this.fail('crashed'));
		// The watchdog and the kernel send SIGKILL for want of memory, and a full heap aborts.
		this.child.on('exit', (_, signal) =>
			this.fail(signal === 'SIGKILL' || signal === 'SIGABRT' ? 'memory' : 'crashed'),
		);
		// An idle child must not keep n8n from ending. While it works, the deadline's timer waits.
		this.child.unref();
		this.child.channel?.unref();
	}

	get hasEnded(): boolean {
		return this.endedBy !== undefined;
	}

	send(message: ParentMessage): void {
		// A message that cannot be sent means that the child is gone, which `exit` reports.
		if (this.child?.connected) this.child.send(message, () => {});
	}

	/** The next message. Once there will be none, it throws why. */
	async receive(timeoutMs: number): Promise<ChildMessage> {
		const timer = setTimeout(() => this.end(new ProcessEnded('deadline')), timeoutMs);
		while (this.inbox.length === 0 && !this.endedBy)
			await new Promise<void>((resolve) => (this.wake = resolve));
		clearTimeout(timer);
		const message = this.inbox.shift();
		if (message) return message;
		throw this.endedBy as Error;
	}

	end(reason = new Error('The reading process was ended')): void {
		this.endedBy ??= reason;
		if (this.child?.pid) this.child.kill('SIGKILL');
		this.wake?.();
	}

	/** A process that ends before its first word never got to run. */
	private fail(why: ProcessEnded['why']): void {
		this.end(new ProcessEnded(this.isReady ? why : 'not_started'));
	}
}
