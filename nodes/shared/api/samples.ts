import { isZip } from '../base/archive';
import { unexpectedAnswer, type Answer } from './answers';
import { FILE_TIMEOUT_MS } from './client';

/** An archive is large, so it is not kept for the rest of the run. */
export const SAMPLE_REQUEST = { timeoutMs: FILE_TIMEOUT_MS, keep: (): boolean => false };

/** The zip, or `undefined` for a file that the service does not have or share. */
export function readArchive(answer: Answer): Buffer | undefined {
	if (answer.empty) return undefined;
	if (isZip(answer.body)) return answer.body;
	throw unexpectedAnswer(answer, 'It is not a zip archive');
}
