import { sha256 } from '../../shared/base/digest';
import { MAX_TEXT_BYTES } from '../../shared/base/limits';
import {
	Occurrences,
	type Extraction,
	type Occurrence,
} from '../../shared/indicators/extract/occurrences';
import {
	decodedTexts,
	MAY_HOLD_ENCODED_PART,
	segmentsOf,
} from '../../shared/indicators/extract/pastedMail';
import { RecordSplitter } from '../../shared/indicators/extract/records/recordSplitter';
import { TextReader } from '../../shared/indicators/extract/scanInTurns';
import { mayHit } from './lineFilter';
import {
	countLineBreaks,
	endOfLastLine,
	excerptOf,
	type Carry,
	type SearchOutput,
} from './matches';
import { indicatorsByLine } from './recordIndicators';
import type { PhraseSet } from './phraseSet';

export type SearchOutputs = AsyncGenerator<SearchOutput, void, void>;

/** A longer line is searched before it has ended. */
const MAX_HELD_LINE = 1024 * 1024;
const PART_HEADER = /^Content-Transfer-Encoding:/im;
/** How far before its body the headers of a mail's part may start. */
const MAX_PART_HEADERS = 16 * 1024;

/** The search through one text, which comes in pieces. It runs in a reading process. */
export class LineSearch {
	/** How many lines are searched. */
	lines = 0;
	private readonly splitter: RecordSplitter;
	private readonly reader = new TextReader();
	private rest: string;

	constructor(
		readonly file: string,
		private readonly words: PhraseSet,
		{ headers, rest }: Carry,
		private readonly searchAttachment: (file: string, content: Buffer) => SearchOutputs,
	) {
		this.splitter = new RecordSplitter(headers);
		this.rest = rest;
	}

	get carry(): Carry {
		return { headers: this.splitter.headers, rest: this.rest };
	}

	/** Searches the records that are complete, or with `isEnd` all. */
	async *add(piece: string, isEnd = false): SearchOutputs {
		const all = this.rest + piece;
		const lastLine = endOfLastLine(all);
		const cut = isEnd || all.length - lastLine > MAX_HELD_LINE ? all.length : lastLine;
		const text = all.slice(0, cut).replace(/\r\n?/g, '\n');
		const before = this.lines;
		const done = yield* MAY_HOLD_ENCODED_PART.test(text)
			? this.inMails(text, isEnd)
			: this.inRecords(text, isEnd);
		this.rest = text.slice(done) + all.slice(cut);
		if (isEnd && text && !text.endsWith('\n')) this.lines++;
		yield { kind: 'read', lines: this.lines - before, bytes: Buffer.byteLength(piece) };
	}

	/** Ends a text that broke off. Its last line may be cut, and so be another value. */
	breakOff(): SearchOutputs {
		this.rest = this.rest.slice(0, endOfLastLine(this.rest));
		return this.add('', true);
	}

	/** Gives how much of the text it has searched. */
	private *inRecords(text: string, isEnd: boolean): Generator<SearchOutput, number, void> {
		let [counted, done] = [0, text.length];
		for (const record of this.splitter.recordsOf(text, isEnd)) {
			if (!isEnd && record.start + record.text.length === text.length) done = record.start;
			else if (mayHit(this.words, record.text)) {
				this.lines += countLineBreaks(text.slice(counted, (counted = record.start)));
				const lines = record.text.split('\n');
				for (const [at, found] of indicatorsByLine(record, this.reader))
					yield* this.note(found, at, lines[at]);
			}
		}
		this.lines += countLineBreaks(text.slice(counted, done));
		return done;
	}

	/** What is found in an encoded part of a mail stands on the first line of that part. */
	private async *inMails(text: string, isEnd: boolean): AsyncGenerator<SearchOutput, number, void> {
		const segments = [...segmentsOf(text)];
		const last = segments[segments.length - 1];
		// The last part may go on, or may be only a header so far.
		const mayGoOn = last.text === '' || PART_HEADER.test(last.text.slice(-MAX_PART_HEADERS));
		if (!isEnd && mayGoOn && text.length < MAX_TEXT_BYTES) return 0;
		for (const [at, { text: part, start, isEncoded }] of segments.entries()) {
			if (at === segments.length - 1) break;
			if (!isEncoded) {
				yield* this.inRecords(part, true);
				continue;
			}
			const attachments: Array<[name: string, content: Buffer]> = [];
			const found = new Occurrences(Infinity);
			for (const decoded of await decodedTexts(part, (name, content) =>
				attachments.push([name, content]),
			))
				for (const indicator of this.reader.read(decoded)) if (indicator) found.add(indicator);
			for (const [name, content] of attachments) {
				found.add({ type: 'sha256', value: sha256(content) });
				yield* this.searchAttachment(`${this.file} > ${name}`, content);
			}
			const body = text.slice(start, segments[at + 1].start);
			yield* this.note(found.toExtraction(), 0, body.split('\n', 1)[0]);
			this.lines += countLineBreaks(body);
		}
		return last.start + (yield* this.inRecords(last.text, isEnd));
	}

	private *note(
		{ occurrences, failures }: Extraction,
		at: number,
		line: string,
	): Generator<SearchOutput> {
		const { file } = this;
		const lineNumber = this.lines + at + 1;
		// Such a link is wrapped too deep for its target to be read.
		if (failures.length > 0) yield { kind: 'unchecked', file, lineNumber, reason: 'too_large' };
		// Values that one record lists make one hit, which is the first. It should have the direction.
		const hasNoSide = ({ indicator }: Occurrence): number => Number(!indicator.side);
		for (const { indicator } of occurrences.toSorted((a, b) => hasNoSide(a) - hasNoSide(b))) {
			if (mayHit(this.words, indicator.value))
				yield { kind: 'match', file, lineNumber, line: excerptOf(line, indicator), indicator };
		}
	}
}
