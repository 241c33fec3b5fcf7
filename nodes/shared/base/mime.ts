/* eslint-disable @n8n/community-nodes/no-restricted-imports -- the MIME parser is a dependency */
import { Readable } from 'node:stream';

import { Splitter, type SplitterChunk } from '@zone-eu/mailsplit';

import { decodeFlowed, decodeText } from './charset';

export { decodeWords } from './charset';

type MimeNode = Extract<SplitterChunk, { type: 'node' }>;

/** The parser lets the event loop turn between two pieces. */
const PIECE_BYTES = 64 * 1024;
/** A line that is neither base64 nor white space. */
const FOREIGN_LINE = /^[\w+/= \t]*[^\w+/=\s]/m;

/** One part of a mail, or the mail itself. */
export class MimePart {
	/** Of a multipart, what stands around its parts. That is all of it if its boundary never occurs. */
	content = Buffer.alloc(0);
	/** The content of a part in base64 as it was written. */
	base64 = '';

	constructor(private readonly node: MimeNode) {}

	get type(): string {
		return this.node.contentType || 'text/plain';
	}

	get name(): string {
		return this.node.filename || '';
	}

	get charset(): string | undefined {
		return this.node.charset || undefined;
	}

	get transferEncoding(): string {
		return this.node.encoding || '';
	}

	/** The line that ends a multipart. */
	get lastBoundary(): string | undefined {
		const boundary = /boundary\s*=\s*(?:"([^"]+)"|([^\s;(]+))/i.exec(
			this.header('content-type')[0] ?? '',
		);
		return boundary && this.isMultipart ? `--${boundary[1] ?? boundary[2]}--` : undefined;
	}

	/** Text that follows base64, such as a mailing list's footer. Decoding it gives only noise. */
	get textAfterBase64(): string {
		return this.base64.slice(FOREIGN_LINE.exec(this.base64)?.index ?? Infinity);
	}

	get isMultipart(): boolean {
		return this.node.multipart !== false;
	}

	/** Whether a mail client shows it as the mail's text. */
	get isBody(): boolean {
		return /^text\b(?!\/rfc822-headers)/.test(this.type) && this.node.disposition !== 'attachment';
	}

	/** Whether a mail client offers to save it. Some parts are both. */
	get isFile(): boolean {
		const isOnlyBody = this.isBody && !this.name && /^text\/(?:plain|html)$/.test(this.type);
		return !this.isMultipart && !isOnlyBody && this.content.length > 0;
	}

	/** Each header whole and still encoded, and any line among them that is no header. */
	get headerLines(): string[] {
		const { headers } = this.node;
		if (!headers) return [];
		return headers.getList().map(({ line }) => decodeText(Buffer.from(line, 'latin1')));
	}

	/** The values of a header, unfolded and still encoded. */
	header(name: string): string[] {
		return this.node.headers ? this.node.headers.getDecoded(name).map(({ value }) => value) : [];
	}

	text(): string {
		const text = decodeText(this.content, this.charset);
		return this.node.flowed ? decodeFlowed(text, this.node.delSp) : text;
	}
}

function* piecesOf(source: Buffer): Generator<Buffer> {
	for (let start = 0; start < source.length; start += PIECE_BYTES)
		yield source.subarray(start, start + PIECE_BYTES);
}

/** Takes a part's content in pieces, and undoes its transfer encoding as they come. */
function sinkFor(node: MimeNode): { write(piece: Buffer): void; end(): Promise<MimePart> } {
	const part = new MimePart(node);
	const pieces: Buffer[] = [];
	// Mail clients go by the first word, whatever quotes or signs stand around it.
	node.encoding = /[\w-]+/.exec(node.encoding || '')?.[0] ?? '';
	const decoder = part.isMultipart ? undefined : node.getDecoder();
	decoder?.on('data', (piece: Buffer) => pieces.push(piece));
	return {
		write(piece) {
			if (node.encoding === 'base64') part.base64 += piece.toString('latin1');
			if (decoder) decoder.write(piece);
			else pieces.push(piece);
		},
		async end() {
			if (decoder) await new Promise((resolve) => decoder.on('end', resolve).end());
			part.content = Buffer.concat(pieces.splice(0));
			return part;
		},
	};
}

/** The first parts of a mail in their order, itself first. An attached mail is one part. */
export async function splitMime(source: Buffer, maxParts: number): Promise<MimePart[]> {
	const options = { ignoreEmbedded: true, maxHeadSize: Infinity, maxChildNodes: Infinity };
	const chunks = Readable.from(piecesOf(source)).pipe(new Splitter(options));
	const sinks = new Map<MimeNode, ReturnType<typeof sinkFor>>();
	for await (const chunk of chunks as AsyncIterable<SplitterChunk>) {
		if (chunk.type !== 'node') sinks.get(chunk.node)?.write(chunk.value);
		else if (sinks.size === maxParts) break;
		else sinks.set(chunk, sinkFor(chunk));
	}
	const parts: MimePart[] = [];
	for (const sink of sinks.values()) parts.push(await sink.end());
	return parts;
}
