import type { IDataObject } from 'n8n-workflow';

import type { Client } from '../../api/client';
import { downloadExport, requireUsable } from '../../api/exports';
import { Failure } from '../../base/failure';
import { memoized } from '../../base/memoized';
import {
	asText,
	asTextList,
	asTime,
	isRecord,
	rowCount,
	type RecordReader,
} from '../../base/records';
import { Stopwatch } from '../../base/stopwatch';
import { DAY_MS } from '../../base/time';
import { forEachInTurns } from '../../base/turns';
import { IocIndex } from '../../indicators/match/iocIndex';
import { Renewal } from '../../transport/renewal';
import { readIoc, type RawIoc } from './ioc';
import { requireRecentIocs, type IocList } from './queries';
import { daysToCover, MAX_DAYS, THREAT_FOX } from './service';

/** As far back as a top-up reaches. */
export const MAX_AGE_MS = MAX_DAYS * DAY_MS;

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

/** The time since the newest first sighting. A date in the future is a mistake, and does not count. */
function sinceNewest(records: RawIoc[]): Stopwatch {
	// The service's times sort as text, which spares parsing each.
	const now = `${new Date(Date.now()).toISOString().slice(0, 19).replace('T', ' ')} UTC`;
	let newest = '';
	for (const { first_seen: time } of records)
		if (typeof time === 'string' && time > newest && time <= now) newest = time;
	const time = asTime(newest);
	return new Stopwatch(time ? Date.parse(time) : undefined);
}

/** One download of the full export, with what has appeared since. */
export class LocalCopy {
	readonly downloaded = new Stopwatch();
	readonly topUps = new Renewal(THREAT_FOX.name);
	toppedUp?: Stopwatch;
	newest: Stopwatch;
	/** How old the newest IOC was when no top-up could reach back to it. */
	unbridgedMs?: number;
	/** Oldest first. Records are only added, so a run that is reading them is not disturbed. */
	readonly records: RawIoc[];
	unreadable: string[];
	private indexed = 0;
	private index = Promise.resolve(new IocIndex<RawIoc>(({ ioc }) => ioc));

	private constructor(
		private readonly exported: IocList,
		private readonly usable: number,
	) {
		({ records: this.records, unreadable: this.unreadable } = exported);
		this.newest = sinceNewest(this.records);
	}

	/** One try, since broken downloads count against the day's allowance. Throws unless it can replace `held`. */
	static async download(client: Client, held?: LocalCopy): Promise<LocalCopy> {
		const limits = { maxRetries: 0 };
		const list = await downloadExport(client, THREAT_FOX, 'full.json.zip', exportReader(), limits);
		// An IOC without a type fits no blocklist.
		const usable = list.records.filter((ioc) => asText(ioc.ioc_type)).length;
		requireUsable(THREAT_FOX, { usable, rows: rowCount(list), before: held?.usable });
		const copy = new LocalCopy(list, usable);
		if (!held || copy.newest.elapsedMs <= MAX_AGE_MS) return copy;
		const advice = `Its newest IOC is over ${MAX_DAYS} days old. Try again later.`;
		throw new Failure('refused', 'ThreatFox sent an outdated export', advice);
	}

	async topUp(client: Client): Promise<void> {
		const [asked, gapMs] = [new Stopwatch(), this.newest.elapsedMs];
		const { records, unreadable } = await requireRecentIocs(client, daysToCover(gapMs));
		const recent = new Map(records.map((ioc) => [String(ioc.id), ioc]));
		await forEachInTurns(this.records, (held) => {
			const newer = recent.get(String(held.id));
			if (newer?.ioc !== held.ioc) return;
			Object.assign(held, newer);
			recent.delete(String(held.id));
		});
		const added = [...recent.values()].sort((a, b) => Number(a.id) - Number(b.id));
		for (const ioc of added) this.records.push(ioc);
		if (gapMs > MAX_AGE_MS) this.unbridgedMs = gapMs;
		this.unreadable = [...this.exported.unreadable, ...unreadable];
		this.newest = sinceNewest(records);
		this.toppedUp = asked;
	}

	/** Built only once a lookup needs it. */
	indexAll(): Promise<IocIndex<RawIoc>> {
		const added = this.records.slice(this.indexed);
		this.indexed = this.records.length;
		return (this.index = this.index.then((index) => index.addAll(added)));
	}
}
