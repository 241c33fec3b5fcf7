// One of several processes on a folder. It builds a list whenever its parent asks, and answers with it.
import '../support/loopbackOnly';
import { removeUserFolder } from '../support/engine/environment';

import fs from 'node:fs';

import type { IDataObject } from 'n8n-workflow';

import { Engine, logLines } from '../support/engine/engine';
import { downloadsEnded } from '../support/engine/downloads';

export type Hardship = 'fullDisk' | 'diskFillsUp' | 'noRights' | 'diesWriting';

export interface Question {
	home: string;
	credential: IDataObject;
	/** How far the clock is ahead. */
	aheadMs?: number;
	hardship?: Hardship;
}

export interface Answer {
	list?: IDataObject;
	error?: string;
	warnings: string[];
}

const NOBODY = 65534;
const { write, promises } = fs;
const { statfs } = promises;
const realNow = Date.now;

/** Takes the place of the writes of a gzip file. */
function onWritingCopy(instead: (fd: number, half: Buffer, done: (error: Error) => void) => void) {
	const patched = (fd: number, data: unknown, ...rest: unknown[]) =>
		Buffer.isBuffer(data) && data[0] === 0x1f
			? instead(fd, data.subarray(0, data.length / 2), rest.at(-1) as () => void)
			: Reflect.apply(write, fs, [fd, data, ...rest]);
	Object.assign(fs, { write: patched });
}

// A test cannot fill a real disk, so the first two say what the system would say.
const HARDSHIPS: Record<Hardship, () => void> = {
	fullDisk: () =>
		Object.assign(promises, {
			statfs: async (path: string) => ({ ...(await statfs(path)), bavail: 0 }),
		}),
	diskFillsUp: () =>
		onWritingCopy((fd, half, done) => {
			fs.writeSync(fd, half);
			done(Object.assign(new Error('ENOSPC: no space left on device'), { code: 'ENOSPC' }));
		}),
	// Root may read and write whatever a file's mode says.
	noRights: () => process.getuid?.() === 0 && process.seteuid?.(NOBODY),
	diesWriting: () =>
		onWritingCopy((fd, half) => {
			fs.writeSync(fd, half);
			removeUserFolder();
			process.kill(process.pid, 'SIGKILL');
		}),
};

async function answer({ home, credential, aheadMs = 0, hardship }: Question): Promise<Answer> {
	process.env.N8N_USER_FOLDER = home;
	Date.now = () => realNow() + aheadMs;
	logLines.length = 0;
	if (hardship) HARDSHIPS[hardship]();
	const { json, error } = await new Engine(credential).run('abuseCh.blocklist.get', {
		format: 'urls',
	});
	await downloadsEnded();
	Object.assign(fs, { write });
	Object.assign(promises, { statfs });
	process.seteuid?.(process.getuid!());
	const warnings = logLines.filter((line) => line.includes('work goes on in memory'));
	return { list: json[0], error: error && `${error.message} ${error.description}`, warnings };
}

process.on(
	'message',
	(question: Question) => void answer(question).then((sent) => process.send!(sent)),
);
process.on('disconnect', () => (removeUserFolder(), process.exit()));
