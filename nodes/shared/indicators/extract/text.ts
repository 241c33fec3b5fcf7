import { sha256InTurns } from '../../base/digest';
import type * as Mime from '../../base/mime';
import { calendarTexts, isCalendar } from './calendar';
import { Occurrences, type Extraction } from './occurrences';
import { segmentsOf } from './pastedMail';
import { scanInTurns, type Collector } from './scanInTurns';

export interface TextSettings {
	/** Takes each attachment of a pasted mail, to open it. Without this, one is only hashed. */
	onAttachment?: (name: string, content: Buffer) => void;
}

/** Each decoding is a pass over the text, so a text that is encoded again and again must end. */
const MAX_DECODINGS = 10;
const ENCODED_WORDS =
	/=\?[\w*-]{1,40}\?[bq]\?[^\s?]*\?=(?:\s*=\?[\w*-]{1,40}\?[bq]\?[^\s?]*\?=)*/gi;

let library: typeof Mime | undefined;

/** Loaded on first use, so that n8n's start does not wait for it. */
function mime(): typeof Mime {
	// eslint-disable-next-line @typescript-eslint/no-require-imports
	return (library ??= require('../../base/mime') as typeof Mime);
}

/** As in the subject of a pasted mail, or in a mail server's log. */
function decodeEncodedWords(text: string): string {
	return text.replace(ENCODED_WORDS, (words) => mime().decodeWords(words));
}

function isMail({ type, name, content }: Mime.MimePart): boolean {
	const claimsToBe = /^message\/|rfc822/.test(type) || /\.eml$/i.test(name);
	return claimsToBe && /^[\w-]+:/m.test(content.toString('latin1', 0, 1024));
}

/** The texts that a text holds, with its mails decoded, and the hashes of their attachments. */
async function* decodedTexts(
	text: string,
	settings: TextSettings,
	decodings = 0,
): AsyncGenerator<string> {
	for (const segment of segmentsOf(text)) {
		if (!segment.isEncoded || decodings === MAX_DECODINGS) {
			yield segment.text;
			continue;
		}
		const [part] = await mime().splitMime(Buffer.from(segment.text), 1);
		if (part.isFile && settings.onAttachment) {
			settings.onAttachment(part.name || 'attachment', part.content);
			continue;
		}
		if (isMail(part) || part.isMultipart || part.type.startsWith('text/')) {
			const decoded = part.text();
			yield* isCalendar(decoded)
				? calendarTexts(decoded)
				: decodedTexts(decoded, settings, decodings + 1);
		}
		if (part.isFile && !isMail(part)) yield await sha256InTurns(part.content);
	}
}

/** Scans any text, and decodes the mails pasted into it. Tells whether it got to the end. */
export async function scanText(
	text: string,
	collect: Collector,
	settings: TextSettings = {},
): Promise<boolean> {
	if (!/Content-Transfer-Encoding:/i.test(text))
		return await scanInTurns(text, collect, decodeEncodedWords);
	for await (const decoded of decodedTexts(text, settings)) {
		if (!(await scanInTurns(decoded, collect, decodeEncodedWords))) return false;
	}
	return true;
}

/** The indicators in a report, a log, a page or a pasted mail. Stops once it has `limit`. */
export async function extractFromText(
	text: string,
	limit: number,
	settings: TextSettings = {},
): Promise<Extraction> {
	const occurrences = new Occurrences(limit);
	const collect: Collector = (indicator) => {
		occurrences.add(indicator);
		return !occurrences.isFull;
	};
	await scanText(text, collect, settings);
	return occurrences.toExtraction();
}
