import { MAX_RESULTS } from '../../../shared/base/limits';
import { inSlices } from '../../../shared/base/slices';
import { extractFromFiles } from '../../../shared/files/extractFromFiles';
import type { StreamedFile } from '../../../shared/files/fileReading';
import { passwordsInItem } from '../../../shared/files/passwordsInItem';
import type { Context } from '../../../shared/runtime/operation';
import { extracted, type Candidates } from './candidates';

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
