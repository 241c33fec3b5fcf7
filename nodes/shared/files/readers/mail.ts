import { decodeText } from '../../base/charset';
import { splitMime, type MimePart } from '../../base/mime';
import { MAX_PARTS } from '../limits';
import type { LoadedFile, FilePart, FormatReader } from '../reader';
import { hasSignature, isText } from '../signatures';
import { readCalendar } from './calendar';
import { headerParts } from './mailHeaders';
import { HEADER, headerStart, mailsInMbox } from './mailStart';

/** Only a mail program writes these. */
const PROGRAM_HEADERS = ['received', 'return-path', 'message-id', 'mime-version'];
const READ_OR_PLUMBING = /^(?:from|sender|reply-to|to|cc|bcc|subject|date|content-[\w-]+)$/i;
/** It may look like a hash or a name. */
const LAST_BOUNDARY = /^--.+--[ \t]*$/gm;
const ENVELOPE = /^(?:From (?:\S+|"[^"\n]*") +\w{3},? |RCPT TO:|HELO |EHLO ).*/gim;
const KNOWN_ENCODING = /^(?:|[78]-?bits?|binary|base64|quoted-printable)$/;

/** The parser knows CRLF and LF. Other line ends are replaced only where the first line has them. */
function withUsualLineEnds(source: Buffer): Buffer {
	const [lineEnd] = /\r*\n|\r/.exec(source.toString('latin1', 0, 64 * 1024)) ?? ['\n'];
	if (lineEnd === '\n' || lineEnd === '\r\n') return source;
	return Buffer.from(source.toString('latin1').replace(/\r{0,2}\n|\r/g, '\r\n'), 'latin1');
}

/** Text that stands among the headers. A note that only looks like a mail has no other. */
function strayLines(head: MimePart): string[] {
	const isNote = PROGRAM_HEADERS.every((name) => head.header(name).length === 0);
	return head.headerLines.filter((line) => {
		const name = HEADER.exec(line)?.[1];
		return name === undefined || (isNote && !READ_OR_PLUMBING.test(name));
	});
}

function* readBody(part: MimePart): Generator<FilePart> {
	const text = part.text();
	if (part.type === 'text/html') yield { kind: 'html', name: 'html', html: text };
	else if (part.type === 'text/calendar') yield* readCalendar(text, 'text');
	else yield { kind: 'text', name: 'text', text };
	// A file can pose as a body.
	if (!part.isFile && (!isText(Buffer.from(text)) || hasSignature(part.content)))
		yield { kind: 'unwrapped', content: part.content };
}

function* readPart(part: MimePart): Generator<FilePart> {
	const { type: mimeType, charset, content } = part;
	const name = part.name || (mail.accepts(content) ? 'attached mail' : 'attachment');
	const isUuencoded = part.transferEncoding.includes('uue') && content.includes('begin ');
	if (part.isMultipart)
		yield { kind: 'text', name: 'text', text: part.text().replace(LAST_BOUNDARY, '') };
	else if (isUuencoded) yield { kind: 'text', name, text: part.text() };
	else {
		if (part.isBody) yield* readBody(part);
		if (part.isFile) yield { kind: 'file', name, content, mimeType, charset };
		yield { kind: 'text', name: 'text', text: part.textAfterBase64 };
	}
	// The rest of a partial message is in other mails.
	if (
		mimeType === 'message/partial' ||
		!(isUuencoded || KNOWN_ENCODING.test(part.transferEncoding))
	)
		yield { kind: 'unchecked', name: part.isFile ? name : 'text', reason: 'unsupported' };
}

/** A mail with parts ends with its last boundary, and base64 with a whole group of four. */
function isCutShort(source: Buffer, [head, firstPart]: MimePart[]): boolean {
	if (firstPart) return !source.includes(head.lastBoundary ?? '');
	return !head.textAfterBase64 && head.base64.replace(/\s+/g, '').length % 4 !== 0;
}

async function* read({ content }: LoadedFile): AsyncGenerator<FilePart> {
	const mails = mailsInMbox(content);
	if (mails.length > 1) {
		for (const [index, source] of mails.entries())
			yield { kind: 'file', name: `mail ${index + 1}`, content: source };
		return;
	}
	const start = headerStart(content);
	const parts = await splitMime(withUsualLineEnds(content.subarray(start)), MAX_PARTS + 1);
	const [head] = parts;
	yield* headerParts((name) => head.header(name));
	const before = decodeText(content.subarray(0, start)).replace(ENVELOPE, '');
	yield { kind: 'text', name: 'text', text: [before, ...strayLines(head)].join('\n') };
	// What is quick and safe to read comes first, so that a bad attachment cannot cost it.
	for (const part of parts.filter(({ isFile }) => !isFile)) yield* readPart(part);
	for (const part of parts.filter(({ isFile }) => isFile)) yield* readPart(part);
	if (parts.length > MAX_PARTS) yield { kind: 'unchecked', reason: 'too_large' };
	else if (isCutShort(content, parts)) yield { kind: 'unchecked', reason: 'damaged' };
}

/** An .eml or mbox file under any name. */
export const mail: FormatReader = {
	accepts: (content) => headerStart(content) !== undefined,
	read,
};
