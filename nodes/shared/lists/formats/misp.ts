import type { IDataObject } from 'n8n-workflow';

import { distinct } from '../../base/distinct';
import { mapInTurns } from '../../base/turns';
import type { IndicatorType } from '../../indicators/parse/classify';
import { familyOf, labelsOf, platformOf, spanOf, type Listing } from '../../policy/listing';
import type { Group } from '../entry';
import { policyObjection } from '../select';
import { ALL_TYPES, type Format, type List } from './format';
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

/** MISP cuts a comment off at 64 KB. */
const IOCS_IN_COMMENT = 20;

// MISP's codes.
const OWN_ORGANISATION_ONLY = '0';
const AS_THE_EVENT = '5';
const THREAT_LEVEL_UNDEFINED = '4';
const ANALYSIS_COMPLETE = '2';

/** What MISP's Malpedia galaxy (https://github.com/MISP/misp-galaxy) calls the platforms. */
const PLATFORMS = new Map(
	Object.entries({
		...{ win: 'Windows', elf: 'ELF', osx: 'OS X', apk: 'Android', ios: 'iOS', symbian: 'Symbian' },
		...{ js: 'Javascript', ps1: 'Powershell', py: 'Python', vbs: 'VBScript' },
	}),
);

/** The galaxy adds the platform to a name that several platforms share, as in `Mirai (ELF)`. */
function clusterOf(ioc: Listing, sharedNames: List['sharedNames']): string | undefined {
	const family = familyOf(ioc);
	const platform = PLATFORMS.get(platformOf(ioc.malware ?? ''));
	const isShared = family && platform && sharedNames?.has(family.toLowerCase());
	return isShared ? `${family} (${platform})` : family;
}

function tagsOf(ioc: Listing, { sharedNames }: List): string[] {
	const cluster = clusterOf(ioc, sharedNames)?.replaceAll('"', '');
	return [...(cluster ? [`misp-galaxy:malpedia="${cluster}"`] : []), ...labelsOf(ioc)];
}

function commentOn({ link, confidence_level, reference }: Listing): string {
	const confidence = typeof confidence_level === 'number' && `confidence ${confidence_level}`;
	return [link, confidence, reference].filter(Boolean).join(', ');
}

/** MISP refuses a value twice in one event, so IOCs that share one become one attribute. */
function attributeOf({ entries }: Group, eventUuid: string, list: List): IDataObject {
	const [{ indicator, value }] = entries;
	const iocs = entries.map(({ record }) => record);
	const firstSeen = spanOf(iocs).first_seen;
	const more = iocs.length > IOCS_IN_COMMENT ? [`and ${iocs.length - IOCS_IN_COMMENT} more`] : [];
	return {
		// MISP drops an attribute whose UUID it has in another event.
		uuid: stableUuid(`attribute ${eventUuid} ${value}`),
		...ATTRIBUTE_TYPES[indicator.type],
		value: indicator.type === 'ip:port' ? `${indicator.host}|${indicator.port}` : value,
		to_ids: entries.some((entry) => !policyObjection(list.policy, entry)),
		distribution: AS_THE_EVENT,
		comment: [...iocs.slice(0, IOCS_IN_COMMENT).map(commentOn), ...more].join('; '),
		...(firstSeen && { first_seen: firstSeen }),
		Tag: distinct(iocs.flatMap((ioc) => tagsOf(ioc, list))).map((name) => ({ name })),
	};
}

async function eventOf(list: List): Promise<IDataObject> {
	const { publishers, groups, report: content } = list;
	const records = groups.flatMap(({ entries }) => entries.map(({ record }) => record));
	const times = records.flatMap((ioc) => ioc.first_seen ?? []).sort();
	const date = (times.at(-1) ?? new Date().toISOString()).slice(0, 10);
	const ids = records.map((ioc) => ioc.id).sort();
	const uuid = stableUuid(`event ${date} ${ids.join()}`);
	const attributes = await mapInTurns(groups, (group) => attributeOf(group, uuid, list));
	const report = {
		uuid: stableUuid(`report ${uuid}`),
		name: 'Left out of this export',
		content,
		distribution: AS_THE_EVENT,
	};
	return {
		Event: {
			uuid,
			info: `${publishers.map(({ name }) => name).join(' and ')} IOCs up to ${date}`,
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

export const misp: Format = {
	name: 'MISP Event',
	description: "One item, ready for MISP's events/add",
	types: ALL_TYPES,
	keyOf: ({ value }) => value,
	write: async (list) => [await eventOf(list)],
};
