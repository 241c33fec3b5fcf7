import { digestOf } from '../base/digest';
import type { Allowance, Finding, Order, Place, Report } from './findings';
import { MAX_FILE_BYTES, MAX_FILE_MS, MAX_ITEM_MS, MAX_PARTS, MAX_UNPACKED_BYTES } from './limits';
import { ProcessEnded } from './process/protocol';
import { runJob } from './process/runJob';
import type { UnreadReason } from './reader';

export interface InputFile {
	fileName: string;
	size: number;
	stream: () => Promise<AsyncIterable<Buffer>>;
}

export interface FileSettings {
	/** It stops once it has this many indicators. */
	limit: number;
	signal?: AbortSignal;
}

/** A process that ends costs the file that it was reading, and another goes on with the rest. */
const MAX_ATTEMPTS = 4;

const NOT_STARTED =
	'Files were hashed but not opened, because n8n could not start a Node.js process to read them. Check its limits on processes and memory.';

/** Reads the files of one item, which share its limits. */
export class FileReading {
	readonly warnings = new Set<string>();
	private allowance: Allowance = { parts: MAX_PARTS, unpackedBytes: MAX_UNPACKED_BYTES };
	private msLeft = MAX_ITEM_MS;

	constructor(private readonly settings: FileSettings) {}

	/** All that is found in one file, itself first. `way` is its name in `found_in`. */
	async *read({ fileName, stream }: InputFile, way: string): AsyncGenerator<Finding[], void, void> {
		// Hashed here, so that the hash counts whatever becomes of the process.
		const { hash, size } = await digestOf(await stream());
		const file = { name: fileName, way, hash };
		yield [{ kind: 'file', way, hash }];

		const { limit } = this.settings;
		const order: Order = { file, allowance: this.allowance, skip: new Map(), limit };
		const unchecked = (place: Place, reason: UnreadReason): Finding[] => [
			{ kind: 'unchecked', way: place.way, hash: place.hash, reason },
		];
		for (let attempt = 1; ; attempt++) {
			if (size > MAX_FILE_BYTES || this.msLeft <= 0 || attempt > MAX_ATTEMPTS)
				return yield unchecked(file, 'too_large');
			let reading: Place | undefined;
			try {
				for await (const report of this.reports(order, stream)) {
					({ reading, allowance: this.allowance } = report);
					yield report.findings;
				}
				return;
			} catch (error) {
				// eslint-disable-next-line @n8n/community-nodes/require-node-api-error -- the run turns it into a node's error
				if (!(error instanceof ProcessEnded)) throw error;
				// An idle process may have ended just as it was given the file.
				if (!reading && attempt === 1 && error.why !== 'deadline') continue;
				if (error.why === 'not_started') this.warnings.add(NOT_STARTED);
				yield unchecked(reading ?? file, error.reason);
				if (!reading || reading.hash === file.hash) return;
				order.skip.set(reading.hash, error.reason);
			}
		}
	}

	private async *reports(args: Order, stream: InputFile['stream']): AsyncGenerator<Report> {
		const granted = Math.min(MAX_FILE_MS, this.msLeft);
		const deadline = { msLeft: granted };
		const { signal } = this.settings;
		// The file is not fetched while it waits for a process.
		const input = (async function* () {
			yield* await stream();
		})();
		try {
			const path = require.resolve('./openFile');
			yield* runJob<Order, Report>({ path, args, input, deadline, signal });
		} finally {
			this.msLeft -= granted - deadline.msLeft;
		}
	}
}
