import { decodeText } from '../../base/charset';
import { calendarTexts, isCalendar, unfolded } from '../../indicators/extract/calendar';
import type { Part, Reader } from '../reader';

const INLINE_FILE = /^(?:ATTACH|PHOTO|LOGO)((?=.{0,300}ENCODING=B)(?:[^":\n]|"[^"\n]*")*):(.*)/gim;
const FILE_NAME = /(?:FILENAME|X-LABEL)="?([^";]+)/i;

export function* readCalendar(source: string, name?: string): Generator<Part> {
	const lines = unfolded(source);
	for (const text of calendarTexts(lines.replace(INLINE_FILE, '')))
		yield { kind: 'text', name, text };
	for (const [, parameters, base64] of lines.matchAll(INLINE_FILE)) {
		const fileName = FILE_NAME.exec(parameters)?.[1] ?? 'attachment';
		yield { kind: 'file', name: fileName, content: Buffer.from(base64, 'base64') };
	}
}

/** An invitation or a contact card, with the files in it. */
export const calendar: Reader = {
	accepts: (content) => isCalendar(content.toString('utf8', 0, 100)),
	read: ({ content, charset }) => readCalendar(decodeText(content, charset)),
};
