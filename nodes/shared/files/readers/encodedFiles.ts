import { segmentsOf } from '../../indicators/extract/pastedMail';
import type { FilePart, UnreadReason } from '../reader';
import { hasSignature } from '../signatures';

/** The name of a file that stands in a text without one. */
export const ENCODED_FILE = 'encoded file';

/** Either alphabet, on one line or on several full ones. */
const BASE64 = /(?:[\w+/-]{60}[\w+/-]*\r?\n[ \t]*)*[\w+/-]+/g;
/** Shorter words are too often tokens that open like a file by chance. */
const MIN_FILE_LENGTH = 48;
const UUENCODED = /^begin [0-7]{3,4} (.+)\r?\n(?=[ -`]+\r?$)/gm;
const END_OF_UUENCODED = /^(?:end\b|.*[^ -`\r\n])|$(?![^])/gm;

const NOT_DECODED: Array<[RegExp, UnreadReason]> = [
	[/^-----BEGIN PGP MESSAGE-----/m, 'encrypted'],
	[/^(?:=ybegin |begin-base64 |\(This file must be converted with BinHex)/m, 'unsupported'],
];

export function* base64In(text: string, minLength: number): Generator<Buffer> {
	for (const [run] of text.matchAll(BASE64))
		if (run.length >= minLength) yield Buffer.from(run, 'base64');
}

/** Each line gives its length, and then four characters for every three bytes. */
function uudecoded(lines: string): Buffer {
	const bytes = Buffer.alloc(lines.length * 2);
	let length = 0;
	for (const line of lines.split(/\r?\n/)) {
		// Relays cut the spaces at the end of a line, which stand for zeros.
		const sixBits = (at: number): number =>
			at < line.length ? (line.charCodeAt(at) - 32) & 63 : 0;
		const count = sixBits(0);
		for (let index = 0; index < count && length < bytes.length; index++) {
			const at = 1 + Math.floor(index / 3) * 4 + (index % 3);
			bytes[length++] = ((sixBits(at) << 6) | sixBits(at + 1)) >> (4 - 2 * (index % 3));
		}
	}
	return bytes.subarray(0, length);
}

function* readUnnamedFiles(text: string, name?: string): Generator<FilePart> {
	yield { kind: 'text', name, text };
	for (const content of base64In(text, MIN_FILE_LENGTH))
		if (hasSignature(content)) yield { kind: 'file', name: ENCODED_FILE, content };
}

function* readUuencodedFiles(text: string, name?: string): Generator<FilePart> {
	let done = 0;
	for (const { 0: begin, 1: fileName, index } of text.matchAll(UUENCODED)) {
		const start = index + begin.length;
		END_OF_UUENCODED.lastIndex = start;
		const end = END_OF_UUENCODED.exec(text)?.index ?? text.length;
		yield* readUnnamedFiles(text.slice(done, index), name);
		yield { kind: 'file', name: fileName.trim(), content: uudecoded(text.slice(start, end)) };
		done = end;
	}
	yield* readUnnamedFiles(text.slice(done), name);
}

/** Splits any text into plain texts, the parts of a pasted mail, and files in base64 or uuencoding. */
export function* readEncodedFiles({
	text,
	name,
}: {
	text: string;
	name?: string;
}): Generator<FilePart> {
	for (const [marker, reason] of NOT_DECODED)
		if (marker.test(text)) yield { kind: 'unchecked', name, reason };
	for (const segment of segmentsOf(text)) {
		if (segment.isEncoded) yield { kind: 'unwrapped', content: Buffer.from(segment.text) };
		else yield* readUuencodedFiles(segment.text, name);
	}
}
