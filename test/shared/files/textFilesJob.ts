import type { Job } from '../../../nodes/shared/files/process/protocol';
import { textFilesIn, type TextPiece } from '../../../nodes/shared/files/textFiles';

export const job: Job<undefined, TextPiece> = (input) => textFilesIn('a', input);
