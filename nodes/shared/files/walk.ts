/* eslint-disable @n8n/community-nodes/no-restricted-imports -- this runs in the reading process */
import { setTimeout as sleep } from 'node:timers/promises';

import { SAMPLE_PASSWORD } from '../base/archive';
import { sha256 } from '../base/digest';
import { distinct } from '../base/distinct';
import { excerpt } from '../base/failure';
import { OfferedPasswords } from '../indicators/extract/passwords';
import { ByteStream } from './archives/byteStream';
import type { FileFinding, FilePlace, WalkProgress, WalkTask } from './findings';
import { readerFor } from './kinds';
import { MAX_DEPTH, MAX_FILE_BYTES } from './limits';
import type { FilePart, FormatReader, LoadedFile, ReadingContext, UnreadReason } from './reader';
import { readEncodedFiles } from './readers/encodedFiles';
import { readHtml } from './readers/html';
import { urlsInBinary } from './readers/target';

/** How often the findings of a long visit are sent. */
const PROGRESS_MS = 200;

export type VisitedPart = Exclude<FilePart, { kind: 'recipient' | 'unchecked' }>;

export interface Visit<Found> {
	path: string;
	/** Whether a mail around this part was sent to the address. */
	isRecipient: (address: string) => boolean;
	report: (finding: FileFinding<Found>) => void;
}

/** It is given the input file, every file in it, and all else that the readers find. */
export type Visitor<Found> = (part: VisitedPart, visit: Visit<Found>) => void | Promise<void>;

/** Whether a job wants these bytes opened by the reader that accepts them. */
export type OpeningFilter = (reader: FormatReader, content: Buffer) => boolean;

/** Where a part stands, and what it inherits from the files around it, innermost first. */
interface Nesting extends FilePlace {
	depth: number;
	/** How many decodings lie between it and its file. They are limited like the depth. */
	decodings: number;
	files: Array<{ recipients: Set<string>; passwords: OfferedPasswords }>;
}

type Steps<Found> = AsyncGenerator<WalkProgress<Found>, void, void>;

const pathTo = (path: string, name?: string): string =>
	[path, excerpt(name ?? '')].filter(Boolean).join(' > ');

/** The one loop over a file and all that is in it. It owns depth, count and bytes. */
class Walk<Found> {
	private findings: Array<FileFinding<Found>> = [];

	constructor(
		private readonly task: WalkTask<unknown>,
		private readonly visitor: Visitor<Found>,
		private readonly opens: OpeningFilter,
	) {}

	async *enter(file: LoadedFile, outer: Nesting): Steps<Found> {
		const own = { recipients: new Set<string>(), passwords: new OfferedPasswords() };
		const at = { ...outer, decodings: 0, files: [own, ...outer.files] };
		const skipped = this.task.skip.get(at.hash);
		if (skipped) yield* this.giveUp(file, at, skipped);
		else {
			yield this.progress(at);
			yield* this.visit({ ...file, kind: 'file' }, at.path, at);
			yield* this.open(file, at);
		}
	}

	progress({ path, hash }: FilePlace): WalkProgress<Found> {
		return { findings: this.findings.splice(0), reading: { path, hash }, quota: this.task.quota };
	}

	private async *open(file: LoadedFile, at: Nesting): Steps<Found> {
		if (file.content.length === 0) return;
		if (Math.max(at.depth, at.decodings) > MAX_DEPTH || file.content.length > MAX_FILE_BYTES)
			return this.unchecked(at.path, 'too_large');
		try {
			const reader = readerFor(file.content);
			if (this.opens(reader, file.content))
				yield* this.takeAll(reader.read(file, this.contextAt(at)), file, at);
		} catch {
			yield* this.giveUp(file, at, 'damaged');
		}
	}

	/** What cannot be opened is still searched for whole URLs. */
	private async *giveUp({ content }: LoadedFile, at: Nesting, reason: UnreadReason): Steps<Found> {
		this.unchecked(at.path, reason);
		yield* this.visit({ kind: 'text', text: urlsInBinary(content) }, at.path, at);
	}

	private contextAt({ files }: Nesting): ReadingContext {
		const { quota, passwords } = this.task;
		return {
			get maxBytes() {
				return Math.max(0, Math.min(MAX_FILE_BYTES, quota.unpackedBytes));
			},
			spend: (bytes) => void (quota.unpackedBytes -= bytes),
			get passwords() {
				const offered = OfferedPasswords.best(files.map((each) => each.passwords));
				return distinct([SAMPLE_PASSWORD, ...passwords, ...offered]);
			},
		};
	}

	private async *takeAll(
		parts: Iterable<FilePart> | AsyncIterable<FilePart>,
		file: LoadedFile,
		at: Nesting,
	): Steps<Found> {
		for await (const part of parts) {
			if (part.kind === 'text') at.files[0].passwords.findIn(part.text);
			for (const each of part.kind === 'text' ? readEncodedFiles(part) : [part]) {
				const isCounted = ['file', 'unwrapped', 'html', 'unchecked'].includes(each.kind);
				if (isCounted && --this.task.quota.parts < 0) return this.unchecked(at.path, 'too_large');
				yield* this.take(each, file, at);
			}
		}
	}

	private async *take(part: FilePart, file: LoadedFile, at: Nesting): Steps<Found> {
		const path = pathTo(at.path, 'name' in part ? part.name : '');
		const decoded = { ...at, path, decodings: at.decodings + 1 };
		switch (part.kind) {
			case 'file': {
				if (part.content.length === 0) return;
				const place = { path, hash: sha256(part.content) };
				this.findings.push({ kind: 'file', ...place });
				yield* this.enter(part, { ...at, ...place, depth: at.depth + 1 });
				return yield this.progress(at);
			}
			case 'unwrapped':
				yield* this.visit(part, path, at);
				return yield* this.open({ ...part, name: part.name ?? file.name }, decoded);
			case 'html':
				if (decoded.decodings > MAX_DEPTH) return this.unchecked(path, 'too_large');
				yield* this.visit(part, path, at);
				return yield* this.takeAll(readHtml(part.html, part.isAttached), file, decoded);
			case 'recipient':
				return void at.files[0].recipients.add(part.address.toLowerCase());
			case 'unchecked':
				return part.name
					? this.unchecked(path, part.reason)
					: yield* this.giveUp(file, at, part.reason);
			default:
				return yield* this.visit(part, path, at);
		}
	}

	private async *visit(part: VisitedPart, path: string, at: Nesting): Steps<Found> {
		const visiting = this.visitor(part, {
			path,
			isRecipient: (address) => at.files.some(({ recipients }) => recipients.has(address)),
			report: (finding) => this.findings.push(finding),
		})?.then(() => true);
		if (!visiting) return;
		while (!(await Promise.race([visiting, sleep(PROGRESS_MS, false)]))) yield this.progress(at);
		// The reader's next step may be the one that hangs.
		if (this.findings.length > 0) yield this.progress(at);
	}

	private unchecked(path: string, reason: UnreadReason): void {
		this.findings.push({ kind: 'unchecked', path, reason });
	}
}

/** The body of a job that looks at a file and all that is in it. `FileReading` runs such a job. */
export async function* walk<Found>(
	input: AsyncIterable<Buffer>,
	task: WalkTask<unknown>,
	visitor: Visitor<Found>,
	opens: OpeningFilter = () => true,
): Steps<Found> {
	const file = { name: task.file.name, content: await new ByteStream(input).take(Infinity) };
	const loop = new Walk(task, visitor, opens);
	yield* loop.enter(file, { ...task.file, depth: 0, decodings: 0, files: [] });
	yield loop.progress(task.file);
}
