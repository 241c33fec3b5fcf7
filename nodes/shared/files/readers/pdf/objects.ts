// eslint-disable-next-line @n8n/community-nodes/no-restricted-imports -- this runs in the reading process
import { constants, inflateSync } from 'node:zlib';

import { MAX_FILE_BYTES } from '../../limits';
import type { ReadingContext, UnreadReason } from '../../reader';
import { PdfParser, Reference, type PdfDictionary, type PdfValue } from './syntax';

export interface PdfObject {
	value: PdfValue;
	/** As it lies in the file. */
	stream?: Buffer;
}

/** It looks for the keyword and then behind it, which is far quicker than trying every digit. */
const OBJECT_OR_TRAILER = /obj(?<=(\d{1,10})[\0\s]+\d{1,5}[\0\s]*obj)|trailer(?=\s*<<)/g;
const NUMBER_OBJECT = /obj(?<=(\d{1,10})\s+\d{1,5}\s+obj)\s*(\d+)\s*endobj/g;
const STREAM_START = /stream[ \t]*(?:\r\n|\r|\n)?/y;
/** Objects that lie inside each other are read again and again, so the reading is bounded. */
const MAX_PASSES = 4;
/** Each saved change makes a version, and each reference is followed to all of them. */
const MAX_VERSIONS = 100;
/** A reference that leads nowhere is allowed, but under these keys it may have led to a link. */
const KEYS_TO_LINKS =
	'Root Pages Kids Contents Resources XObject Annots A AA OpenAction Next URI JS Names EmbeddedFiles FS EF F';

export const entryOf = (value: PdfValue | undefined, key: string): PdfValue | undefined =>
	value instanceof Map ? value.get(key) : undefined;

function* dictionariesIn(value: PdfValue): Generator<PdfDictionary> {
	if (value instanceof Map) yield value;
	if (value instanceof Map || Array.isArray(value))
		for (const inner of value.values()) yield* dictionariesIn(inner);
}

/**
 * Every object of a PDF, in all its versions. They are found by their headers and not through the
 * cross-reference table, which viewers repair in different ways.
 */
export class PdfObjects {
	readonly dictionaries: PdfDictionary[];
	/** Only PDFium can read the strings and streams of such a file. */
	readonly isEncrypted: boolean;
	readonly hasObjectStreams: boolean;
	/** Another viewer may show what PDFium cannot find, or as plain text what PDFium garbles. */
	readonly isAmbiguous: boolean;
	/** Why something was passed over. */
	readonly faults = new Set<UnreadReason>();
	private readonly source: string;
	private readonly lengths = new Map<number, number>();
	private readonly objects = new Map<number, PdfObject[]>();
	private readonly trailers: PdfDictionary[] = [];

	constructor(
		private readonly content: Buffer,
		private readonly context: ReadingContext,
	) {
		this.source = content.toString('latin1');
		for (const [, number, length] of this.source.matchAll(NUMBER_OBJECT))
			this.lengths.set(Number(number), Number(length));
		this.scan();
		this.dictionaries = [
			...dictionariesIn([...this.trailers, ...this.all().map(({ value }) => value)]),
		];
		this.isEncrypted = this.trailers.some((trailer) => trailer.has('Encrypt'));
		this.hasObjectStreams = this.all().some(
			({ value, stream }) => stream && entryOf(value, 'First'),
		);
		const isIndexed = !this.hasObjectStreams || this.trailers.some((each) => each.has('W'));
		const isAgreed =
			!this.isEncrypted || this.trailers.every((each) => !each.has('Root') || each.has('Encrypt'));
		this.isAmbiguous = !isIndexed || !isAgreed;
	}

	all(): PdfObject[] {
		return [...this.objects.values()].flat();
	}

	/** What a value stands for: itself, or each version of the object that it refers to. */
	resolve(value: PdfValue | undefined): PdfValue[] {
		if (!(value instanceof Reference)) return value === undefined ? [] : [value];
		return this.objectsAt(value).map((object) => object.value);
	}

	objectsAt(value: PdfValue | undefined): PdfObject[] {
		return (value instanceof Reference && this.objects.get(value.number)) || [];
	}

