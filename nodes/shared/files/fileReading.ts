import { digestOf } from '../base/digest';
import type { FileFinding, FilePlace, ItemQuota, WalkProgress, WalkTask } from './findings';
import { MAX_FILE_BYTES, MAX_FILE_MS, MAX_ITEM_MS, MAX_PARTS, MAX_UNPACKED_BYTES } from './limits';
import { ProcessEnded } from './process/protocol';
import { runJob } from './process/runJob';

export interface StreamedFile {
	fileName: string;
	size: number;
	stream: () => Promise<AsyncIterable<Buffer>>;
	/** Those that the mail which it came with offers. */
	passwords?: string[];
}

export interface ReadingSettings {
	/** The user's own, for archives and PDFs. */
	passwords?: string[];
	signal?: AbortSignal;
}

/** A process that ends costs the file that it was reading, and another goes on with the rest. */
const MAX_ATTEMPTS = 4;

const NOT_STARTED =
	'Files were hashed but not opened, because n8n could not start a Node.js process to read them. Check its limits on processes and memory.';

/** Runs a job that calls `walk` over the files of one item, which share its limits. */
export class FileReading<Args, Found> {
	readonly warnings = new Set<string>();
	private quota: ItemQuota = { parts: MAX_PARTS, unpackedBytes: MAX_UNPACKED_BYTES };
	private msLeft = MAX_ITEM_MS;
	/** An item that was too slow for the spare process waits for a regular one from then on. */
	private wasDisplaced = false;

	constructor(
		private readonly job: { path: string; args: Args },
		private readonly settings: ReadingSettings,
	) {}

	/** All that is found in one file, itself first. After a process ended, a finding may repeat. */
	async *read(
		input: StreamedFile,
		path: string,
	): AsyncGenerator<Array<FileFinding<Found>>, void, void> {
		// It is hashed here, so that the hash counts whatever becomes of the process.
		const { hash, size } = await digestOf(await input.stream());
		yield [{ kind: 'file', path, hash }];

		const task: WalkTask<Args> = {
			file: { name: input.fileName, path, hash },
			quota: this.quota,
			passwords: [...(this.settings.passwords ?? []), ...(input.passwords ?? [])],
			skip: new Map(),
			args: this.job.args,
		};
		for (let attempt = 1; ; attempt++) {
			if (size > MAX_FILE_BYTES || this.msLeft <= 0 || attempt > MAX_ATTEMPTS)
				return yield [{ kind: 'unchecked', path, reason: 'too_large' }];
			let reading: FilePlace | undefined;
			try {
				for await (const progress of this.run(task, input)) {
					({ reading, quota: this.quota } = progress);
					yield progress.findings;
				}
				return;
			} catch (error) {
				// eslint-disable-next-line @n8n/community-nodes/require-node-api-error -- the run turns it into a node's error
				if (!(error instanceof ProcessEnded)) throw error;
				this.wasDisplaced ||= error.why === 'displaced';
				// An idle process may have ended just as it was given the file.
				const wasLost = !reading && attempt === 1 && error.why !== 'deadline';
				if (wasLost || error.why === 'displaced') continue;
				if (error.why === 'not_started') this.warnings.add(NOT_STARTED);
				yield [{ kind: 'unchecked', path: reading?.path ?? path, reason: error.reason }];
				if (!reading || task.skip.has(reading.hash)) return;
				task.skip.set(reading.hash, error.reason);
			}
		}
	}

	private async *run(
		args: WalkTask<Args>,
		file: StreamedFile,
	): AsyncGenerator<WalkProgress<Found>> {
		const granted = Math.min(MAX_FILE_MS, this.msLeft);
		const deadline = { msLeft: granted };
		// The file is not fetched while it waits for a process.
		const input = (async function* () {
			yield* await file.stream();
		})();
		try {
			yield* runJob<WalkTask<Args>, WalkProgress<Found>>({
				path: this.job.path,
				args,
				input,
				deadline,
				isRestartable: !this.wasDisplaced,
				signal: this.settings.signal,
			});
		} finally {
			this.msLeft -= granted - deadline.msLeft;
		}
	}
}
