// eslint-disable-next-line @n8n/community-nodes/no-restricted-imports -- it is a dependency
import { LRUCache } from 'lru-cache';

import type { Client } from '../api/client';
import { asFailure } from '../base/failure';
import { formatCount } from '../base/limits';
import { perObject } from '../base/memoized';
import { joinCaveats } from '../base/records';
import { HOUR_MS, SECOND_MS } from '../base/time';
import type { Session } from '../transport/session';
import type { Edition } from './edition';
import { isOutage } from './failedAttempts';
import { pathOf } from './files';
import { Keeper } from './keeper';
import { LIFE_MS, type Download } from './table';

/** How long a run waits for a newer edition while it has an older one. */
const PATIENCE_MS = 4 * SECOND_MS;

/** A keeper that nobody has asked for as long as its edition lives is let go. */
const keepers = new LRUCache<string, object>({
	max: 100,
	ttl: LIFE_MS,
	ttlAutopurge: true,
	ttlResolution: 0,
});

/** The runs that a service has failed already, whose waits must not add up. */
const impatient = new WeakSet<Session>();

async function keeperOf<T>(client: Client, download: Download<T>): Promise<Keeper<T>> {
	const path = pathOf(client, download);
	const keeper = (keepers.get(path) as Keeper<T> | undefined) ?? new Keeper<T>(path);
	keepers.set(path, keeper);
	await keeper.load(client, download);
	return keeper;
}

export const inHours = (ms: number): string => `${Math.ceil(ms / HOUR_MS)} h`;

/** What an edition lacks, however fresh it is. */
function flawsOf<T>(download: Download<T>, { lost, newestAt }: Edition<T>): string | undefined {
	const { title, mayBeQuiet } = download;
	const quietMs = newestAt && !mayBeQuiet ? Date.now() - newestAt : 0;
	return joinCaveats([
		lost > 0
			? `${title} has lost ${formatCount(lost)} of its rows, which cannot be read`
			: undefined,
		quietMs > LIFE_MS ? `${title} has no record of the last ${inHours(quietMs)}` : undefined,
	]);
}

/**
 * A fresh edition, or while the service fails the last good one, with a warning and a `caveat`.
 * One run sees one edition, and shares its records with other runs.
 */
export function copyOf<T>(client: Client, download: Download<T>): Promise<Edition<T>> {
	const { session } = client;
	return session.share(`copy of ${download.name}`, async () => {
		const keeper = await keeperOf(client, download);
		const patienceMs = impatient.has(session) ? SECOND_MS : PATIENCE_MS;
		const failure = await keeper.refresh(client, download, patienceMs).catch(asFailure);
		const held = keeper.within(failure ? LIFE_MS : Infinity);
		if (!held || (failure && !isOutage(failure))) throw asFailure(failure);
		const flaws = flawsOf(download, held.edition);
		if (flaws) client.warn(flaws);
		// The wait may have ended while the new edition was being written.
		if (!failure || keeper.within(download.refreshMs)) return { ...held.edition, caveat: flaws };
		impatient.add(session);
		const { elapsedMs } = held.age;
		const caveat =
			download.caveatAt?.(elapsedMs) ?? `${download.title} is ${inHours(elapsedMs)} old`;
		client.warn(`${caveat}: ${failure.message}`);
		return { ...held.edition, caveat: joinCaveats([caveat, flaws]) };
	});
}

/** Replaces the copy now, whatever its age. Throws if the download fails or cannot replace it. */
export async function replaceCopy<T>(client: Client, download: Download<T>): Promise<void> {
	const keeper = await keeperOf(client, download);
	await keeper.accept(client, download, await download.fetch(client, {}), Date.now());
}

/** Works something out once for each list of records, such as an index, and lets it go with that. */
export function perEdition<T, R>(derive: (records: T[]) => R): (list: { records: T[] }) => R {
	const derived = perObject(derive);
	return ({ records }) => derived(records);
}
