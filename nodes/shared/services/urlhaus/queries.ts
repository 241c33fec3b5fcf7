import { contentOf, readList, readRecord, unexpectedAnswer, type Answer } from '../../api/answers';
import type { Client } from '../../api/client';
import { downloadExport } from '../../api/exports';
import {
	asCount,
	cappedAt,
	rowCount,
	type Normalized,
	type RecordList,
	type RecordReader,
} from '../../base/records';
import { isFileWithHash } from '../../base/sample';
import { copyOf, perEdition } from '../../copies/copy';
import type { Edition } from '../../copies/edition';
import { DOWNLOADS, type Download } from '../../copies/table';
import { IocIndex } from '../../indicators/match/iocIndex';
import { idOf, normalizePayload, readPayload, readUrl, type Payload, type RawUrl } from './records';
import { MAX_RECORDS, URLHAUS } from './service';

export interface UrlList extends RecordList<RawUrl> {
	/** How many URLs the service has, where it says so. */
	total?: number;
}

export const urlIndexOf = perEdition((records: RawUrl[]) =>
	new IocIndex<RawUrl>(({ url }) => url).addAll(records),
);

/** There is no envelope: the record's fields sit beside the status. */
function readBare<T>(read: RecordReader<T>): (answer: Answer) => T | undefined {
	return (answer) => readRecord(answer, answer.json, read);
}

export function urlByValue(client: Client, url: string): Promise<RawUrl | undefined> {
	return client.read(URLHAUS, { url }, readBare(readUrl), { path: 'url/' });
}

export function urlById(client: Client, urlid: string): Promise<RawUrl | undefined> {
	return client.read(URLHAUS, { urlid }, readBare(readUrl), { path: 'urlid/' });
}

async function readUrls(answer: Answer): Promise<UrlList> {
	const list = await readList(answer, readUrl, 'urls');
	const distinct = new Set(list.records.map(idOf)).size + list.unreadable.length;
	const total = asCount(contentOf(answer, 'url_count')) ?? distinct;
	if (total > 0 && distinct === 0) throw unexpectedAnswer(answer, 'It counts URLs but holds none');
	return { ...list, total, truncated: total > distinct || rowCount(list) >= MAX_RECORDS };
}

/** By signature, a row is a pair of a URL and a file. */
export function urlsBy(
	client: Client,
	key: 'host' | 'tag' | 'signature',
	value: string,
): Promise<UrlList> {
	return client.read(URLHAUS, { [key]: value }, readUrls, { path: `${key}/` });
}

function recentPath(kind: string, limit: number): string {
	return `${kind}/recent/${limit < MAX_RECORDS ? `limit/${limit}/` : ''}`;
}

export function recentUrls(client: Client, limit = MAX_RECORDS): Promise<UrlList> {
	return client.read(URLHAUS, undefined, readUrls, { path: recentPath('urls', limit) });
}

function readNormalizedPayload(value: unknown): Normalized<Payload> | undefined {
	const raw = readPayload(value);
	return raw && { raw, fields: normalizePayload(raw) };
}

async function readPayloads(answer: Answer): Promise<RecordList<Normalized<Payload>>> {
	return cappedAt(MAX_RECORDS, await readList(answer, readNormalizedPayload, 'payloads'));
}

export function recentPayloads(
	client: Client,
	limit = MAX_RECORDS,
): Promise<RecordList<Normalized<Payload>>> {
	return client.read(URLHAUS, undefined, readPayloads, { path: recentPath('payloads', limit) });
}

export function payloadByHash(
	client: Client,
	hash: string,
): Promise<Normalized<Payload> | undefined> {
	const fields = { [hash.length === 32 ? 'md5_hash' : 'sha256_hash']: hash };
	const readThatFile = (value: unknown): Normalized<Payload> | undefined => {
		const payload = readNormalizedPayload(value);
		return payload && isFileWithHash(payload.fields, hash) ? payload : undefined;
	};
	return client.read(URLHAUS, fields, readBare(readThatFile), { path: 'payload/' });
}

/** Under the API's names. */
function readExportedUrl(value: unknown): RawUrl | undefined {
	const row = readUrl(value);
	if (!row) return undefined;
	const { dateadded, urlhaus_link, ...same } = row;
	return { ...same, date_added: dateadded, urlhaus_reference: urlhaus_link };
}

const ONLINE_URLS: Download<RawUrl> = {
	...DOWNLOADS.onlineUrls,
	service: URLHAUS,
	async fetch(client, limits) {
		const list = await downloadExport(client, URLHAUS, 'online.json', readExportedUrl, limits);
		return { ...list, records: list.records.toReversed() };
	},
	dateOf: (url) => url.date_added,
};

/** Every URL that serves malware now, newest first. */
export function onlineUrls(client: Client): Promise<Edition<RawUrl>> {
	return copyOf(client, ONLINE_URLS);
}
