// eslint-disable-next-line @n8n/community-nodes/no-restricted-imports -- this runs in the reading process
import { StringDecoder } from 'node:string_decoder';

import { inSlices } from '../../shared/base/slices';
import { MAX_DEPTH } from '../../shared/files/limits';
import type { Job } from '../../shared/files/process/protocol';
import { textFilesIn } from '../../shared/files/textFiles';
import { NO_CARRY, type SearchOutput, type SearchRequest } from './matches';
import { LineSearch, type SearchOutputs } from './lineSearch';
import { PhraseSet } from './phraseSet';

/** So many outputs at a time are quickly taken in by n8n. */
const MAX_BATCH = 1000;
const MAX_BATCH_MS = 100;

/** The process keeps the last words that it was sent, so that they need not come with each block. */
let known: { version: number; words: PhraseSet } | undefined;

async function* searchFile(
	input: AsyncIterable<Buffer>,
	{ file, carry, isLast }: Pick<SearchRequest, 'file' | 'carry' | 'isLast'>,
	words: PhraseSet,
	depth: number,
): SearchOutputs {
	async function* searchAttachment(name: string, content: Buffer): SearchOutputs {
		if (depth === MAX_DEPTH) return yield { kind: 'unchecked', file: name, reason: 'too_large' };
		const request = { file: name, carry: NO_CARRY, isLast: true };
		yield* searchFile(inSlices([content]), request, words, depth + 1);
	}
	const decoder = new StringDecoder();
	let search = new LineSearch(file, words, carry, searchAttachment);
	for await (const piece of textFilesIn(file, input)) {
		if (piece.kind === 'bytes') yield* search.add(decoder.write(piece.bytes));
		else if (piece.kind === 'end') yield* search.add(decoder.end(), isLast);
		else if (piece.kind === 'unchecked') {
			decoder.end();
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
	if (words) known = { version: wordsVersion, words: new PhraseSet(words) };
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
