import { decodeText } from '../../base/charset';
import { segmentsOf } from '../../indicators/extract/pastedMail';
import type { Part, Reader } from '../reader';
import { isText, isUtf16 } from '../signatures';

/** A browser shows a page whatever stands before its first tag. */
const PAGE_TAG = /<(?:html|base|form|iframe|meta|svg|a(?=\s[^<>]{0,500}href))[\s/>]/i;
const UUENCODED = /^begin [0-7]{3,4} (.+)\r?\n(?=[ -`]+\r?$)/gm;
const END_OF_UUENCODED = /^(?:end\b|.*[^ -`\r\n])|$(?![^])/gm;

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

function* withUuencodedFiles(text: string, name?: string): Generator<Part> {
	let done = 0;
	for (const { 0: begin, 1: fileName, index } of text.matchAll(UUENCODED)) {
		const start = index + begin.length;
		END_OF_UUENCODED.lastIndex = start;
		const end = END_OF_UUENCODED.exec(text)?.index ?? text.length;
		yield { kind: 'text', name, text: text.slice(done, index) };
		yield { kind: 'file', name: fileName.trim(), content: uudecoded(text.slice(start, end)) };
		done = end;
	}
	yield { kind: 'text', name, text: text.slice(done) };
}

/** A plain text, and what is encoded in it: uuencoded files, and the parts of a quoted mail. */
export function* readText(text: string, name?: string): Generator<Part> {
	if (/^-----BEGIN PGP MESSAGE-----/m.test(text))
		yield { kind: 'unchecked', name, reason: 'encrypted' };
	for (const segment of segmentsOf(text)) {
		if (segment.isEncoded) yield { kind: 'unwrapped', content: Buffer.from(segment.text) };
		else yield* withUuencodedFiles(segment.text, name);
	}
}

/** Scripts, logs and any other text. */
export const text: Reader = {
	accepts: isText,
	*read({ content, charset }) {
		const decoded = decodeText(content, charset);
		yield* readText(decoded);
		if (PAGE_TAG.test(decoded)) yield { kind: 'html', html: decoded };
	},
};

/** Any format that is text can come in UTF-16. */
export const utf16: Reader = {
	accepts: isUtf16,
	read: ({ content }) => [
		{ kind: 'unwrapped', content: Buffer.from(decodeText(content, 'utf-16')), charset: 'utf-8' },
	],
};
