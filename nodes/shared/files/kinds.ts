import type { FormatReader } from './reader';
import { appendedArchive, archive } from './readers/archive';
import { calendar } from './readers/calendar';
import { html } from './readers/html';
import { mail } from './readers/mail';
import { flatOffice } from './readers/office';
import { msg } from './readers/outlook/msg';
import { tnef } from './readers/outlook/tnef';
import { pdf } from './readers/pdf/pdf';
import { onlyHashed, picture } from './readers/picture';
import { rtf } from './readers/rtf';
import { shortcut } from './readers/shortcut';
import { smime } from './readers/smime';
import { text, wideText } from './readers/text';

export const unsupported: FormatReader = {
	accepts: () => true,
	read: () => [{ kind: 'unchecked', reason: 'unsupported' }],
};

/** The first that accepts a file reads it. */
const READERS: FormatReader[] = [
	// These are known by their first bytes.
	...[archive, msg, tnef, smime, appendedArchive, rtf, picture, onlyHashed, calendar],
	// These are known by something near their start, which a mail may also have in its first part.
	...[mail, pdf, wideText, shortcut, flatOffice, html],
	text,
];

export function readerFor(content: Buffer): FormatReader {
	return READERS.find((reader) => reader.accepts(content)) ?? unsupported;
}
