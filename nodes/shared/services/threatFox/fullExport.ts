import type { Client } from '../../api/client';
import { Failure } from '../../base/failure';
import { Stopwatch } from '../../base/stopwatch';
import { DAY_MS, HOUR_MS, MINUTE_MS, SECOND_MS } from '../../base/time';
import type { IocIndex } from '../../indicators/match/iocIndex';
import type { FalsePositiveIndex } from '../../policy/falsePositives';
import { ExpiringMap } from '../../transport/expiringMap';
import { Renewal, type Setback } from '../../transport/renewal';
import { neverArrived } from '../../transport/retry';
import type { Session } from '../../transport/session';
import { falsePositiveCheck } from '../hunting/queries';
import { HUNTING } from '../hunting/service';
import type { RawIoc } from './ioc';
import { LocalCopy, MAX_AGE_MS } from './localCopy';
import { MAX_DAYS, THREAT_FOX } from './service';

const TOP_UP_EVERY_MS = 5 * MINUTE_MS;
/** How long a run waits for newer data while it has older. */
const PATIENCE_MS = 4 * SECOND_MS;
/** Each can be a few megabytes. */
const LISTS_KEPT = 8;

/** Full downloads have a small daily allowance, which those that fail use up too. */
function downloadSetback(failure: Failure): Setback {
	const { retry_at: retryAt, http_status: status } = failure.details;
	if (neverArrived(failure)) return { failure, waitMs: 0 };
	const askedMs = retryAt ? Math.min(DAY_MS, Date.parse(`${retryAt}`) - Date.now()) : undefined;
	if (status !== 429) {
		const advice = 'Full downloads have a small daily allowance, so one that failed has to wait.';
		return { failure: failure.amend({}, advice), waitMs: Math.max(HOUR_MS, askedMs ?? 0) };
	}
	const message = "ThreatFox's allowance of full downloads is spent";
	const advice =
		'It answered: HTTP 429. The allowance is for the account, and renews at 00:00 UTC.';
	return {
		failure: new Failure('throttled', message, advice, { http_status: status }),
		waitMs: askedMs ?? DAY_MS - (Date.now() % DAY_MS),
	};
}

/** What the runs of one account share. */
interface Store {
	copy?: LocalCopy;
	falsePositives?: { index: FalsePositiveIndex; fetched: Stopwatch };
	lists?: { sources: unknown[]; made: Stopwatch; byKey: Map<string, unknown> };
	downloads: Renewal;
	removals: Renewal;
}

/** Each good download sets its store again, so a store lapses with its copy. */
const stores = new ExpiringMap<Store>(MAX_AGE_MS);

function storeOf(account: string): Store {
	const known = stores.get(account);
	const store = known ?? {
		downloads: new Renewal(THREAT_FOX.name, downloadSetback),
		removals: new Renewal(HUNTING.name),
	};
	if (!known) stores.set(account, store);
	return store;
}

const isWithin = (ms: number, time?: Stopwatch): boolean => (time?.elapsedMs ?? Infinity) < ms;
const hours = (ms: number): string => `${Math.ceil(ms / HOUR_MS)} h`;

/**
 * Every unexpired IOC, as one run sees it. The whole process shares one download a day, topped up
 * every 5 minutes. What cannot be renewed serves for 7 days, with a warning and a `caveat`.
 */
export class FullExport {
	private copy!: LocalCopy;
	private readonly caveats: string[] = [];

	private constructor(private readonly store: Store) {}

	static current(client: Client): Promise<FullExport> {
		return client.session.share(FullExport, async () => {
			const current = new FullExport(storeOf(client.accountWith(THREAT_FOX)));
			await current.download(client);
			await current.topUp(client);
			return current;
		});
	}

	/** Oldest first, and shared with other runs. */
	get records(): RawIoc[] {
		return this.copy.records;
	}

	get unreadable(): string[] {
		return this.copy.unreadable;
	}

