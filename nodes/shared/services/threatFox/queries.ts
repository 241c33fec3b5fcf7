import type { IDataObject } from 'n8n-workflow';

import { contentOf, readKeyedList, readList, readRecord, type Answer } from '../../api/answers';
import type { QueryParameters } from '../../api/bodies';
import type { Client } from '../../api/client';
import {
	asCount,
	asRecords,
	cappedAt,
	normalizedBy,
	type Normalized,
	type RecordList,
	type Schema,
} from '../../base/records';
import { copyOf, perEdition } from '../../copies/copy';
import { DOWNLOADS } from '../../copies/table';
import { IocIndex } from '../../indicators/match/iocIndex';
import type { RequestLimits } from '../../transport/session';
import { readIoc, type RawIoc } from './ioc';
import { familySchema, iocTypeSchema, tagSchema, type Family, type Tag } from './reference';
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
export function cappedIocs(
	client: Client,
	query: QueryParameters & { limit: number },
	limits?: RequestLimits,
): Promise<IocList> {
	const read = async (answer: Answer): Promise<IocList> => {
		const stated = asCount(asRecords([contentOf(answer, 'query_info')]).at(0)?.result_max);
		const cap = stated && stated < query.limit ? stated : MAX_IOCS;
		return cappedAt(cap, await readList(answer, readIoc));
	};
	return client.read(THREAT_FOX, query, read, limits);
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

function referenceList<T extends IDataObject>(
	query: string,
	keyName: string,
	schema: Schema<T>,
): (client: Client) => Promise<Array<Normalized<T>>> {
	const read = (answer: Answer): Promise<RecordList<Normalized<T>>> =>
		readKeyedList(answer, contentOf(answer), keyName, normalizedBy(schema));
	return async (client) => (await client.read(THREAT_FOX, { query }, read)).records;
}

export const allFamilies = referenceList('malware_list', 'malware', familySchema);
export const allIocTypes = referenceList('types', 'id', iocTypeSchema);

/** The service's list has an entry without a name. */
export async function allTags(client: Client): Promise<Array<Normalized<Tag>>> {
	const tags = await referenceList('tag_list', 'tag', tagSchema)(client);
	return tags.filter(({ fields }) => fields.tag !== '');
}
