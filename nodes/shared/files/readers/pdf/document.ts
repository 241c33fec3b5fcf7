// eslint-disable-next-line @n8n/community-nodes/no-restricted-imports -- this runs in the reading process
import { inflateSync } from 'node:zlib';

import type { Budget, UnreadReason } from '../../reader';
import { decryptionOf, type Decryption } from './encryption';
import { Parser, Reference, type Dictionary, type Value } from './syntax';

export interface PdfObject {
	number: number;
	generation: number;
	value: Value;
	/** As it lies in the file. */
	stream?: Buffer;
}

/** It looks for the keyword and then behind it, which is far quicker than trying every digit. */
const OBJECT_OR_TRAILER = /obj(?<=(\d{1,10})[\0\s]+(\d{1,5})[\0\s]*obj)|trailer(?=\s*<<)/g;
const NUMBER_OBJECT = /obj(?<=(\d{1,10})\s+\d{1,5}\s+obj)\s*(\d+)\s*endobj/g;
const STREAM_START = /stream[ \t]*(?:\r\n|\r|\n)?/y;
/** Objects that lie inside each other are read again and again, so the reading is bounded. */
const MAX_PASSES = 4;
/** Each saved change makes a version, and each reference is followed to all of them. */
const MAX_VERSIONS = 100;

export const entryOf = (value: Value | undefined, key: string): Value | undefined =>
	value instanceof Map ? value.get(key) : undefined;

/**
 * Every object of a PDF, in all its versions. They are found by their headers and not through the
 * cross-reference table, which viewers repair in different ways.
 */
export class Document {
	readonly objects = new Map<number, PdfObject[]>();
	readonly trailers: Dictionary[] = [];
	/** Why something was passed over. */
	readonly faults = new Set<UnreadReason>();
	private readonly source: string;
	private readonly lengths = new Map<number, number>();
	private decryption?: Decryption;

	constructor(
		private readonly content: Buffer,
		private readonly budget: Budget,
	) {
		this.source = content.toString('latin1');
		for (const [, number, length] of this.source.matchAll(NUMBER_OBJECT))
			this.lengths.set(Number(number), Number(length));
		this.scan();
		if (!this.unlock()) return;
		for (const object of this.all())
			if (object.stream && entryOf(object.value, 'First') !== undefined) this.unpack(object);
	}

	all(): PdfObject[] {
		return [...this.objects.values()].flat();
	}

	/** What a value stands for: itself, or each version of the object that it refers to. */
	resolve(value: Value | undefined): Value[] {
		if (!(value instanceof Reference)) return value === undefined ? [] : [value];
		return this.objectsAt(value).map((object) => object.value);
	}

	objectsAt(value: Value | undefined): PdfObject[] {
		return (value instanceof Reference && this.objects.get(value.number)) || [];
	}

	/** Only Flate is known, since writers keep the other filters for pictures and pages. */
	decode(object: PdfObject, use: 'stream' | 'file' = 'stream'): Buffer | UnreadReason {
		const { value, stream, number, generation } = object;
		if (!stream) return 'damaged';
		const listed = (key: string): Value[] =>
			this.resolve(entryOf(value, key))
				.flat()
				.flatMap((each) => this.resolve(each));
		const filters = listed('Filter').filter((filter) => filter !== 'null');
		const isPredicted = listed('DecodeParms').some(
			(each) => Number(entryOf(each, 'Predictor')) > 1,
		);
		if (isPredicted || filters.some((filter) => filter !== 'FlateDecode')) return 'unsupported';
		try {
			return filters.reduce<Buffer>(
				(bytes) => {
					const inflated = inflateSync(bytes, {
						maxOutputLength: Math.max(1, this.budget.maxBytes),
					});
					this.budget.spend(inflated.length);
					return inflated;
				},
				this.decryption?.[use](stream, number, generation) ?? stream,
			);
		} catch (error) {
			if ((error as NodeJS.ErrnoException).code !== 'ERR_BUFFER_TOO_LARGE') return 'damaged';
			this.budget.spend(this.budget.maxBytes);
			return 'too_large';
		}
	}

	private add(object: PdfObject): void {
		const versions = this.objects.get(object.number);
		if (!versions) this.objects.set(object.number, [object]);
		else if (versions.length < MAX_VERSIONS) versions.push(object);
		else this.faults.add('too_large');
	}

	private scan(): void {
		const { source } = this;
		const headers = new RegExp(OBJECT_OR_TRAILER);
		let [work, end] = [0, 0];
		for (let header; (header = headers.exec(source));) {
			if (work > MAX_PASSES * source.length) return void this.faults.add('damaged');
			const [number, generation] = [Number(header[1]), Number(header[2])];
			const parser = new Parser(source, headers.lastIndex, (bytes) =>
				this.decryption ? this.decryption.string(bytes, number, generation) : bytes,
			);
			try {
				const value = parser.take(/endobj/y) ? 'null' : parser.value();
				const isTrailer = !header[1] || entryOf(value, 'Type') === 'XRef';
				if (isTrailer && value instanceof Map) this.trailers.push(value);
				else this.add({ number, generation, value, stream: this.streamAt(parser, value) });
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

	private streamAt(parser: Parser, dictionary: Value): Buffer | undefined {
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

	/** Reads the file again if it is encrypted. Tells whether it can be read. */
	private unlock(): boolean {
		const trailer = this.trailers.findLast((each) => each.has('Encrypt'));
		// A file that has lost its trailer still has the settings themselves.
		const settings = trailer
			? this.resolve(trailer.get('Encrypt')).at(-1)
			: this.all().find(({ value }) => entryOf(value, 'Filter') === 'Standard')?.value;
		if (!trailer && !settings) return true;
		const [id] = this.resolve(trailer?.get('ID')).flat();
		this.decryption = settings instanceof Map ? decryptionOf(settings, id) : undefined;
		// Where the trailers disagree, a viewer may show as plain text what is garbled here.
		const isAgreed =
			trailer && this.trailers.every((each) => !each.has('Root') || each.has('Encrypt'));
		if (this.decryption && !isAgreed) this.faults.add('damaged');
		this.objects.clear();
		this.trailers.length = 0;
		if (this.decryption) this.scan();
		else this.faults.add('encrypted');
		return this.decryption !== undefined;
	}

	/** An object stream opens with the number and the place of each object in it. */
	private unpack(container: PdfObject): void {
		const content = this.decode(container);
		if (typeof content === 'string') return void this.faults.add(content);
		const source = content.toString('latin1');
		const [count, first] = ['N', 'First'].map((key) =>
			Number(this.resolve(entryOf(container.value, key))[0]),
		);
		const index = source.slice(0, first).replace(/%.*/g, '').match(/\d+/g)?.map(Number) ?? [];
		if (index.length !== 2 * count) this.faults.add('damaged');
		for (let at = 0; at + 1 < index.length; at += 2) {
			const text = source.slice(first + index[at + 1], first + (index[at + 3] ?? Infinity));
			try {
				this.add({ number: index[at], generation: 0, value: new Parser(text, 0).value() });
			} catch {
				this.faults.add('damaged');
			}
		}
	}
}