	/** Says what is out of date. Read it after `falsePositives` and `derived`, which can add to it. */
	get caveat(): string | undefined {
		return this.caveats.join('. ') || undefined;
	}

	index(): Promise<IocIndex<RawIoc>> {
		return this.copy.indexAll();
	}

	falsePositives(client: Client): Promise<FalsePositiveIndex> {
		const { store } = this;
		const fetch = async (through: Client): Promise<FalsePositiveIndex> => {
			const index = await falsePositiveCheck(through);
			store.falsePositives = { index, fetched: new Stopwatch() };
			return index;
		};
		return client.session.share(store.removals, async () => {
			const last = store.falsePositives;
			if (!last || !isWithin(MAX_AGE_MS, last.fetched)) return await fetch(client);
			const caveat = `The latest removals of false positives may be missing, as their list is ${hours(last.fetched.elapsedMs)} old`;
			await this.renew(client, store.removals, fetch, caveat);
			return (store.falsePositives ?? last).index;
		});
	}

	/**
	 * Keeps what `build` makes until the copy or the false-positive list changes, and for 5 minutes at
	 * most. `key` must name all else that it depends on. Other runs get the same object.
	 */
	async derived<T>(client: Client, key: string, build: () => Promise<T>): Promise<T> {
		const { store, copy } = this;
		const falsePositives = await this.falsePositives(client);
		const sources = [copy.downloaded, copy.toppedUp, falsePositives];
		const isSame = sources.every((source, at) => source === store.lists?.sources[at]);
		if (!store.lists || !isSame || !isWithin(TOP_UP_EVERY_MS, store.lists.made))
			store.lists = { sources, made: new Stopwatch(), byKey: new Map() };
		const { byKey } = store.lists;
		key += JSON.stringify(client.credential.data.ownNetworks);
		const list = (byKey.get(key) as T | undefined) ?? (await build());
		// A Map keeps its keys in order, so the list that was asked for longest ago goes.
		byKey.delete(key);
		if (byKey.set(key, list).size > LISTS_KEPT) byKey.delete([...byKey.keys()][0]);
		return list;
	}

	private async download(client: Client): Promise<void> {
		const { store } = this;
		const held = store.copy;
		const replace = async (through: Client): Promise<void> => {
			store.copy = await LocalCopy.download(through, held);
			stores.set(client.accountWith(THREAT_FOX), store);
		};
		if (!held) await store.downloads.require(client.session, (own) => replace(client.through(own)));
		else if (!isWithin(DAY_MS, held.downloaded)) {
			const caveat = `ThreatFox's export is ${hours(held.downloaded.elapsedMs)} old`;
			await this.renew(client, store.downloads, replace, caveat);
		}
		this.copy = store.copy as LocalCopy;
	}

	private async topUp(client: Client): Promise<void> {
		const { copy } = this;
		if (!isWithin(TOP_UP_EVERY_MS, copy.toppedUp)) {
			const caveat = `ThreatFox's export may lack the IOCs of the last ${hours(copy.newest.elapsedMs)}`;
			await this.renew(client, copy.topUps, (through) => copy.topUp(through), caveat);
		}
		if (copy.unbridgedMs === undefined) return;
		const gap = `ThreatFox's export was ${hours(copy.unbridgedMs)} old, and only the last ${MAX_DAYS} days could be added to it`;
		this.caveats.push(gap);
		client.warn(gap);
	}

	private async renew(
		client: Client,
		renewal: Renewal,
		work: (through: Client) => Promise<unknown>,
		caveat: string,
	): Promise<void> {
		// When the service has already failed this run, the waits must not add up.
		const patienceMs = this.caveat ? SECOND_MS : PATIENCE_MS;
		const inBackground = (own: Session): Promise<unknown> => work(client.through(own));
		const failure = await renewal.try(client.session, inBackground, patienceMs);
		if (!failure) return;
		this.caveats.push(caveat);
		client.warn(`${caveat}: ${failure.message}`);
	}
}
