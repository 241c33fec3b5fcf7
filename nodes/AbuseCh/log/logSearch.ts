import type { Chunks } from '../../shared/base/slices';
import { MINUTE_MS } from '../../shared/base/time';
import { MAX_FILE_MS } from '../../shared/files/limits';
import { ProcessEnded } from '../../shared/files/process/protocol';
import { runJob } from '../../shared/files/process/runJob';
import type { UnreadReason } from '../../shared/files/reader';
import { partsOf } from './blocks';
import type { ListedWords } from './listedWords';
import {
	countLineBreaks,
	NO_CARRY,
	type Carry,
	type LineMatch,
	type SearchOutput,
	type SearchRequest,
} from './matches';

const JOB = require.resolve('./searchJob');
/** For all files of one item together, once they are unpacked. */
const LIMITS = { bytes: 500 * 1024 * 1024, ms: 10 * MINUTE_MS };
/** One for each reading process, and one that is ready when either is done. */
const MAX_BLOCKS_AHEAD = 3;
const MAX_UNCHECKED = 1000;

/** How far the search of one file has come. */
interface FileProgress {
	file: string;
	carry: Carry;
	lines: number;
}

/** A block whose search has started, on the guess that the blocks before it leave `carry` as it is. */
interface StartedBlock {
	block: Buffer;
	carry: Carry;
	outputs: Promise<SearchOutput[][]>;
}

/** One item's search through its logs, in the reading processes. */
export class LogSearch {
	linesRead = 0;
	readonly unchecked: Array<{ name: string; reason: UnreadReason }> = [];
	private bytesLeft: number;
	private readonly endsAt: number;

	constructor(
		private readonly words: ListedWords,
		private readonly signal?: AbortSignal,
		limits = LIMITS,
	) {
		this.bytesLeft = limits.bytes;
		this.endsAt = performance.now() + limits.ms;
	}

	/** The values that may be listed, in batches, in the order of their lines. */
	async *matchesIn(file: string, stream: AsyncIterable<Buffer>): AsyncGenerator<LineMatch[]> {
		const progress: FileProgress = { file, carry: NO_CARRY, lines: 0 };
		for await (const outputs of this.outputsOf(progress, stream)) {
			if (this.bytesLeft < 0 || performance.now() > this.endsAt)
				return this.leaveUnchecked(file, 'too_large');
			yield outputs.flatMap((output) => this.take(output, progress) ?? []);
		}
	}

	private async *outputsOf(
		progress: FileProgress,
		stream: AsyncIterable<Buffer>,
	): AsyncGenerator<SearchOutput[]> {
		const started: StartedBlock[] = [];
		for await (const part of partsOf(stream)) {
			// A record that goes on from one block to the next makes each guess wrong.
			const ahead = 'block' in part && !progress.carry.rest ? MAX_BLOCKS_AHEAD : 1;
			while (started.length >= ahead) {
				const [first] = started.splice(0, 1);
				const isRight = JSON.stringify(first.carry) === JSON.stringify(progress.carry);
				yield* await (isRight ? first : this.start(first.block, progress)).outputs;
			}
			if ('block' in part) started.push(this.start(part.block, progress));
			else yield* this.search(part.rest, { ...progress, isLast: true });
		}
	}

	private start(block: Buffer, { file, carry }: FileProgress): StartedBlock {
		const outputs = (async () => {
			const all: SearchOutput[][] = [];
			for await (const batch of this.search([block], { file, carry, isLast: false }))
				all.push(batch);
			if (all.some((batch) => batch.at(-1)?.kind === 'carry')) return all;
			// The process ended, and the next block starts afresh.
			const lines = countLineBreaks(carry.rest) + countLineBreaks(block);
			return [...all, [{ kind: 'carry' as const, carry: { ...carry, rest: '' }, lines }]];
		})();
		// A search that is left early never asks for them.
		outputs.catch(() => {});
		return { block, carry, outputs };
	}

	/** Runs the job again if its process lacks the words, or if another job has displaced it. */
	private async *search(
		input: Chunks,
		{ file, carry, isLast }: Pick<SearchRequest, 'file' | 'carry' | 'isLast'>,
	): AsyncGenerator<SearchOutput[]> {
		let words: SearchRequest['words'];
		let [isRestartable, given] = [Array.isArray(input), 0];
		for (let isDone = false; !isDone;) {
			const args = { file, carry, isLast, words, wordsVersion: this.words.version };
			const deadline = { msLeft: MAX_FILE_MS, renewTo: MAX_FILE_MS };
			const request = { path: JOB, args, input, deadline, isRestartable, signal: this.signal };
			let received = 0;
			isDone = true;
			try {
				for await (const outputs of runJob<SearchRequest, SearchOutput[]>(request)) {
					if (outputs[0]?.kind === 'needsWords') [words, isDone] = [this.words.phrases.bits, false];
					else yield outputs.filter(() => ++received > given);
				}
			} catch (error) {
				// eslint-disable-next-line @n8n/community-nodes/require-node-api-error -- the run turns it into a node's error
				if (!(error instanceof ProcessEnded)) throw error;
				if (error.why !== 'displaced') yield [{ kind: 'unchecked', file, reason: error.reason }];
				else [isRestartable, isDone, given] = [false, false, received];
			}
		}
	}

	private take(output: SearchOutput, progress: FileProgress): LineMatch | undefined {
		const linesBefore = 'file' in output && output.file === progress.file ? progress.lines : 0;
		if (output.kind === 'match') return { ...output, lineNumber: linesBefore + output.lineNumber };
		if (output.kind === 'read') {
			this.linesRead += output.lines;
			this.bytesLeft -= output.bytes;
		} else if (output.kind === 'carry') {
			progress.carry = output.carry;
			progress.lines += output.lines;
		} else if (output.kind === 'unchecked') {
			const { file, lineNumber, reason } = output;
			this.leaveUnchecked(lineNumber ? `${file} > line ${linesBefore + lineNumber}` : file, reason);
		}
		return undefined;
	}

	private leaveUnchecked(name: string, reason: UnreadReason): void {
		const last = this.unchecked.at(-1);
		// Each block of a file may be unreadable for the same reason.
		const isRepeat = last?.name === name && last.reason === reason;
		if (!isRepeat && this.unchecked.length < MAX_UNCHECKED) this.unchecked.push({ name, reason });
	}
}
