/* eslint-disable @n8n/community-nodes/no-restricted-imports -- this runs in the reading process */
import { on } from 'node:events';
import { Worker } from 'node:worker_threads';

import type { ByteStream } from './byteStream';
import { UnpackingError, type ArchiveMember, type Unpacking } from './member';
import type { SevenZipEvent, SevenZipTask } from './sevenZipThread';

/** A thread that has finished its archive waits for the next, since starting one takes longer. */
let idleThread: Worker | undefined;

/** 7-Zip cannot pause, so it runs in a thread that waits while its output is not taken. */
async function* eventsOf(
	archive: Buffer,
	passwords: string[],
): AsyncGenerator<SevenZipEvent, never> {
	const thread = idleThread ?? new Worker(require.resolve('./sevenZipThread'));
	idleThread = undefined;
	const untaken = new Int32Array(new SharedArrayBuffer(4));
	const messages = on(thread, 'message');
	thread.postMessage({ archive, passwords, untaken } satisfies SevenZipTask);
	let hasEnded = false;
	try {
		for (;;) {
			const [event] = (await messages.next()).value as [SevenZipEvent];
			Atomics.sub(untaken, 0, 1);
			Atomics.notify(untaken, 0);
			hasEnded = event.kind === 'end';
			yield event;
		}
	} finally {
		await messages.return?.();
		if (hasEnded && !idleThread) (idleThread = thread).unref();
		else await thread.terminate();
	}
}

export async function* unpackWithSevenZip(
	stream: ByteStream,
	unpacking: Unpacking,
): AsyncGenerator<ArchiveMember> {
	const archive = await unpacking.hold(stream);
	const events = eventsOf(archive, unpacking.passwords);
	const next = async (): Promise<SevenZipEvent> => (await events.next()).value;
	try {
		let event = await next();
		async function* chunks(): AsyncGenerator<Buffer> {
			while ((event = await next()).kind === 'bytes')
				yield Buffer.from(event.bytes.buffer, event.bytes.byteOffset, event.bytes.length);
			if (event.kind === 'failed') throw new UnpackingError(event.reason);
		}
		while (event.kind !== 'end') {
			const current: SevenZipEvent = event;
			if (current.kind === 'member') yield { name: current.name, chunks };
			// Unless reading the member has led on to the next one, the rest of it is passed over.
			if (event === current) event = await next();
		}
		if (event.reason) throw new UnpackingError(event.reason);
		stream.putBack(archive.subarray(archive.length - event.tailBytes));
	} finally {
		await events.return(undefined as never);
	}
}
