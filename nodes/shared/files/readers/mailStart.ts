const HEADER_REACH = 256 * 1024;
const MBOX_HEADER_REACH = 16 * 1024;
/** An SMTP envelope, or a few words from whoever saved the mail. */
const MAX_LINES_BEFORE = 20;

/** `https://…` is a link, not a header. */
export const HEADER = /^([!-9;-~]+)[ \t]*:(?!\/\/)/;
/** Any text may open with a word and a colon, but only a mail has one of these. */
const MAIL_HEADER =
	/^(?:from|received|return-path|message-id|mime-version|subject|content-type|content-transfer-encoding)[ \t]*:/gim;
/** The line that opens each mail in an mbox file. Programs write all sorts of things after `From`. */
const MBOX_LINE = /(?<=^|^\xEF\xBB\xBF|[\r\n])From [^\r\n]{0,1000}(?:\r\n?|\n)(?=[!-9;-~]+:)/g;

/** Where the headers of a mail start. A file that is no mail has none. */
export function headerStart(content: Buffer): number | undefined {
	const opening = content.toString('latin1', 0, HEADER_REACH);
	const lines = opening.matchAll(/(?<=^\xEF\xBB\xBF|^(?!\xEF\xBB\xBF)|[\r\n])[^\r\n]+/g);
	let before = 0;
	for (const { 0: line, index } of lines) {
		if (HEADER.test(line)) {
			const [headers] = opening.slice(index).split(/\n\r*\n|\r\r(?!\n)/, 1);
			// One such line is enough for a file that opens with headers, but not inside a text.
			if ((headers.match(MAIL_HEADER)?.length ?? 0) > Math.min(before, 1)) return index;
		}
		if (!/^(?:\xEF\xBB\xBF)?From /.test(line) && line.trim() && ++before > MAX_LINES_BEFORE) break;
	}
	return undefined;
}

/** The mails in an mbox file. A line of a body may open with `From` too, but no headers follow it. */
export function mailsInMbox(content: Buffer): Buffer[] {
	if (!/^(?:\xEF\xBB\xBF)?\s*From /.test(content.toString('latin1', 0, 100))) return [];
	const starts = [...content.toString('latin1').matchAll(MBOX_LINE)]
		.filter(({ 0: line, index }) => {
			const headers = content.subarray(index + line.length);
			return headerStart(headers.subarray(0, MBOX_HEADER_REACH)) === 0;
		})
		.map(({ index }, at) => (at === 0 ? 0 : index));
	return starts.map((start, at) => content.subarray(start, starts[at + 1]));
}
