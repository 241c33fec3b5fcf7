/* eslint-disable @n8n/community-nodes/no-restricted-globals, @n8n/community-nodes/no-restricted-imports -- n8n has no store that a community node's workers share */
import { mkdir, readdir, readFile, rm, stat, statfs } from 'node:fs/promises';
import { homedir } from 'node:os';
import { basename, dirname, join } from 'node:path';

import { lock } from 'proper-lockfile';
import writeFileAtomic from 'write-file-atomic';

import type { Client } from '../api/client';
import { sha256 } from '../base/digest';
import { MINUTE_MS } from '../base/time';
import type { Download } from './table';

const LOCK_POLL_MS = 200;
/** No download or write takes this long. A lock whose process has died lapses much sooner. */
const LONGEST_WORK_MS = 10 * MINUTE_MS;

const foldersWarnedOf = new Set<string>();

const codeOf = (error: unknown): unknown => (error as { code?: unknown }).code;

/** The folder is only a cache, so whatever goes wrong in it costs one warning and nothing else. */
async function tolerantly<T>(
	client: Client,
	path: string,
	work: () => Promise<T>,
): Promise<T | undefined> {
	try {
		return await work();
	} catch (error) {
		const folder = dirname(path);
		if (codeOf(error) === 'ENOENT' || foldersWarnedOf.has(folder)) return undefined;
		foldersWarnedOf.add(folder);
		client.warn(`A file in ${folder} cannot be used, so work goes on in memory: ${String(error)}`);
		return undefined;
	}
}

/** What the names of a download's files begin with. It follows from the address, and holds no key. */
export function pathOf({ credential }: Client, { name, service }: Download<unknown>): string {
	// Not in n8n's `storage`, since creating that folder can break n8n's own migration.
	const folder = join(process.env.N8N_USER_FOLDER ?? homedir(), '.n8n', 'abusech-cache');
	return join(folder, `${name}-${sha256(credential.addressOf(service)).slice(0, 16)}`);
}

/** A file that other processes read and replace too. */
export class SharedFile {
	/** Tells the file that was last read or written from its successor. */
	private known?: string;

	constructor(private readonly path: string) {}

	/** Gives nothing if the file is missing, unusable, or the one that this process knows. */
	readNew<T>(client: Client, decode: (bytes: Buffer) => T | Promise<T>): Promise<T | undefined> {
		return tolerantly(client, this.path, async () =>
			(await this.hasChanged()) ? decode(await readFile(this.path)) : undefined,
		);
	}

	async write(client: Client, encode: () => Buffer | Promise<Buffer>): Promise<void> {
		await tolerantly(client, this.path, async () => {
			const [folder, bytes] = [dirname(this.path), await encode()];
			await mkdir(folder, { recursive: true });
			await this.removeLeftovers(folder);
			// The library takes a short write for a whole one, which would cost the last good file.
			const { bavail, bsize } = await statfs(folder);
			if (bavail * bsize < 2 * bytes.length) throw new Error('The disk is full');
			await writeFileAtomic(this.path, bytes);
			await this.hasChanged();
		});
	}

	private async hasChanged(): Promise<boolean> {
		const { ino, size, mtimeMs } = await stat(this.path);
		const before = this.known;
		this.known = `${ino} ${size} ${mtimeMs}`;
		return this.known !== before;
	}

	/** A process that is killed while it writes leaves its temporary file behind. */
	private async removeLeftovers(folder: string): Promise<void> {
		for (const name of await readdir(folder)) {
			if (!name.startsWith(`${basename(this.path)}.`)) continue;
			const { mtimeMs } = await stat(join(folder, name));
			if (Date.now() - mtimeMs > LONGEST_WORK_MS) await rm(join(folder, name), { force: true });
		}
	}
}

/** One process works at a time. Where no lock can be had, the work is done without. */
export async function withLock<T>(
	client: Client,
	path: string,
	work: () => Promise<T>,
): Promise<T> {
	const tryLock = async (): Promise<(() => Promise<void>) | 'taken'> => {
		await mkdir(dirname(path), { recursive: true });
		// By default, a lock that was lost during a freeze would end the process.
		const options = { realpath: false, onCompromised: () => undefined };
		return await lock(path, options).catch((error: Error) =>
			codeOf(error) === 'ELOCKED' ? 'taken' : Promise.reject(error),
		);
	};
	let release = await tolerantly(client, path, tryLock);
	for (let waitedMs = 0; release === 'taken'; waitedMs += LOCK_POLL_MS) {
		await client.session.signal.sleep(LOCK_POLL_MS);
		release = waitedMs < LONGEST_WORK_MS ? await tolerantly(client, path, tryLock) : undefined;
	}
	try {
		return await work();
	} finally {
		await release?.().catch(() => undefined);
	}
}
