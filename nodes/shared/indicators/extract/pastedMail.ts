import { memoized } from '../../base/memoized';
import type * as Mime from '../../base/mime';
import { nextTurn, turnIsOver } from '../../base/turns';
import { passwordsOfferedIn } from './passwords';

/** A stretch of a text. An encoded one is a part of a mail, with the headers that say how. */
interface Segment {
	text: string;
	/** Where it stands in the text. An encoded one stands where its content does. */
	start: number;
	isEncoded: boolean;
}

/** A boundary that is declared, a line that may be one, or the header of an encoded part. */
const MARKER =
	/\bboundary="?([^\s";]{1,200})|^--(\S{1,200}?)(?:--)?[ \t]*$|^Content-Transfer-Encoding:[ \t]*"?(quoted-printable|base64)\b["; \t]*$/gim;
const DATA_URI =
	/\bdata:([\w/+.-]{0,100}(?:;[\w.=-]{1,100}){0,5});base64,([\w+/=-]{32}[\w+/=-]*)/gi;
export const DATA_URI_NAME = 'data URI';
const PART_HEADER = /^Content-(?:Type|Disposition):.*(?:\r?\n[ \t].*)*/gim;
const BLANK_LINE = /\r?\n[ \t]*\r?\n/g;
const END_OF_BASE64 = /^(?=\r?\n|[A-Za-z\d+/=]*[^A-Za-z\d+/=\s]|\S+[ \t]+\S)(?<!\r)/m;
/** How far the headers of one part reach on either side of the one that names its encoding. */
const HEADER_REACH = 16 * 1024;

interface EncodedPart {
	/** Just the headers that decoding needs. */
	headers: string;
	bodyStart: number;
	isBase64: boolean;
}

function partAt(
	text: string,
	index: number,
	encoding: string,
	floor: number,
): EncodedPart | undefined {
	const after = text.slice(index, index + HEADER_REACH);
	const [blank] = after.matchAll(BLANK_LINE);
	if (!blank) return undefined;
	const before = text
		.slice(Math.max(floor, index - HEADER_REACH), index)
		.split(BLANK_LINE)
		.at(-1);
	const headers = `${before}${after.slice(0, blank.index)}`.match(PART_HEADER) ?? [];
	return {
		headers: [...headers, `Content-Transfer-Encoding: ${encoding}`, '\n'].join('\n'),
		bodyStart: index + blank.index + blank[0].length,
		isBase64: encoding.toLowerCase() === 'base64',
	};
}

/** Mail nodes put a mail's inline pictures into its HTML as `data:` URIs. Each is an attachment. */
function* withDataUris(text: string, start: number): Generator<Segment> {
	let done = 0;
	for (const { 0: uri, 1: type, 2: base64, index } of text.matchAll(DATA_URI)) {
		yield { text: text.slice(done, index), start: start + done, isEncoded: false };
		const headers = `Content-Type: ${type}\nContent-Disposition: attachment; filename="${DATA_URI_NAME}"`;
		const part = `${headers}\nContent-Transfer-Encoding: base64\n\n${base64}`;
		yield { text: part, start: start + index, isEncoded: true };
		done = index + uri.length;
	}
	yield { text: text.slice(done), start: start + done, isEncoded: false };
}

/** A text's size without its `data:` URIs, which have the limits of files. */
export function textBytesOf(text: string): number {
	return Buffer.byteLength(text.replace(DATA_URI, ''));
}

/**
 * Splits a text at the encoded parts of the mails in it. It is not parsed as one mail, since a
 * paste may be a fragment, or have a note before or after it, and none of that may be lost.
 */
export function* segmentsOf(pasted: string): Generator<Segment> {
	const text = pasted.includes('\n') ? pasted : pasted.replaceAll('\r', '\n');
	const boundaries = new Set<string>();
	let part: EncodedPart | undefined;
	let done = 0;
	function* upTo(limit: number): Generator<Segment> {
		if (!part) return;
		const rest = text.slice(part.bodyStart, limit);
		const body = part.isBase64 ? rest.slice(0, END_OF_BASE64.exec(rest)?.index) : rest;
		yield* withDataUris(text.slice(done, part.bodyStart), done);
		// The line break before a boundary belongs to the boundary.
		yield {
			text: part.headers + body.replace(/\r?\n$/, ''),
			start: part.bodyStart,
			isEncoded: true,
		};
		done = part.bodyStart + body.length;
		part = undefined;
	}
	let skipTo = 0;
	for (const { index, 1: declared, 2: boundary, 3: encoding } of text.matchAll(MARKER)) {
		if (declared) boundaries.add(declared);
		if (index < skipTo) continue;
		if (boundaries.has(boundary)) yield* upTo(index);
		if (!encoding) continue;
		const next = partAt(text, index, encoding, skipTo);
		yield* upTo(index);
		part = next;
		skipTo = next?.bodyStart ?? index + HEADER_REACH;
	}
	yield* upTo(text.length);
	yield* withDataUris(text.slice(done), done);
}

/** Loaded on first use, so that n8n's start does not wait for it. */
// eslint-disable-next-line @typescript-eslint/no-require-imports
export const mime = memoized<void, typeof Mime>(() => require('../../base/mime') as typeof Mime);

/** Each decoding is a pass over the text, so a text that is encoded again and again must end. */
const MAX_DECODINGS = 10;

/** The texts that a text holds, with the bodies of its mails decoded, and their attachments. */
async function* contentsOf(text: string, decodings = 0): AsyncGenerator<string | Mime.MimePart> {
	for (const segment of segmentsOf(text)) {
		if (!segment.isEncoded) {
			yield segment.text;
			continue;
		}
		const [part] = await mime().splitMime(Buffer.from(segment.text), 1);
		if (part.isFile || decodings === MAX_DECODINGS) yield part;
		else yield* contentsOf(part.text(), decodings + 1);
	}
}

export const MAY_HOLD_ENCODED_PART = /-Encoding:|;base64,/i;

/** Takes each attachment of a pasted mail, to open it with the passwords that the mail offers. */
export type AttachmentTaker = (name: string, content: Buffer, passwords?: string[]) => void;

/** A text in pieces, with the bodies of the mails in it decoded, and without their attachments. */
export async function decodedTexts(text: string, onAttachment: AttachmentTaker): Promise<string[]> {
	if (!MAY_HOLD_ENCODED_PART.test(text)) return [text];
	const [texts, attachments]: [string[], Mime.MimePart[]] = [[], []];
	for await (const content of contentsOf(text)) {
		if (turnIsOver()) await nextTurn();
		if (typeof content === 'string') texts.push(content);
		else attachments.push(content);
	}
	const passwords = attachments.length > 0 ? passwordsOfferedIn(texts.join('\n')) : [];
	for (const { name, content } of attachments)
		onAttachment(name || 'attachment', content, passwords);
	return texts;
}
