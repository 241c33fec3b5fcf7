import { MINUTE_MS } from '../time';
import type { Session } from './session';

const LIFETIME_MS = 5 * MINUTE_MS;
const LOOK_AGAIN_MS = 50;

type Entry<T> = { loaded: false } | { loaded: true; value: T; expires: number };

/** Keeps a download for 5 minutes across all runs of this process. A failure is never kept. */
export class ProcessCache<T> {
	private readonly entries = new Map<string, Entry<T>>();

	forget(key: string): void {
		if (this.entries.get(key)?.loaded) this.entries.delete(key);
	}

	async get(key: string, session: Session, load: () => Promise<T>): Promise<T> {
		// Another run's promise is not shared: its cancellation or timeout would become ours.
		while (this.entries.get(key)?.loaded === false) await session.wait(LOOK_AGAIN_MS);
		for (const [name, entry] of this.entries) {
			if (entry.loaded && entry.expires <= Date.now()) this.entries.delete(name);
		}
		const kept = this.entries.get(key);
		if (kept?.loaded) return kept.value;

		this.entries.set(key, { loaded: false });
		try {
			const value = await load();
			this.entries.set(key, { loaded: true, value, expires: Date.now() + LIFETIME_MS });
			return value;
		} finally {
			if (!this.entries.get(key)?.loaded) this.entries.delete(key);
		}
	}
}
