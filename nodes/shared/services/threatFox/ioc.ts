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
	viewOf,
} from '../../base/records';
import { hostToBlock } from '../../indicators/match/iocValue';
import type { Listing } from '../../policy/listing';

export type RawIoc = IDataObject & { id: string | number; ioc: string };

export function readIoc(value: unknown): RawIoc | undefined {
	const readable = isRecord(value) && isNumericId(value.id) && typeof value.ioc === 'string';
	return readable ? (value as RawIoc) : undefined;
}

export type Ioc = Pick<Listing, keyof Listing> &
	Record<'host' | 'ioc_type_desc' | 'last_seen' | 'reporter' | 'comment', string | null> & {
		confidence_level: number | null;
		sightings: number | null;
		credits: IDataObject[];
		malware_samples: IDataObject[];
	};

export function normalizeIoc(raw: IDataObject): Ioc {
	const { id, ioc } = raw as RawIoc;
	const type = asText(raw.ioc_type);
	return {
		id: String(id),
		ioc,
		ioc_type: type,
		ioc_type_desc: asText(raw.ioc_type_desc),
		host: hostToBlock(ioc, type),
		threat_type: asText(raw.threat_type),
		threat_type_desc: asText(raw.threat_type_desc),
		malware: asText(raw.malware),
		malware_printable: asText(raw.malware_printable),
		malware_alias: asTextList(raw.malware_alias),
		malware_malpedia: asText(raw.malware_malpedia),
		confidence_level: asCount(raw.confidence_level),
		is_compromised: asFlag(raw.is_compromised),
		first_seen: asTime(raw.first_seen),
		last_seen: asTime(raw.last_seen),
		reference: asText(raw.reference),
		reporter: asText(raw.reporter),
		tags: asTextList(raw.tags),
		comment: asText(raw.comment),
		sightings: asCount(raw.sightings),
		credits: asRecords(raw.credits).map((credit) => ({
			credits_from: asText(credit.credits_from),
			credits_amount: asCount(credit.credits_amount),
		})),
		malware_samples: asRecords(raw.malware_samples).map((sample) => ({
			time_stamp: asTime(sample.time_stamp),
			md5_hash: asText(sample.md5_hash),
			sha256_hash: asText(sample.sha256_hash),
			malware_bazaar: asText(sample.malware_bazaar),
		})),
		link: `https://threatfox.abuse.ch/ioc/${id}/`,
	};
}

export const IOC_VIEW = viewOf<Ioc>(normalizeIoc({ ioc: '' }), [
	'id',
	'ioc',
	'ioc_type',
	'host',
	'threat_type',
	'malware',
	'malware_printable',
	'confidence_level',
	'is_compromised',
	'first_seen',
	'tags',
	'link',
]);
