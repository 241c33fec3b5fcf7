import type { IDataObject } from 'n8n-workflow';

import { MAX_RESULTS } from '../../../shared/base/limits';
import { inSlices } from '../../../shared/base/slices';
import { extractFromFiles } from '../../../shared/files/extractFromFiles';
import type { StreamedFile } from '../../../shared/files/fileReading';
import { passwordsOfferedIn } from '../../../shared/indicators/extract/passwords';
import type { Context } from '../../../shared/runtime/operation';
import { extracted, type Candidates } from './candidates';
import { valueAt } from './itemFields';

/** Where n8n's mail nodes put a mail's subject and bodies. */
const MAIL_TEXTS = ['subject', 'text', 'textPlain', 'html', 'textHtml', 'body.content'];
const MAX_MAIL_TEXT = 500_000;

/** After a mail node, the text that offers a password is in the item and not in its files. */
function passwordsInItem(json: IDataObject): string[] {
	const texts = MAIL_TEXTS.map((path) => valueAt(json, path))
		.filter((text) => typeof text === 'string')
		.map((text) => text.slice(0, MAX_MAIL_TEXT).replace(/<[^<>]*>|&\w{2,8};/g, ' '));
	return passwordsOfferedIn(texts.join('\n'));
}

/** Each file's hash, and the indicators in it at any depth. `passwords` are the user's own. */
export async function inFiles(
	files: StreamedFile[],
	{ client, cancelSignal, item }: Context,
	passwords: string[] = [],
): Promise<Candidates> {
	const offered = passwordsInItem(item.data.json);
	const withOffers = files.map((file) => ({ ...file, passwords: file.passwords ?? offered }));
	const settings = { limit: MAX_RESULTS, signal: cancelSignal, passwords };
	// n8n's signal gives no reason that a user could read.
	const extraction = await client.session
		.withFileInMemory(() => extractFromFiles(withOffers, settings))
		.finally(() => client.session.signal.throwIfCancelled());
	extraction.warnings.forEach(client.warn);
	return extracted(extraction);
}

export function attachedFile(
	fileName: string,
	content: Buffer,
	passwords?: string[],
): StreamedFile {
	const stream: StreamedFile['stream'] = () => Promise.resolve(inSlices([content]));
	return { fileName, size: content.length, stream, passwords };
}
