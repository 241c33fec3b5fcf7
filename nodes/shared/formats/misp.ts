import type { IDataObject } from 'n8n-workflow';

import type { IndicatorType } from '../indicators/parse/classify';
import {
	familyOf,
	labelsOf,
	omissionsReport,
	partitionIocs,
	type Exportable,
	type FeedIoc,
} from './exportable';
import { stableUuid } from './stableUuid';

const NETWORK = 'Network activity';
const PAYLOAD = 'Payload delivery';

const ATTRIBUTE_TYPES: Record<IndicatorType, { type: string; category: string }> = {
	ip: { type: 'ip-dst', category: NETWORK },
	'ip:port': { type: 'ip-dst|port', category: NETWORK },
	domain: { type: 'domain', category: NETWORK },
	url: { type: 'url', category: NETWORK },
	email: { type: 'email-src', category: PAYLOAD },
	md5: { type: 'md5', category: PAYLOAD },
	sha1: { type: 'sha1', category: PAYLOAD },
	sha256: { type: 'sha256', category: PAYLOAD },
	sha3_384: { type: 'sha3-384', category: PAYLOAD },
};

// MISP's codes.
const OWN_ORGANISATION_ONLY = '0';
const AS_THE_EVENT = '5';
const THREAT_LEVEL_UNDEFINED = '4';
const ANALYSIS_COMPLETE = '2';

function tagsOf(ioc: Exportable): string[] {
	const family = familyOf(ioc)?.replaceAll('"', '');
	return [...(family ? [`misp-galaxy:malpedia="${family}"`] : []), ...labelsOf(ioc)];
}

function commentOn({ link, confidence_level, reference }: Exportable): string {
	const confidence = confidence_level === null ? null : `confidence ${confidence_level}`;
	return [link, confidence, reference].filter(Boolean).join(', ');
}

function firstSeenTimes(iocs: FeedIoc[]): string[] {
	return iocs.flatMap((ioc) => ioc.first_seen ?? []).sort();
}

/** MISP refuses a value twice in one event, so IOCs that share one become one attribute. */
function attributeOf(iocs: Exportable[]): IDataObject & { uuid: string } {
	const [{ indicator, value }] = iocs;
	const firstSeen = firstSeenTimes(iocs).at(0);
	return {
		uuid: stableUuid(`attribute ${value}`),
		...ATTRIBUTE_TYPES[indicator.type],
		value: indicator.type === 'ip:port' ? `${indicator.host}|${indicator.port}` : value,
		to_ids: true,
		distribution: AS_THE_EVENT,
		comment: iocs.map(commentOn).join('; '),
		...(firstSeen && { first_seen: firstSeen }),
		Tag: [...new Set(iocs.flatMap(tagsOf))].map((name) => ({ name })),
	};
}

export function toMispEvent(iocs: FeedIoc[], truncated: boolean): IDataObject {
	const { usable, skipped } = partitionIocs(iocs);
	const byValue = new Map<string, Exportable[]>();
	for (const ioc of usable) byValue.set(ioc.value, [...(byValue.get(ioc.value) ?? []), ioc]);
	const attributes = [...byValue.values()].map(attributeOf);

	const date = (firstSeenTimes(iocs).at(-1) ?? new Date().toISOString()).slice(0, 10);
	const uuid = stableUuid(
		`event ${date} ${iocs
			.map((ioc) => ioc.id)
			.sort()
			.join()}`,
	);
	const content = omissionsReport(skipped, truncated);
	const report = {
		uuid: stableUuid(`report ${uuid}`),
		name: 'Left out of this export',
		content,
		distribution: AS_THE_EVENT,
	};
	return {
		Event: {
			uuid,
			info: `ThreatFox IOCs up to ${date}`,
			date,
			published: false,
			distribution: OWN_ORGANISATION_ONLY,
			threat_level_id: THREAT_LEVEL_UNDEFINED,
			analysis: ANALYSIS_COMPLETE,
			Tag: [{ name: 'tlp:white' }],
			Attribute: attributes,
			...(content && { EventReport: [report] }),
		},
	};
}
