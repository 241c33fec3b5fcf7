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

const MAX_UNTAKEN = 16;
/** Its name in 7-Zip's file system, which lies in memory. */
const ARCHIVE = 'archive';
/** What 7-Zip calls the content of a format that has no names, such as xz. */
const NAMELESS = `${ARCHIVE}~`;
const WRONG_PASSWORD = /Wrong password/;

function reasonIn(message: string): UnreadReason {
	if (WRONG_PASSWORD.test(message)) return 'encrypted';
	if (/allocate/.test(message)) return 'too_large';
	return /Unsupported/.test(message) ? 'unsupported' : 'damaged';
}

/** Runs one command, and gives its exit code. */
type Command = (
	args: string[],
	onLine: (line: string) => void,
	onOutput?: (bytes: Uint8Array) => void,
) => number;

async function commandsOn(archive: Uint8Array): Promise<Command> {
	let listeners: { onLine?: Parameters<Command>[1]; onOutput?: Parameters<Command>[2] } = {};
	const print = (line: string): void => listeners.onLine?.(line);
	const wasmBinary = wasmOf('7z-wasm/7zz.wasm');
	const program = await SevenZip({ wasmBinary, noFSInit: true, printErr: print });
	const { FS } = program;
	// The library's own standard output passes on one byte at a time.
	const output = FS.makedev(64, 0);
	FS.registerDevice(output, {
		write(_: unknown, memory: Int8Array, offset: number, length: number) {
			listeners.onOutput?.(new Uint8Array(memory.buffer, offset, length));
			return length;
		},
	});
	FS.mkdev('/dev/output', 0o666, output);
	FS.open('/dev/null', 'r');
	FS.open('/dev/output', 'w');
	FS.open('/dev/tty1', 'w');
	FS.createDataFile('/', ARCHIVE, archive, true, false, true);
	return (args, onLine, onOutput) => {
		listeners = { onLine, onOutput };
		// All messages go to standard error, and there is no progress display.
		return Number(program.callMain([...args, '-bso2', '-bsp0', ARCHIVE]));
	};
}

/** A listing is quick and shows whether a password is needed. Only a test shows which is right. */
function passwordFor(run: Command, passwords: string[]): string {
	function prints(pattern: RegExp, ...args: string[]): boolean {
		let isPrinted = false;
		run(args, (line) => (isPrinted ||= pattern.test(line)));
		return isPrinted;
	}
	const [first] = passwords;
	if (
		passwords.length === 1 ||
		!prints(/^Encrypted = \+|Wrong password/, 'l', '-slt', `-p${first}`)
	)
		return first;
	return passwords.find((each) => !prints(WRONG_PASSWORD, 't', `-p${each}`)) ?? first;
}

/** 7-Zip prints a member's name behind a letter, writes its bytes, and then prints its error if it has one. */
function extract(run: Command, password: string, send: (event: SevenZipEvent) => void): void {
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
		else if (name !== undefined && line.startsWith('ERROR: ')) {
			announce();
			send({ kind: 'failed', reason: reasonIn(line.split(' : ')[0]) });
			hasFailedMember = true;
		} else if (WRONG_PASSWORD.test(line)) end.reason = 'encrypted';
		else if (/^(?:ERRORS:|Headers Error|Unconfirmed start|Offset = )/.test(line))
			end.reason ??= 'damaged';
	}
	function onOutput(bytes: Uint8Array): void {
		announce();
		for (let at = 0; at < bytes.length; at += SLICE_BYTES)
			send({ kind: 'bytes', bytes: bytes.slice(at, at + SLICE_BYTES) });
	}
	const code = run(['x', '-so', '-bb1', `-p${password}`], onLine, onOutput);
	if (code !== 0 && !hasFailedMember) end.reason ??= 'damaged';
	send(end);
}

async function unpack({ archive, passwords, untaken }: SevenZipTask): Promise<void> {
	const run = await commandsOn(archive);
	extract(run, passwordFor(run, passwords), (event) => {
		parentPort?.postMessage(event);
		if (Atomics.add(untaken, 0, 1) + 1 === MAX_UNTAKEN) Atomics.wait(untaken, 0, MAX_UNTAKEN);
	});
}

// An error ends the thread, and the archive then counts as damaged.
parentPort?.on('message', (task: SevenZipTask) => void unpack(task));
