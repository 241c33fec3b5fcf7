/* eslint-disable @n8n/community-nodes/no-restricted-imports -- this is a thread of the reading process */
import { parentPort } from 'node:worker_threads';

import SevenZip from '7z-wasm';

import { SLICE_BYTES } from '../../base/slices';
import type { UnreadReason } from '../reader';
import { wasmOf } from '../wasm';

export interface SevenZipTask {
	archive: Uint8Array;
	passwords: string[];
	/** Counts the events that were sent and not yet taken. */
	untaken: Int32Array;
}

export type SevenZipEvent =
	| { kind: 'member'; name?: string }
	| { kind: 'bytes'; bytes: Uint8Array }
	/** The member whose bytes came last is not whole. */
	| { kind: 'failed'; reason: UnreadReason }
	| { kind: 'end'; reason?: UnreadReason; tailBytes: number };

const wasmBinary = wasmOf('7z-wasm/7zz.wasm');
const MAX_UNTAKEN = 16;
/** Its name in 7-Zip's file system, which lies in memory. */
const ARCHIVE = 'archive';
/** What 7-Zip calls the content of a format that has no names, such as xz. */
const NAMELESS = `${ARCHIVE}~`;
const ABORTED = 'ERRORS: aborted';
const WRONG_PASSWORD = /Wrong password/;

function reasonIn(message: string): UnreadReason {
	if (WRONG_PASSWORD.test(message)) return 'encrypted';
	if (/allocate/.test(message)) return 'too_large';
	return /Unsupported/.test(message) ? 'unsupported' : 'damaged';
}

/**
 * Runs one command, and tells whether it succeeded. This build of 7-Zip aborts where the native one
 * catches an exception, as for some wrong passwords, so each command gets a program of its own.
 */
async function run(
	archive: Uint8Array,
	args: string[],
	onLine: (line: string) => void,
	onOutput: (bytes: Uint8Array) => void,
): Promise<boolean> {
	const program = await SevenZip({ wasmBinary, noFSInit: true, printErr: onLine });
	const { FS } = program;
	// The library's own standard output passes on one byte at a time.
	const output = FS.makedev(64, 0);
	FS.registerDevice(output, {
		write(_: unknown, memory: Int8Array, offset: number, length: number) {
			onOutput(new Uint8Array(memory.buffer, offset, length));
			return length;
		},
	});
	FS.mkdev('/dev/output', 0o666, output);
	FS.open('/dev/null', 'r');
	FS.open('/dev/output', 'w');
	FS.open('/dev/tty1', 'w');
	FS.createDataFile('/', ARCHIVE, archive, true, false, true);
	try {
		// Messages go to standard error, and there is no progress display.
		return Number(program.callMain([...args, '-bso2', '-bsp0', ARCHIVE])) === 0;
	} catch {
		onLine(ABORTED);
		return false;
	}
}

/** A listing is quick and shows whether a password is needed. Only a test shows which is right. */
async function passwordFor({ archive, passwords }: SevenZipTask): Promise<string | undefined> {
	async function printedBy(...args: string[]): Promise<string> {
		let text = '';
		const add = (piece: string | Uint8Array): string => (text += Buffer.from(piece).toString());
		await run(archive, args, (line) => add(`${line}\n`), add);
		return text;
	}
	if (!/^(?:Encrypted = \+|Enter password)/m.test(await printedBy('l', '-slt')))
		return passwords[0];
	for (const password of passwords) {
		const messages = await printedBy('t', `-p${password}`);
		if (!WRONG_PASSWORD.test(messages) && !messages.includes(ABORTED)) return password;
	}
	return undefined;
}

/** 7-Zip prints a member's name, writes its bytes, and then prints its error if it has one. */
async function extract(task: SevenZipTask): Promise<void> {
	function send(event: SevenZipEvent): void {
		parentPort?.postMessage(event);
		if (Atomics.add(task.untaken, 0, 1) + 1 === MAX_UNTAKEN)
			Atomics.wait(task.untaken, 0, MAX_UNTAKEN);
	}
	const password = await passwordFor(task);
	const failure = password === undefined ? 'encrypted' : 'damaged';
	let [name, isAnnounced, hasFailedMember] = [undefined as string | undefined, false, false];
	const end: SevenZipEvent & { kind: 'end' } = { kind: 'end', tailBytes: 0 };
	function announce(): void {
		if (!isAnnounced) send({ kind: 'member', name: name === NAMELESS ? undefined : name });
		isAnnounced = true;
	}
	function onLine(line: string): void {
		const tail = /^Tail Size = (\d+)/.exec(line);
		if (tail) end.tailBytes = Math.max(end.tailBytes, Number(tail[1]));
		else if (/^[-T] /.test(line)) [name, isAnnounced] = [line.slice(2), false];
		else if (name !== undefined && (line.startsWith('ERROR: ') || line === ABORTED)) {
			announce();
			send({ kind: 'failed', reason: reasonIn(line.split(' : ')[0]) });
			hasFailedMember = true;
		}
		if (/^(?:ERRORS:|Headers Error|Unconfirmed start|Offset = )/.test(line)) end.reason = failure;
	}
	function onOutput(bytes: Uint8Array): void {
		announce();
		for (let at = 0; at < bytes.length; at += SLICE_BYTES)
			send({ kind: 'bytes', bytes: bytes.slice(at, at + SLICE_BYTES) });
	}
	// Without the right password, the members that need none still count.
	const args = ['x', '-so', '-bb1', `-p${password ?? task.passwords[0]}`];
	if (!(await run(task.archive, args, onLine, onOutput)) && !hasFailedMember) end.reason = failure;
	send(end);
}

// An error ends the thread, and the archive then counts as damaged.
parentPort?.on('message', (task: SevenZipTask) => void extract(task));