	/** Only Flate is known, since writers keep the other filters for pictures and pages. */
	decode({ value, stream }: PdfObject): Buffer | UnreadReason {
		if (!stream) return 'damaged';
		const listed = (key: string): PdfValue[] =>
			this.resolve(entryOf(value, key))
				.flat()
				.flatMap((each) => this.resolve(each));
		const filters = listed('Filter').filter((filter) => filter !== 'null');
		const isPredicted = listed('DecodeParms').some(
			(each) => Number(entryOf(each, 'Predictor')) > 1,
		);
		if (isPredicted || filters.some((filter) => filter !== 'FlateDecode')) return 'unsupported';
		try {
			return filters.reduce<Buffer>((bytes) => {
				const inflated = inflateSync(bytes, {
					maxOutputLength: Math.max(1, this.context.maxBytes),
				});
				this.context.spend(inflated.length);
				return inflated;
			}, stream);
		} catch (error) {
			if ((error as NodeJS.ErrnoException).code !== 'ERR_BUFFER_TOO_LARGE') return 'damaged';
			this.context.spend(this.context.maxBytes);
			return 'too_large';
		}
	}

	/** PDFium draws what it can and passes over the rest in silence, so the damage is sought here. */
	findDamage(): Set<UnreadReason> {
		const isLost = (value: PdfValue): boolean =>
			value instanceof Reference && !this.objects.has(value.number);
		const hasLostObject = (dictionary: PdfDictionary): boolean =>
			KEYS_TO_LINKS.split(' ')
				.flatMap((key) => dictionary.get(key) ?? [])
				.some((value) => [value, ...this.resolve(value).flat()].some(isLost));
		if (this.dictionaries.some(hasLostObject) || !this.all().every((each) => this.inflates(each)))
			this.faults.add('damaged');
		return this.faults;
	}

	/** Pictures are left out, since they are large. Many writers leave off a stream's checksum. */
	private inflates({ value, stream }: PdfObject): boolean {
		const isDeflated = [entryOf(value, 'Filter')].flat()[0] === 'FlateDecode';
		if (!stream || !isDeflated || entryOf(value, 'Subtype') === 'Image') return true;
		try {
			inflateSync(stream, { finishFlush: constants.Z_SYNC_FLUSH, maxOutputLength: MAX_FILE_BYTES });
			return true;
		} catch (error) {
			return (error as NodeJS.ErrnoException).code === 'ERR_BUFFER_TOO_LARGE';
		}
	}

	private add(number: number, object: PdfObject): void {
		const versions = this.objects.get(number);
		if (!versions) this.objects.set(number, [object]);
		else if (versions.length < MAX_VERSIONS) versions.push(object);
		else this.faults.add('too_large');
	}

	private scan(): void {
		const { source } = this;
		const headers = new RegExp(OBJECT_OR_TRAILER);
		let [work, end] = [0, 0];
		for (let header; (header = headers.exec(source));) {
			if (work > MAX_PASSES * source.length) return void this.faults.add('damaged');
			const parser = new PdfParser(source, headers.lastIndex);
			try {
				const value = parser.take(/endobj/y) ? 'null' : parser.value();
				const isTrailer = !header[1] || entryOf(value, 'Type') === 'XRef';
				if (isTrailer && value instanceof Map) this.trailers.push(value);
				else this.add(Number(header[1]), { value, stream: this.streamAt(parser, value) });
				// An object can hide inside another, but those in an attached PDF are that file's own.
				if (entryOf(value, 'Type') === 'EmbeddedFile') headers.lastIndex = parser.at;
			} catch {
				this.faults.add('damaged');
			}
			work += parser.at - header.index;
			end = Math.max(end, parser.at);
		}
		if (!source.includes('%%EOF', end)) this.faults.add('damaged');
	}

	private streamAt(parser: PdfParser, dictionary: PdfValue): Buffer | undefined {
		if (!parser.take(STREAM_START)) return undefined;
		const [start, declared] = [parser.at, entryOf(dictionary, 'Length')];
		const length = declared instanceof Reference ? this.lengths.get(declared.number) : declared;
		let end = start + Math.max(0, Number(length) || 0);
		if (!/^\s*endstream/.test(this.source.slice(end, end + 20))) {
			// Viewers forgive a wrong length.
			const found = this.source.indexOf('endstream', start);
			if (found < 0) this.faults.add('damaged');
			end = found < 0 ? this.source.length : found;
			end -= /\r?\n$|$/.exec(this.source.slice(end - 2, end))![0].length;
		}
		parser.at = end;
		return this.content.subarray(start, end);
	}
}
