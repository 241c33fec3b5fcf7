import type { IDataObject } from 'n8n-workflow';
import { z } from 'zod';

import { dataList, parseAnswer } from '../../api/answers';
import type { Client, Query } from '../../api/client';
import { rawIoc, type RawIoc } from './ioc';
import {
	familySchema,
	iocTypeSchema,
	tagSchema,
	type Family,
	type IocType,
	type Tag,
} from './reference';
import {
	count,
	keyedRecords,
	rawRecord,
	shaping,
	textList,
	type Schema,
	type Shaped,
} from '../../records';
import { refusal, type Service } from '../../api/statuses';

export const MAX_DAYS = 7;
/** The most that `taginfo` and `malwareinfo` return. */
export const MAX_IOCS = 1000;

export const THREAT_FOX: Service = {
	name: 'ThreatFox',
	address: 'iocBaseUrl',
	statuses: {
		ok: 'ok',
		no_result: 'empty',
		unknown_ioc_id: 'empty',
		illegal_search_term: refusal('Check the search term.'),
		// The service's own spelling.
		illegl_hash: refusal('Give an MD5 or SHA256 hash.'),
		illegal_hash: refusal('Give an MD5 or SHA256 hash.'),
		illegal_ioc_id: refusal('Check the IOC ID.'),
		illegal_days: refusal(`Ask for 1 to ${MAX_DAYS} days.`),
		illegal_tag: refusal('Pick a tag from the list.'),
		illegal_malware: refusal('Pick a malware family from the list.'),
		unknown_operation: refusal("Check the credential's ThreatFox Base URL."),
		no_json: refusal("Check the credential's ThreatFox Base URL, and any proxy on the way."),
	},
};

const readIocList = dataList(THREAT_FOX, z.array(rawIoc));

function iocs(client: Client, query: Query): Promise<RawIoc[]> {
	return client.read(THREAT_FOX, query, readIocList);
}

export function recentIocs(client: Client, days: number): Promise<RawIoc[]> {
	return iocs(client, { query: 'get_iocs', days });
}

export function searchIocs(client: Client, term: string, exact: boolean): Promise<RawIoc[]> {
	return iocs(client, { query: 'search_ioc', search_term: term, exact_match: exact });
}

export function iocsOfSample(client: Client, hash: string): Promise<RawIoc[]> {
	return iocs(client, { query: 'search_hash', hash });
}

export function iocsByTag(client: Client, tag: string, limit: number): Promise<RawIoc[]> {
	return iocs(client, { query: 'taginfo', tag, limit });
}

export function iocsByFamily(client: Client, malware: string, limit: number): Promise<RawIoc[]> {
	return iocs(client, { query: 'malwareinfo', malware, limit });
}

/** The record comes bare; an envelope is accepted too. */
const singleIoc = z.union([
	rawIoc,
	z.object({ data: rawIoc }).transform(({ data }) => data),
	z.object({ data: z.tuple([rawIoc]) }).transform(({ data }) => data[0]),
]);

export function iocById(client: Client, id: number): Promise<RawIoc | undefined> {
	return client.read(THREAT_FOX, { query: 'ioc', id }, (answer) =>
		answer.empty ? undefined : parseAnswer(THREAT_FOX, answer, singleIoc),
	);
}

function referenceList<T extends IDataObject>(
	client: Client,
	query: Query,
	records: Schema<IDataObject[]>,
	schema: Schema<T>,
): Promise<Array<Shaped<T>>> {
	const shaped = records.transform((list) => list.map(shaping(schema)));
	return client.read(THREAT_FOX, query, dataList(THREAT_FOX, shaped));
}

export function familiesNamed(
	client: Client,
	malware: string,
	platform: string | undefined,
): Promise<Array<Shaped<Family>>> {
	const records = z.array(rawRecord({ malware: z.string() }));
	return referenceList(client, { query: 'get_label', malware, platform }, records, familySchema);
}

export function allFamilies(client: Client): Promise<Array<Shaped<Family>>> {
	const records = keyedRecords('malware', z.string(), rawRecord({}));
	return referenceList(client, { query: 'malware_list' }, records, familySchema);
}

export function allIocTypes(client: Client): Promise<Array<Shaped<IocType>>> {
	const record = rawRecord({ ioc_type: z.string(), fk_threat_type: z.string() });
	const records = keyedRecords('id', z.string(), record);
	return referenceList(client, { query: 'types' }, records, iocTypeSchema);
}

export function allTags(client: Client): Promise<Array<Shaped<Tag>>> {
	const records = keyedRecords('tag', z.string(), rawRecord({}));
	return referenceList(client, { query: 'tag_list' }, records, tagSchema);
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

export function submitIocs(client: Client, submission: Query): Promise<z.infer<typeof receipt>> {
	return client.write(THREAT_FOX, submission, (answer) => parseAnswer(THREAT_FOX, answer, receipt));
}
