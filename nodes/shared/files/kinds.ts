import type { Reader } from './reader';
import { calendar } from './readers/calendar';
import { gzip } from './readers/gzip';
import { html } from './readers/html';
import { mail } from './readers/mail';
import { msg } from './readers/outlook/msg';
import { tnef } from './readers/outlook/tnef';
import { pdf } from './readers/pdf/pdf';
import { rtf } from './readers/rtf';
import { shortcut } from './readers/shortcut';
import { smime } from './readers/smime';
import { text, utf16 } from './readers/text';
import { zip } from './readers/zip';
import { isOnlyHashed } from './signatures';

const onlyHashed: Reader = { accepts: isOnlyHashed, read: () => [] };

/** Any other container or document, and whatever is not known at all. */
const unsupported: Reader = {
	accepts: () => true,
	read: () => [{ kind: 'unchecked', reason: 'unsupported' }],
};

/** The first that accepts a file reads it. */
const READERS: Reader[] = [
	// Known by their first bytes.
	...[zip, msg, tnef, rtf, smime, gzip, onlyHashed, utf16, calendar],
	// Known by something near their start, which a mail may also have in its first part.
	...[mail, pdf, shortcut, html],
	text,
];

export function readerFor(content: Buffer): Reader {
	return READERS.find((reader) => reader.accepts(content)) ?? unsupported;
}
