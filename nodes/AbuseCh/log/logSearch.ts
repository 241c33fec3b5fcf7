import { nextTurn, turnIsOver } from '../../shared/base/turns';
import { MAX_FILE_MS } from '../../shared/files/limits';
import { ProcessEnded } from '../../shared/files/process/protocol';
import { runJob } from '../../shared/files/process/runJob';
import type { UnreadReason } from '../../shared/files/reader';
import type { TextPiece } from '../../shared/files/textFiles';
import type { Occurrence } from '../../shared/indicators/extract/occurrences';
import { Columns } from './columns';
import type { LineFilter } from './lineFilter';
import { indicatorsIn } from './lineIndicators';
import { LineSplitter, type Line } from './lines';

/** For all files of one item together, once they are unpacked. */
export const MAX_LOG_BYTES = 500 * 1024 * 1024;
/** Filtering this much takes a few milliseconds, after which n8n may have its turn. */
const BLOCK_BYTES = 32 * 1024;
const MAX_UNCHECKED = 1000;

/** A line that the filter let through, with those of its indicators that may be listed. */
export interface Candidate extends Line {
	file: string;
	occurrences: Occurrence[];
}

interface OpenText {
	name: string;
	splitter: LineSplitter;
	columns: Columns;
}

/** One item's search through its logs. */
export class LogSearch {
	linesRead = 0;
	readonly unchecked: Array<{ name: string; reason: UnreadReason }> = [];

	constructor(
		private readonly filter: LineFilter,
		private readonly signal?: AbortSignal,
		private bytesLeft = MAX_LOG_BYTES,
	) {}

	async *candidatesIn(name: string, stream: AsyncIterable<Buffer>): AsyncGenerator<Candidate> {
		let text!: OpenText;
		for await (const piece of this.unpacked(name, stream)) {
			if (piece.kind === 'unchecked') this.leaveUnchecked(piece.path, piece.reason);
			else if (piece.kind === 'start')
				text = {
					name: piece.path,
					splitter: new LineSplitter('utf-8'),
					columns: new Columns(),
				};
			else if (piece.kind === 'end') yield* this.among(text, (splitter) => splitter.end());
			else {
				const bytes = piece.bytes.subarray(0, this.bytesLeft);
				this.bytesLeft -= bytes.length;
				for (let at = 0; at < bytes.length; at += BLOCK_BYTES)
					yield* this.among(text, (splitter) => splitter.add(bytes.subarray(at, at + BLOCK_BYTES)));
				if (bytes.length < piece.bytes.length) return this.leaveUnchecked(name, 'too_large');
			}
		}
	}

	private leaveUnchecked(name: string, reason: UnreadReason): void {
		if (this.unchecked.length < MAX_UNCHECKED) this.unchecked.push({ name, reason });
	}

	private async *unpacked(name: string, input: AsyncIterable<Buffer>): AsyncGenerator<TextPiece> {
		try {
			yield* runJob<{ name: string }, TextPiece>({
				path: require.resolve('./unpack'),
				args: { name },
				input,
				deadline: { msLeft: MAX_FILE_MS, renewTo: MAX_FILE_MS },
				signal: this.signal,
			});
		} catch (error) {
			// eslint-disable-next-line @n8n/community-nodes/require-node-api-error -- the run turns it into a node's error
			if (!(error instanceof ProcessEnded)) throw error;
			yield { kind: 'unchecked', path: name, reason: error.reason };
		}
	}

	private async *among(
		{ name, splitter, columns }: OpenText,
		nextLines: (splitter: LineSplitter) => Line[],
	): AsyncGenerator<Candidate> {
		this.signal?.throwIfAborted();
		if (turnIsOver()) await nextTurn();
		const before = splitter.count;
		const lines = nextLines(splitter);
		this.linesRead += splitter.count - before;
		for (const { number, text } of lines) {
			columns.notice(text);
			if (!this.filter.mayHit(text)) continue;
			const found = await indicatorsIn(text, columns.rowOf(text));
			// Such a link is wrapped too deep for its target to be read.
			if (found.failures.length > 0) this.leaveUnchecked(`${name} > line ${number}`, 'too_large');
			const occurrences = found.occurrences.filter(({ indicator }) =>
				this.filter.mayHit(indicator.value),
			);
			if (occurrences.length > 0) yield { file: name, number, text, occurrences };
		}
	}
}
