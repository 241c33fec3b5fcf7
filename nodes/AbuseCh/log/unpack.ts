import type { Job } from '../../shared/files/process/protocol';
import { textFilesIn, type TextPiece } from '../../shared/files/textFiles';

export const job: Job<{ name: string }, TextPiece> = (input, { name }) => textFilesIn(name, input);
