import type * as Mime from '../../base/mime';
import { mime } from './encodedWords';
import { Occurrences, type Extraction } from './occurrences';
import { passwordsOfferedIn } from './passwords';
import { segmentsOf } from './pastedMail';
import type { Collector } from './records/readField';
import { scanInTurns, type SkipSettings } from './scanInTurns';

export interface TextSettings extends SkipSettings {
	/** Takes each attachment of a pasted mail, to open it with the passwords that the mail offers. */
	onAttachment: (name: string, content: Buffer, passwords?: string[]) => void;
}

/** Each decoding is a pass over the text, so a text that is encoded again and again must end. */
const MAX_DECODINGS = 10;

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

export const MAY_HOLD_ENCODED_PART = /-Encoding:|;base64,/i;

/** Scans any text, and decodes the mails pasted into it. Tells whether it got to the end. */
export async function scanText(
	text: string,
	collect: Collector,
	settings: TextSettings,
): Promise<boolean> {
	if (!MAY_HOLD_ENCODED_PART.test(text)) return await scanInTurns(text, collect, settings);
	const [texts, attachments]: [string[], Mime.MimePart[]] = [[], []];
	for await (const content of contentsOf(text)) {
		if (typeof content !== 'string') attachments.push(content);
		else if (await scanInTurns(content, collect, settings)) texts.push(content);
		else return false;
	}
	const passwords = attachments.length > 0 ? passwordsOfferedIn(texts.join('\n')) : [];
	for (const { name, content } of attachments)
		settings.onAttachment(name || 'attachment', content, passwords);
	return true;
}

/** The indicators in a report, a log, a page or a pasted mail. Stops once it has `limit`. */
export async function extractFromText(
	text: string,
	limit: number,
	settings: TextSettings,
): Promise<Extraction> {
	const occurrences = new Occurrences(limit);
	const collect: Collector = (indicator) => {
		occurrences.add(indicator);
		return !occurrences.isFull;
	};
	await scanText(text, collect, settings);
	return occurrences.toExtraction();
}
