import { Failure } from '../../base/failure';

const HEADER_REACH = 256 * 1024;
/** A byte order mark, blank lines, and the line that opens a mail in an mbox file. */
const PREAMBLE = /^(?:\xEF\xBB\xBF)?\s*(?:From [^:\s].*\r?\n)?/;
/** A lone CR ends no line of a mail, so such a file would read as one long header. */
const FIRST_HEADER = /^[\w-]+[ \t]*:[^\r\n]*\r*(?:\n|$)/;
/** Any text may open with a word and a colon, but only a mail has one of these. */
const MAIL_HEADER = /^(?:from|received|return-path|message-id|mime-version|subject)[ \t]*:/im;
/** Opens an Outlook message, and also an old Office document. */
const COMPOUND_FILE = Buffer.from('d0cf11e0a1b11ae1', 'hex');

/** Where the headers of an .eml file start. A file that is no mail has none. */
export function headerStart(content: Buffer): number | undefined {
	const opening = content.toString('latin1', 0, HEADER_REACH);
	const start = PREAMBLE.exec(opening)?.[0].length ?? 0;
	const [headers] = opening.slice(start).split(/\n\r?\n/, 1);
	return FIRST_HEADER.test(headers) && MAIL_HEADER.test(headers) ? start : undefined;
}

export function notAMail(content: Buffer): Failure {
	if (content.subarray(0, COMPOUND_FILE.length).equals(COMPOUND_FILE)) {
		return new Failure(
			'input',
			'The file is an Outlook .msg or another Office file, not an .eml mail',
			'Save the mail as .eml: in Outlook on the web or the new Outlook, open its menu and choose Download or Save As. From classic Outlook, use Forward as Attachment and check the mail that arrives.',
		);
	}
	return new Failure(
		'input',
		'The file is not a mail',
		'It must be an .eml file: the source of a mail, which opens with headers such as From or Received and ends its lines with CRLF or LF.',
	);
}
