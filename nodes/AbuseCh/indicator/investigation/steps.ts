import type { Client } from '../../../shared/api/client';
import { asRecords, asText } from '../../../shared/base/records';
import { sha256Of } from '../../../shared/base/sample';
import { normalizeIoc, type Ioc } from '../../../shared/services/threatFox/ioc';
import { iocById } from '../../../shared/services/threatFox/queries';
import { payloadByHash, urlById } from '../../../shared/services/urlhaus/queries';
import {
	normalizePayload,
	normalizeUrl,
	readPayload,
	readUrl,
	type Url,
} from '../../../shared/services/urlhaus/records';
import type { FileRecord } from './dossier';

// Each step leads from one record to those that its service ties to it.

export async function filesServedBy(client: Client, { id }: Url): Promise<FileRecord[]> {
	const url = await urlById(client, id);
	return asRecords(url?.payloads).filter(readPayload).map(normalizePayload);
}

export async function filesContacting(client: Client, ioc: Ioc): Promise<FileRecord[]> {
	// A search's answer does not always hold the samples.
	const fetched =
		ioc.malware_samples.length > 0 ? undefined : await iocById(client, Number(ioc.id));
	return (fetched ? normalizeIoc(fetched) : ioc).malware_samples.flatMap((sample) => {
		const hash = sha256Of(sample.sha256_hash);
		if (!hash) return [];
		return {
			sha256_hash: hash,
			md5_hash: asText(sample.md5_hash),
			first_seen: asText(sample.time_stamp),
			link: `https://bazaar.abuse.ch/sample/${hash}/`,
		};
	});
}

/** A row's dates say when that URL served this file. */
export async function urlsServing(client: Client, hash: string): Promise<Url[]> {
	const payload = await payloadByHash(client, hash);
	return asRecords(payload?.raw.urls)
		.filter(readUrl)
		.map((row) => normalizeUrl({ ...row, date_added: row.firstseen, last_online: row.lastseen }));
}
