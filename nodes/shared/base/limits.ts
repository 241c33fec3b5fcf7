const MB = 1024 * 1024;

export const MAX_UPLOAD_BYTES = 100 * MB;
export const MAX_ANSWER_BYTES = 256 * MB;
export const MAX_UNZIPPED_BYTES = 256 * MB;
export const MAX_ARCHIVE_ENTRIES = 20_000;
export const MAX_TEXT_BYTES = 10 * MB;
/** The most indicators or results of one input item. */
export const MAX_RESULTS = 100_000;

export function formatBytes(bytes: number): string {
	return `${bytes / MB} MB`;
}

export function counted(count: number, noun: string): string {
	return `${formatCount(count)} ${noun}${count === 1 ? '' : 's'}`;
}

export function formatCount(count: number): string {
	return count.toLocaleString('en-US');
}
