import { inSlices } from '../../shared/base/slices';
import { MAX_DEPTH } from '../../shared/files/limits';
import type { Job } from '../../shared/files/process/protocol';
import { textFilesIn } from '../../shared/files/textFiles';
import { NO_CARRY, type SearchOutput, type SearchRequest } from './matches';
import { LineSearch, type SearchOutputs } from './lineSearch';
import { WordTrie } from './wordTrie';

/** So many outputs at a time are quickly taken in by n8n. */
const MAX_BATCH = 1000;
const MAX_BATCH_MS = 100;

/** The process keeps the last words that it was sent, which are many megabytes. */
let known: { version: number; words: WordTrie } | undefined;

async function* searchFile(
	input: AsyncIterable<Buffer>,
	{ file, carry, isLast }: Pick<SearchRequest, 'file' | 'carry' | 'isLast'>,
	words: WordTrie,
	depth: number,
): SearchOutputs {
	async function* searchAttachment(name: string, content: Buffer): SearchOutputs {
		if (depth === MAX_DEPTH) return yield { kind: 'unchecked', file: name, reason: 'too_large' };
		const request = { file: name, carry: NO_CARRY, isLast: true };
		yield* searchFile(inSlices([content]), request, words, depth + 1);
	}
	const decoder = new TextDecoder();
	let search = new LineSearch(file, words, carry, searchAttachment);
	for await (const piece of textFilesIn(file, input)) {
		if (piece.kind === 'bytes') yield* search.add(decoder.decode(piece.bytes, { stream: true }));
		else if (piece.kind === 'end') yield* search.add(decoder.decode(), isLast);
		else if (piece.kind === 'unchecked') {
			decoder.decode();
			yield* search.breakOff();
			yield { kind: 'unchecked', file: piece.path, reason: piece.reason };
		} else if (piece.path !== search.file)
			search = new LineSearch(piece.path, words, NO_CARRY, searchAttachment);
	}
	if (isLast) yield* search.add('', true);
	else yield { kind: 'carry', carry: search.carry, lines: search.lines };
}

/** Searches a file, or a block of a plain log, for the values that may be listed. */
export const job: Job<SearchRequest, SearchOutput[]> = async function* (input, request) {
	const { words, wordsVersion } = request;
	if (words) known = { version: wordsVersion, words: WordTrie.from(words) };
	if (known?.version !== wordsVersion) {
		yield [{ kind: 'needsWords' }];
		return;
	}
	const batch: SearchOutput[] = [];
	let sentAt = performance.now();
	for await (const output of searchFile(input, request, known.words, 0)) {
		if (batch.push(output) < MAX_BATCH && performance.now() < sentAt + MAX_BATCH_MS) continue;
		yield batch.splice(0);
		sentAt = performance.now();
	}
	yield batch;
};
