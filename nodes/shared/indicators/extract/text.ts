import type * as Mime from '../../base/mime';
import { Occurrences, type Extraction } from './occurrences';
import { passwordsOfferedIn } from './passwords';
import { segmentsOf } from './pastedMail';
import { scanInTurns, type Collector } from './scanInTurns';

export interface TextSettings {
	/** Takes each attachment of a pasted mail, to open it with the passwords that the mail offers. */
	onAttachment?: (name: string, content: Buffer, passwords?: string[]) => void;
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

/** The texts that a text holds, with the bodies of its mails decoded, and their attachments. */
async function* contentsOf(text: string, decodings = 0): AsyncGenerator<string | Mime.MimePart> {
	for (const segment of segmentsOf(text)) {
		if (!segment.isEncoded) {
			yield segment.text;
			continue;
		}
		const [part] = await mime().splitMime(Buffer.from(segment.text), 1);
		if (part.isFile || decodings === MAX_DECODINGS) yield part;
		else yield* contentsOf(part.text(), decodings + 1);
	}
}

/** Scans a text whose pasted mails have been taken out. Tells whether it got to the end. */
export function scanDecodedText(text: string, collect: Collector): Promise<boolean> {
	return scanInTurns(text, collect, decodeEncodedWords);
}

/** Scans any text, and decodes the mails pasted into it. Tells whether it got to the end. */
export async function scanText(
	text: string,
	collect: Collector,
	settings: TextSettings = {},
): Promise<boolean> {
	if (!/Content-Transfer-Encoding:|;base64,/i.test(text))
		return await scanDecodedText(text, collect);
	const [texts, attachments]: [string[], Mime.MimePart[]] = [[], []];
	for await (const content of contentsOf(text)) {
		if (typeof content !== 'string') attachments.push(content);
		else if (await scanDecodedText(content, collect)) texts.push(content);
		else return false;
	}
	const passwords = attachments.length > 0 ? passwordsOfferedIn(texts.join('\n')) : [];
	for (const { name, content } of attachments)
		settings.onAttachment?.(name || 'attachment', content, passwords);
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
