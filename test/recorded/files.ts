import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

import { sandbox } from '../support/engine/testBed';
import { bytes } from '../support/sandbox/replies';

// Real answers name real malicious hosts and belong to others, so they are not in this repository.
const FOLDER = process.env.ABUSECH_RECORDED_DIR;
export const SCHEMAS = process.env.ABUSECH_SCHEMAS_DIR;
if (!FOLDER || !SCHEMAS)
	process.stderr.write('SKIPPED: tests that need ABUSECH_RECORDED_DIR or ABUSECH_SCHEMAS_DIR\n');

export const describeRecorded = FOLDER ? describe : describe.skip;

export const filesIn = (folder: string) =>
	FOLDER
		? readdirSync(join(FOLDER, folder)).filter((name) => /\.(json|csv)$/.test(name))
		: ['each file'];

export const fileOf = (...path: string[]) => readFileSync(join(FOLDER!, ...path));

export const serve = (...path: string[]) =>
	sandbox.alwaysAnswer(
		bytes(fileOf(...path), Number(/\.http(\d{3})/.exec(path.join())?.[1] ?? 200)),
	);

/** A service's time as the nodes must give it, worked out apart from them. */
export const iso = (time: unknown) =>
	`${String(time).slice(0, 10)}T${String(time).slice(11, 19) || '00:00:00'}.000Z`;

/** With these options of Look Up every record counts, so only the matching is tested. */
export const EVERY_RECORD = {
	minConfidence: 0,
	maxAgeDays: 0,
	includePopular: true,
	includeCompromisedSites: true,
};
