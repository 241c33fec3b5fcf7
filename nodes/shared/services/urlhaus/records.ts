import type { IDataObject } from 'n8n-workflow';

import {
	asCount,
	asFlag,
	asRecords,
	asText,
	asTextList,
	asTime,
	isNumericId,
	isRecord,
	simplify,
	viewOf,
} from '../../base/records';
import { SAMPLE_KEYS, sha256Of, type SampleFields } from '../../base/sample';
import { hostOf } from '../../indicators/match/iocValue';

// URLhaus has several names for one thing, depending on the query. Each gets one here.

export type RawUrl = IDataObject & { url: string };

export function idOf(raw: IDataObject): string {
	return `${(raw.id ?? raw.url_id) as string | number}`;
}

export function readUrl(value: unknown): RawUrl | undefined {
	const readable = isRecord(value) && isNumericId(value.id ?? value.url_id) && asText(value.url);
	return readable ? (value as RawUrl) : undefined;
}

export function readPayload(value: unknown): IDataObject | undefined {
	return isRecord(value) && sha256Of(value.sha256_hash ?? value.response_sha256)
		? value
		: undefined;
}

type Texts<Key extends string> = Record<Key, string | null>;

export type Url = Record<'id' | 'url' | 'link', string> &
	Texts<'host' | 'url_status' | 'threat' | 'date_added' | 'last_online' | 'reporter'> & {
		tags: string[];
		larted: boolean | null;
		takedown_time_seconds: number | null;
		blacklists: IDataObject | null;
		payloads: IDataObject[];
	};

export function normalizeUrl(raw: IDataObject): Url {
	const [id, url] = [idOf(raw), (raw as RawUrl).url];
	return {
		id,
		url,
		host: hostOf(url) ?? null,
		url_status: asText(raw.url_status),
		threat: asText(raw.threat),
		date_added: asTime(raw.date_added ?? raw.dateadded),
		last_online: asTime(raw.last_online),
		tags: asTextList(raw.tags),
		reporter: asText(raw.reporter),
		larted: asText(raw.larted) ? asFlag(raw.larted) : null,
		takedown_time_seconds: asCount(raw.takedown_time_seconds),
		blacklists: isRecord(raw.blacklists) ? { ...raw.blacklists } : null,
		payloads: asRecords(raw.payloads)
			.filter(readPayload)
			.map((payload) => simplify(normalizePayload(payload), PAYLOAD_VIEW)),
		link: `https://urlhaus.abuse.ch/url/${id}/`,
	};
}

export const URL_VIEW = viewOf<Url>(normalizeUrl({ url: '' }), [
	'id',
	'url',
	'host',
	'url_status',
	'threat',
	'date_added',
	'tags',
	'link',
]);

export type Payload = SampleFields &
	Texts<'last_seen' | 'imphash' | 'ssdeep' | 'tlsh' | 'magika'> & {
		virustotal: IDataObject | null;
		url_count: number | null;
		urls: IDataObject[];
	};

export function normalizePayload(raw: IDataObject): Payload {
	const sha256 = sha256Of(raw.sha256_hash ?? raw.response_sha256) ?? '';
	const urls = asRecords(raw.urls).filter(readUrl);
	return {
		sha256_hash: sha256,
		md5_hash: asText(raw.md5_hash ?? raw.response_md5),
		file_name: asText(raw.filename ?? urls.at(0)?.filename),
		file_type: asText(raw.file_type),
		file_size: asCount(raw.file_size ?? raw.response_size),
		signature: asText(raw.signature),
		first_seen: asTime(raw.firstseen),
		last_seen: asTime(raw.lastseen),
		// URLhaus tags only URLs.
		tags: [],
		imphash: asText(raw.imphash),
		ssdeep: asText(raw.ssdeep),
		tlsh: asText(raw.tlsh),
		magika: asText(raw.magika),
		virustotal: isRecord(raw.virustotal) ? { ...raw.virustotal } : null,
		url_count: asCount(raw.url_count),
		urls: urls.map((url) => simplify(normalizeUrl(url), URL_VIEW)),
		link: `https://urlhaus.abuse.ch/browse.php?search=${sha256}`,
	};
}

export const PAYLOAD_VIEW = viewOf<Payload>(normalizePayload({}), SAMPLE_KEYS);
