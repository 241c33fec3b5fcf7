const MB = 1024 * 1024;

export const MAX_FILE_BYTES = 50 * MB;
export const MAX_DEPTH = 10;
/** For all files of one item together. */
export const MAX_PARTS = 10_000;
export const MAX_UNPACKED_BYTES = 200 * MB;
export const MAX_ITEM_MS = 60_000;
/** Less than an item may take, so that one file that hangs leaves time for the others. */
export const MAX_FILE_MS = 25_000;

export const MAX_PROCESS_BYTES = 768 * MB;
export const MAX_HEAP_MB = 512;
export const MAX_IDLE_MS = 60_000;
/** When both regular processes have been at one job for this long, the spare one serves others. */
export const SLOW_JOB_MS = 1000;
/** After this long, a job in the spare process gives way to one that waits. */
export const MAX_SPARE_MS = 2000;
