import type { IDataObject } from 'n8n-workflow';

import { IocIndex } from '../../indicators/match/iocIndex';
import { memoized } from '../../base/memoized';
import { asText, asTextList, isRecord, type RecordReader } from '../../base/records';
import { forEachInTurns } from '../../base/turns';
import { readIoc, type RawIoc } from './ioc';
import type { IocList } from './queries';

/** Reads a record of the export into the form that the API gives it in. */
export function exportReader(): RecordReader<RawIoc> {
	// Most values recur thousands of times, so each is held once.
	const pooled = memoized((value: IDataObject[string]) => value ?? null);
	const tagsOf = memoized((value: unknown) =>
		asTextList(value).length > 0 ? asTextList(value) : null,
	);
	// Unlike `+`, `join` does not keep both halves in memory.
	const time = (value: unknown): string | null => asText(value) && [value, 'UTC'].join(' ');
	return (row) => {
		if (!isRecord(row)) return undefined;
		return readIoc({
			id: row.id,
			ioc: row.ioc_value,
			threat_type: pooled(row.threat_type),
			ioc_type: pooled(row.ioc_type),
			malware: pooled(row.malware),
			malware_printable: pooled(row.malware_printable),
			malware_alias: pooled(row.malware_alias),
			confidence_level: row.confidence_level,
			is_compromised: row.is_compromised,
			first_seen: time(row.first_seen_utc),
			last_seen: time(row.last_seen_utc),
			reference: pooled(row.reference),
			reporter: pooled(row.reporter),
			tags: tagsOf(row.tags),
		});
	};
}

/** The full export in memory, with what has appeared since. Times are on the monotonic clock. */
export class LocalCopy {
	readonly downloadedAt = performance.now();
	/** Up to when it is known to be complete. */
	syncedAt = this.downloadedAt;
	/** Oldest first. Records are only added, so a run that is reading them is not disturbed. */
	readonly records: RawIoc[];
	private readonly unreadableInExport: string[];
	private unreadableSince: string[] = [];
	private indexed = 0;
	private index = Promise.resolve(new IocIndex<RawIoc>(({ ioc }) => ioc));

	constructor({ records, unreadable }: IocList) {
		this.records = records;
		this.unreadableInExport = unreadable;
	}

	get unreadable(): string[] {
		return [...this.unreadableInExport, ...this.unreadableSince];
	}

	async topUp({ records, unreadable }: IocList, askedAt: number): Promise<void> {
		const recent = new Map(records.map((ioc) => [String(ioc.id), ioc]));
		await forEachInTurns(this.records, (held) => {
			const newer = recent.get(String(held.id));
			if (newer?.ioc !== held.ioc) return;
			Object.assign(held, newer);
			recent.delete(String(held.id));
		});
		const added = [...recent.values()].sort((a, b) => Number(a.id) - Number(b.id));
		for (const ioc of added) this.records.push(ioc);
		this.unreadableSince = unreadable;
		this.syncedAt = askedAt;
	}

	/** Built only once Look Up needs it. */
	indexAll(): Promise<IocIndex<RawIoc>> {
		const added = this.records.slice(this.indexed);
		this.indexed = this.records.length;
		return (this.index = this.index.then((index) => index.addAll(added)));
	}
}
