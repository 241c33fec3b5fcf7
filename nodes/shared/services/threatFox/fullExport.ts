import type { Client } from '../../api/client';
import { downloadExport } from '../../api/exports';
import { asFailure, type Failure } from '../../base/failure';
import type { Result } from '../../fields/output';
import type { FalsePositiveIndex } from '../../indicators/match/falsePositives';
import { DAY_MS, HOUR_MS, SECOND_MS } from '../../base/time';
import { ExpiringMap } from '../../transport/expiringMap';
import { neverArrived, withRetryTime } from '../../transport/retry';
import { SharedCache } from '../../transport/sharedCache';
import { falsePositiveCheck } from '../hunting/queries';
import { exportReader, LocalCopy } from './localCopy';
import { requireRecentIocs } from './queries';
import { daysToCover, MAX_DAYS, THREAT_FOX } from './service';

const RETRY_AFTER_MS = HOUR_MS;
/** With a copy at hand, a slower download goes on in the background. */
const WAIT_FOR_NEWER_MS = 15 * SECOND_MS;
/** As far as `get_iocs` can top a copy up. */
const MAX_AGE_MS = MAX_DAYS * DAY_MS;

/** What outlives the 5 minutes of a snapshot. Times are on the monotonic clock. */
interface Store {
	copy?: LocalCopy;
	download?: Promise<void>;
	failed?: { failure: Failure; retryAt: number };
	falsePositives?: FalsePositiveIndex;
}

/** The copy as it serves for 5 minutes. */
export interface Snapshot {
	copy: LocalCopy;
	warnings: string[];
	/** Set when it could not be topped up. */
	lag?: string;
	/** The text lists made of it, since firewalls ask for the same ones again and again. */
	textLists: WeakMap<FalsePositiveIndex, Map<string, Result[]>>;
}

const stores = new ExpiringMap<Store>(DAY_MS);
const snapshots = new SharedCache<Snapshot>();

function storeOf(client: Client): Store {
	return stores.get(client.accountWith(THREAT_FOX)) ?? {};
}

/** Broken and cancelled downloads count against the day's allowance, so this is one try, to its end. */
async function download(client: Client, store: Store): Promise<void> {
	try {
		const uncancelled = client.through(client.session.background());
		const list = await downloadExport(uncancelled, THREAT_FOX, 'full.json.zip', exportReader(), {
			maxRetries: 0,
		});
		Object.assign(store, { copy: new LocalCopy(list), failed: undefined });
	} catch (error) {
		const failure = asFailure(error);
		store.failed = {
			failure,
			retryAt: neverArrived(failure) ? 0 : performance.now() + RETRY_AFTER_MS,
		};
	} finally {
		store.download = undefined;
	}
}

function explained({ failure, retryAt }: NonNullable<Store['failed']>): Failure {
	const waitMs = retryAt - performance.now();
	if (waitMs <= 0 || failure.details.retry_at) return failure;
	const reason =
		'Full downloads have a small daily allowance, so one that failed waits for an hour.';
	return withRetryTime(failure.amend({}, reason), waitMs);
}

/** A key that no longer works must be noticed, so an old copy does not hide that. */
const isOutage = ({ kind }: Failure): boolean => !['key', 'banned', 'stopped'].includes(kind);

const hoursSince = (time: number): number => Math.ceil((performance.now() - time) / HOUR_MS);

async function refresh(client: Client): Promise<Snapshot> {
	const store = storeOf(client);
	stores.set(client.accountWith(THREAT_FOX), store);
	const age = (): number => performance.now() - (store.copy?.downloadedAt ?? -Infinity);
	if (age() > MAX_AGE_MS) store.copy = undefined;
	if (age() >= DAY_MS && performance.now() >= (store.failed?.retryAt ?? 0)) {
		const newer = (store.download ??= download(client, store));
		await (store.copy
			? client.session.signal.waitFor(newer, WAIT_FOR_NEWER_MS).catch(() => undefined)
			: newer);
	}

	const { copy, failed } = store;
	if (!copy) throw explained(failed as NonNullable<Store['failed']>);
	const warnings = failed
		? [`ThreatFox's export is ${hoursSince(copy.downloadedAt)} h old: ${failed.failure.message}`]
		: [];
	try {
		const askedAt = performance.now();
		await copy.topUp(
			await requireRecentIocs(client, daysToCover(askedAt - copy.syncedAt)),
			askedAt,
		);
		return { copy, warnings, textLists: new WeakMap() };
	} catch (error) {
		const failure = asFailure(error);
		if (!isOutage(failure)) throw failure;
		const lag = `ThreatFox's export may lack the IOCs of the last ${hoursSince(copy.syncedAt)} h`;
		return {
			copy,
			lag,
			warnings: [...warnings, `${lag}: ${failure.message}`],
			textLists: new WeakMap(),
		};
	}
}

/** Every unexpired IOC: one download a day for the whole process, topped up every 5 minutes. */
export function fullExport(client: Client): Promise<Snapshot> {
	return client.session.share('full export', async () => {
		const snapshot = await client.cached(snapshots, THREAT_FOX, refresh);
		snapshot.warnings.forEach(client.warn);
		return snapshot;
	});
}

/** While the list cannot be fetched, the last one serves, as the copy itself does. */
export async function removalsFromExport(client: Client): Promise<FalsePositiveIndex> {
	const store = storeOf(client);
	try {
		return (store.falsePositives = await falsePositiveCheck(client));
	} catch (error) {
		const failure = asFailure(error);
		if (!store.falsePositives || !isOutage(failure)) throw failure;
		client.warn(`The latest removals of false positives may be missing: ${failure.message}`);
		return store.falsePositives;
	}
}
