import { MAX_RESULTS } from '../../../shared/base/limits';
import { inSlices } from '../../../shared/base/slices';
import { extractFromFiles } from '../../../shared/files/extractFromFiles';
import type { InputFile } from '../../../shared/files/fileReading';
import type { Context } from '../../../shared/runtime/operation';
import { extracted, type Candidates } from './candidates';

/** Each file's hash, and the indicators in it at any depth. */
export async function inFiles(
	files: InputFile[],
	{ client, cancelSignal }: Context,
): Promise<Candidates> {
	// n8n's signal gives no reason that a user could read.
	const extraction = await client.session
		.withFileInMemory(() => extractFromFiles(files, { limit: MAX_RESULTS, signal: cancelSignal }))
		.finally(() => client.session.signal.throwIfCancelled());
	extraction.warnings.forEach(client.warn);
	return extracted(extraction);
}

export function attachedFile(fileName: string, content: Buffer): InputFile {
	return { fileName, size: content.length, stream: () => Promise.resolve(inSlices([content])) };
}
