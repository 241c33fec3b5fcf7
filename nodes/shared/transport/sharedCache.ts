import { MINUTE_MS } from '../base/time';
import { ExpiringMap } from './expiringMap';
import type { Session } from './session';

interface Download<T> {
	result: Promise<T>;
	waiters: number;
	controller: AbortController;
}

type Load<T> = (background: Session) => Promise<T>;

/**
 * A large answer, fetched once for all runs of this process. Those that wait for it share its result
 * or its failure, and each can give up alone. Only a result is kept.
 */
export class SharedCache<T> {
	private readonly kept: ExpiringMap<T>;
	private readonly downloads = new Map<string, Download<T>>();

	constructor(lifetimeMs = 5 * MINUTE_MS) {
		this.kept = new ExpiringMap(lifetimeMs);
	}

	/** A download under way still serves those who wait for it, but nobody else. */
	forget(key: string): void {
		this.kept.delete(key);
		this.downloads.delete(key);
	}

	async get(service: string, key: string, session: Session, load: Load<T>): Promise<T> {
		const kept = this.kept.get(key);
		if (kept !== undefined) return kept;
		let download: Download<T> | undefined;
		try {
			return await session.join(service, async () => {
				const keptMeanwhile = this.kept.get(key);
				if (keptMeanwhile !== undefined) return keptMeanwhile;
				download = this.downloads.get(key) ?? this.start(key, session, load);
				download.waiters++;
				return await download.result;
			});
		} finally {
			if (download && --download.waiters === 0) {
				this.end(key, download);
				download.controller.abort();
			}
		}
	}

	private start(key: string, session: Session, load: Load<T>): Download<T> {
		const controller = new AbortController();
		const download = {
			result: load(session.background(controller.signal)),
			waiters: 0,
			controller,
		};
		this.downloads.set(key, download);
		download.result.then(
			(value) => this.end(key, download) && this.kept.set(key, value),
			() => this.end(key, download),
		);
		return download;
	}

	/** False when the download had been forgotten or given up. */
	private end(key: string, download: Download<T>): boolean {
		return this.downloads.get(key) === download && this.downloads.delete(key);
	}
}
