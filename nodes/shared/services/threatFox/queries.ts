import type { IDataObject } from 'n8n-workflow';
import { z } from 'zod';

import {
	contentOf,
	notEmpty,
	parseAnswer,
	readKeyedList,
	readList,
	readRecord,
	type Answer,
} from '../../api/answers';
import type { QueryParameters } from '../../api/bodies';
import type { Client } from '../../api/client';
import {
	asCount,
	asRecords,
	cappedAt,
	count,
	normalizedBy,
	textList,
	type Normalized,
	type RecordList,
	type Schema,
} from '../../base/records';
import { copyOf, perEdition } from '../../copies/copy';
import { DOWNLOADS } from '../../copies/table';
import { IocIndex } from '../../indicators/match/iocIndex';
import type { RequestLimits } from '../../transport/session';
import { readIoc, type RawIoc } from './ioc';
import {
	familySchema,
	iocTypeSchema,
	tagSchema,
	type Family,
	type IocType,
	type Tag,
} from './reference';
import { MAX_DAYS, MAX_IOCS, THREAT_FOX } from './service';

export type IocList = RecordList<RawIoc>;

export const iocIndexOf = perEdition((records: RawIoc[]) =>
	new IocIndex<RawIoc>(({ ioc }) => ioc).addAll(records),
);

function iocs(client: Client, query: QueryParameters, limits?: RequestLimits): Promise<IocList> {
	return client.read(THREAT_FOX, query, (answer) => readList(answer, readIoc), limits);
}

export function recentIocs(client: Client, days: number, limits?: RequestLimits): Promise<IocList> {
	return iocs(client, { query: 'get_iocs', days }, limits);
}

/** For when an empty answer would be taken to mean that nothing is listed. */
export async function requireRecentIocs(client: Client, days: number): Promise<IocList> {
	return notEmpty(await recentIocs(client, days), "ThreatFox's recent feed");
}

/** The IOCs of the last week, kept for all runs. */
export function recentFeed(client: Client): Promise<IocList> {
	return copyOf(client, {
		...DOWNLOADS.recentFeed,
		service: THREAT_FOX,
		fetch: (own, limits) => recentIocs(own, MAX_DAYS, limits),
		dateOf: (ioc) => ioc.first_seen,
	});
}

export function searchIocs(client: Client, term: string, exact: boolean): Promise<IocList> {
	return iocs(client, { query: 'search_ioc', search_term: term, exact_match: exact });
}

export function iocsOfSample(client: Client, hash: string): Promise<IocList> {
	return iocs(client, { query: 'search_hash', hash });
}

/** Truncated when the service's own maximum was reached, which `query_info` may put lower than ours. */
export async function readCappedIocs(answer: Answer, limit: number): Promise<IocList> {
	const list = await readList(answer, readIoc);
	const stated = asCount(asRecords([contentOf(answer, 'query_info')]).at(0)?.result_max);
	const cap = stated && stated < limit ? stated : MAX_IOCS;
	return cappedAt(cap, list);
}

export function iocsByTag(client: Client, tag: string, limit: number): Promise<IocList> {
	return client.read(THREAT_FOX, { query: 'taginfo', tag, limit }, (answer) =>
		readCappedIocs(answer, limit),
	);
}

/** The record comes bare; an envelope is accepted too. */
export function iocById(client: Client, id: number): Promise<RawIoc | undefined> {
	return client.read(THREAT_FOX, { query: 'ioc', id }, (answer) =>
		readRecord(answer, [contentOf(answer)].flat().at(0) ?? answer.json, readIoc),
	);
}

export async function familiesNamed(
	client: Client,
	malware: string,
	platform?: string,
): Promise<Array<Normalized<Family>>> {
	const list = await client.read(THREAT_FOX, { query: 'get_label', malware, platform }, (answer) =>
		readList(answer, normalizedBy(familySchema)),
	);
	return list.records;
}

async function referenceList<T extends IDataObject>(
	client: Client,
	query: string,
	keyName: string,
	schema: Schema<T>,
): Promise<Array<Normalized<T>>> {
	const list = await client.read(THREAT_FOX, { query }, (answer) =>
		readKeyedList(answer, contentOf(answer), keyName, normalizedBy(schema)),
	);
	return list.records;
}

export function allFamilies(client: Client): Promise<Array<Normalized<Family>>> {
	return referenceList(client, 'malware_list', 'malware', familySchema);
}

export function allIocTypes(client: Client): Promise<Array<Normalized<IocType>>> {
	return referenceList(client, 'types', 'id', iocTypeSchema);
}

/** The service's list has an entry without a name. */
export async function allTags(client: Client): Promise<Array<Normalized<Tag>>> {
	const tags = await referenceList(client, 'tag_list', 'tag', tagSchema);
	return tags.filter(({ fields }) => fields.tag !== '');
}

const receipt = z
	.object({
		data: z.object({
			ok: z.array(z.string()),
			ignored: textList,
			duplicated: textList,
			reward: count,
		}),
	})
	.transform(({ data: { ok, ...rest } }) => ({ accepted: ok, ...rest }));

export function submitIocs(
	client: Client,
	submission: QueryParameters,
): Promise<z.infer<typeof receipt>> {
	return client.write(THREAT_FOX, submission, (answer) => parseAnswer(answer, receipt));
}
