import { decodeEncodedWords, scanMailPart } from './mail';
import { segmentsOf } from './pastedMail';
import { scanInTurns, type Collector } from './scanInTurns';
import { Occurrences, type Extraction } from './occurrences';

/** Scans any text, and decodes the mails pasted into it. Tells whether it got to the end. */
export async function scanText(text: string, collect: Collector): Promise<boolean> {
	if (!/Content-Transfer-Encoding:/i.test(text)) {
		return await scanInTurns(text, collect, decodeEncodedWords);
	}
	for (const segment of segmentsOf(text.includes('\n') ? text : text.replaceAll('\r', '\n'))) {
		const wantsMore = segment.isEncoded
			? await scanMailPart(segment.text, collect)
			: await scanInTurns(segment.text, collect, decodeEncodedWords);
		if (!wantsMore) return false;
	}
	return true;
}

/** The indicators in a report, a log, a page or a pasted mail. Stops once it has `limit`. */
export async function extractFromText(text: string, limit: number): Promise<Extraction> {
	const occurrences = new Occurrences(limit);
	await scanText(text, (indicator) => {
		occurrences.add(indicator);
		return !occurrences.isFull;
	});
	return occurrences.toExtraction();
}
