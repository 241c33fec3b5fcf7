import { decodeText } from '../../base/charset';
import type { FilePart, FormatReader } from '../reader';
import { unescapedBytes } from './script';

/** Identifiers look like addresses, and the attendees are the recipients. */
const PLUMBING = /^(?:UID|RELATED-TO|PRODID|ATTENDEE)[:;].*/gim;
const INLINE_FILE = /^(?:ATTACH|PHOTO|LOGO)((?=.{0,300}ENCODING=B)(?:[^":\n]|"[^"\n]*")*):(.*)/gim;
const FILE_NAME = /(?:FILENAME|X-LABEL)="?([^";]+)/i;

/** A phone writes a contact card's long values so, with `=` at the end of a line that goes on. */
const QUOTED_PRINTABLE = /^[^:\n]{0,200}QUOTED-PRINTABLE[^:\n]{0,200}:(?:.*=\r?\n)*.*/gim;

const withoutQuoting = (line: string): string =>
	decodeText(unescapedBytes(line.replace(/=\r?\n/g, ''), /=([\dA-F]{2})/g));

export function* readCalendar(source: string, name?: string): Generator<FilePart> {
	// Long lines are folded anywhere, even inside a link.
	const lines = source.replace(QUOTED_PRINTABLE, withoutQuoting).replace(/\r?\n[ \t]/g, '');
	const values = lines.replace(INLINE_FILE, '').replace(PLUMBING, '');
	yield {
		kind: 'text',
		name,
		text: values.replace(/\\n|\\([,;\\])/gi, (_, sign?: string) => sign ?? '\n'),
	};
	for (const [, parameters, base64] of lines.matchAll(INLINE_FILE)) {
		const fileName = FILE_NAME.exec(parameters)?.[1] ?? 'attachment';
		yield { kind: 'file', name: fileName, content: Buffer.from(base64, 'base64') };
	}
}

/** An invitation or a contact card, with the files in it. */
export const calendar: FormatReader = {
	accepts: (content) => /^\s*BEGIN:(?:VCALENDAR|VCARD)/i.test(decodeText(content.subarray(0, 100))),
	read: ({ content, charset }) => readCalendar(decodeText(content, charset)),
};
