// eslint-disable-next-line @n8n/community-nodes/no-restricted-imports -- it is a dependency
import { LRUCache } from 'lru-cache';

import type { Client } from '../api/client';
import { asFailure } from '../base/failure';
import { HOUR_MS, SECOND_MS } from '../base/time';
import type { Session } from '../transport/session';
import type { Edition } from './edition';
import { isOutage, Keeper } from './keeper';
import { WEEK, type Download, type Downloaded } from './table';

/** How long a run waits for a newer edition while it has an older one. */
const PATIENCE_MS = 4 * SECOND_MS;

/** A keeper that nobody has asked for in a week is let go. */
const keepers = new LRUCache<string, object>({ max: 100, ttlAutopurge: true, ttlResolution: 0 });

/** The runs that a service has failed already, whose waits must not add up. */
const impatient = new WeakSet<Session>();

function keeperOf<T>(client: Client, { name, service }: Download<T>): Keeper<T> {
	const key = `${name} ${client.accountWith(service)}`;
	const keeper = (keepers.get(key) as Keeper<T> | undefined) ?? new Keeper<T>();
	keepers.set(key, keeper, { ttl: WEEK });
	return keeper;
}

export const inHours = (ms: number): string => `${Math.ceil(ms / HOUR_MS)} h`;

/**
 * A fresh edition, or while the service fails the last good one, with a warning and a `caveat`.
 * One run sees one edition, and shares its records with other runs.
 */
export function copyOf<T>(client: Client, download: Download<T>): Promise<Edition<T>> {
	const { session } = client;
	return session.share(`copy of ${download.name}`, async () => {
		const keeper = keeperOf(client, download);
		const patienceMs = impatient.has(session) ? SECOND_MS : PATIENCE_MS;
		const failure = await keeper.refresh(client, download, patienceMs).catch(asFailure);
		const held = keeper.within(failure ? download.lifeMs : Infinity);
		if (!held || (failure && !isOutage(failure))) throw asFailure(failure);
		if (!failure) return held.edition;
		impatient.add(session);
		const { elapsedMs } = held.age;
		const caveat =
			download.caveatAt?.(elapsedMs) ?? `${download.title} is ${inHours(elapsedMs)} old`;
		client.warn(`${caveat}: ${failure.message}`);
		return { ...held.edition, caveat };
	});
}

/** Makes a list that was fetched for another purpose the copy. Throws if it cannot be that. */
export function replaceCopy<T>(client: Client, download: Download<T>, list: Downloaded<T>): void {
	keeperOf(client, download).accept(download, list, Date.now());
}

/** Works something out once for each edition, such as an index, and lets it go with that. */
export function perEdition<T, R>(derive: (records: T[]) => R): (list: { records: T[] }) => R {
	const derived = new WeakMap<T[], R>();
	return ({ records }) => {
		const value = derived.get(records) ?? derive(records);
		derived.set(records, value);
		return value;
	};
}
