import type { IDataObject } from 'n8n-workflow';

import type { Client } from '../../api/client';
import { downloadExport } from '../../api/exports';
import { asFailure } from '../../base/failure';
import { memoized } from '../../base/memoized';
import { asText, asTextList, isRecord, joinCaveats, type RecordReader } from '../../base/records';
import { forEachInTurns } from '../../base/turns';
import { copyOf, inHours, perEdition } from '../../copies/copy';
import type { Edition } from '../../copies/edition';
import { isOutage } from '../../copies/failedAttempts';
import { DOWNLOADS, type Download } from '../../copies/table';
import { IocIndex } from '../../indicators/match/iocIndex';
import { readIoc, type RawIoc } from './ioc';
import { recentIocs, type IocList } from './queries';
import { daysToCover, THREAT_FOX } from './service';

/** Reads a record of the export into the form that the API gives it in. */
function exportReader(): RecordReader<RawIoc> {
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

const FULL_EXPORT: Download<RawIoc> = {
	...DOWNLOADS.fullExport,
	service: THREAT_FOX,
	fetch: (client, limits) =>
		downloadExport(client, THREAT_FOX, 'full.json.zip', exportReader(), limits),
	dateOf: (ioc) => ioc.first_seen,
	// An IOC without a type fits no blocklist.
	isUsable: (ioc) => asText(ioc.ioc_type) !== null,
};

/** An export's records and those of its top-ups. They are only added to, so no reader is disturbed. */
class GrowingExport {
	private lastMerge = Promise.resolve();
	private indexed = 0;
	private index = Promise.resolve(new IocIndex<RawIoc>(({ ioc }) => ioc));

	constructor(private readonly records: RawIoc[]) {}

	/** Takes each top-up in once, and one after the other. */
	readonly include = perEdition(
		(topUp: RawIoc[]) => (this.lastMerge = this.lastMerge.then(() => this.merge(topUp))),
	);

	/** Built only once a lookup needs it. */
	indexAll(): Promise<IocIndex<RawIoc>> {
		const added = this.records.slice(this.indexed);
		this.indexed = this.records.length;
		return (this.index = this.index.then((index) => index.addAll(added)));
	}

	private async merge(topUp: RawIoc[]): Promise<void> {
		const recent = new Map(topUp.map((ioc) => [String(ioc.id), ioc]));
		await forEachInTurns(this.records, (held) => {
			const newer = recent.get(String(held.id));
			if (newer?.ioc !== held.ioc) return;
			Object.assign(held, newer);
			recent.delete(String(held.id));
		});
		const added = [...recent.values()].sort((a, b) => Number(a.id) - Number(b.id));
		for (const ioc of added) this.records.push(ioc);
	}
}

const growingExportOf = perEdition((records: RawIoc[]) => new GrowingExport(records));

export interface FullExport extends Edition<RawIoc> {
	index(): Promise<IocIndex<RawIoc>>;
}

/** What has appeared in this time. The export serves without it too. */
async function topUpFor(client: Client, gapMs: number): Promise<IocList & { id: string }> {
	const caveatAt = (ageMs: number): string =>
		`ThreatFox's export may lack the IOCs of the last ${inHours(Math.min(ageMs, gapMs))}`;
	try {
		return await copyOf(client, {
			...DOWNLOADS.topUp,
			service: THREAT_FOX,
			fetch: (own, limits) => recentIocs(own, daysToCover(gapMs), limits),
			caveatAt,
		});
	} catch (error) {
		const failure = asFailure(error);
		if (!isOutage(failure)) throw failure;
		const caveat = caveatAt(gapMs);
		client.warn(`${caveat}: ${failure.message}`);
		return { id: '', records: [], unreadable: [], caveat };
	}
}

/** Every unexpired IOC, oldest first: the daily export, topped up with what has appeared since. */
export function fullExport(client: Client): Promise<FullExport> {
	return client.session.share(FULL_EXPORT, async () => {
		const exported = await copyOf(client, FULL_EXPORT);
		const gapMs = Date.now() - (exported.newestAt ?? exported.fetchedAt);
		const topUp = await topUpFor(client, gapMs);
		const growing = growingExportOf(exported);
		await growing.include(topUp);
		return {
			...exported,
			id: `${exported.id} ${topUp.id}`,
			unreadable: [...exported.unreadable, ...topUp.unreadable],
			caveat: joinCaveats([exported.caveat, topUp.caveat]),
			index: () => growing.indexAll(),
		};
	});
}
