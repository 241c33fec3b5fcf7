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

type StixObject = IDataObject & { id: string };

/** Objects that no single IOC dates carry a fixed time, so that every export gives the same object. */
const TIMELESS = '2021-01-01T00:00:00.000Z';

/** As the STIX 2.1 specification defines it. */
const TLP_WHITE: StixObject = {
	type: 'marking-definition',
	spec_version: '2.1',
	id: 'marking-definition--613f2e26-407d-48c7-9eca-b8e91df99dc9',
	created: '2017-01-20T00:00:00.000Z',
	definition_type: 'tlp',
	name: 'TLP:WHITE',
	definition: { tlp: 'white' },
};

function stixObject(type: string, key: string, time: string, properties: IDataObject): StixObject {
	const id = `${type}--${stableUuid(`${type} ${key}`)}`;
	const common = { type, spec_version: '2.1', id, created: time, modified: time };
	return { ...common, ...properties, object_marking_refs: [TLP_WHITE.id] };
}

const SOURCE = stixObject('identity', 'threatfox', TIMELESS, {
	name: 'abuse.ch ThreatFox',
	identity_class: 'organization',
});

const PATHS: Partial<Record<IndicatorType, string>> = {
	domain: 'domain-name:value',
	url: 'url:value',
	email: 'email-addr:value',
	md5: 'file:hashes.MD5',
	sha1: "file:hashes.'SHA-1'",
	sha256: "file:hashes.'SHA-256'",
	sha3_384: "file:hashes.'SHA3-384'",
};

function patternOf({ indicator: { type, host = '', port }, value }: Exportable): string {
	if (type !== 'ip:port') return `[${PATHS[type]} = '${value.replace(/['\\]/g, '\\$&')}']`;
	return `[${[
		`network-traffic:dst_ref.type = '${host.includes(':') ? 'ipv6-addr' : 'ipv4-addr'}'`,
		`network-traffic:dst_ref.value = '${host}'`,
		`network-traffic:dst_port = ${port}`,
	].join(' AND ')}]`;
}

/** 31 August gives the last day of February. */
function sixMonthsAfter(time: string): string {
	const date = new Date(time);
	const day = date.getUTCDate();
	date.setUTCMonth(date.getUTCMonth() + 6);
	if (date.getUTCDate() !== day) date.setUTCDate(0);
	return date.toISOString();
}

/** STIX wants an RFC 3986 URL; a reporter's reference can be any text. */
function referenceTo(source: string, target: string | null): IDataObject[] {
	if (!target) return [];
	const isUrl = /^https?:\/\/(?:[\w.~:/?@!$&'()*+,;=-]|%[\da-f]{2})+(#[\w.~:/?=&-]*)?$/i.test(
		target,
	);
	return [{ source_name: source, [isUrl ? 'url' : 'description']: target }];
}

function objectsOf(ioc: Exportable): StixObject[] {
	const firstSeen = ioc.first_seen ?? TIMELESS;
	const labels = labelsOf(ioc);
	const level = ioc.confidence_level;
	const stated = {
		created_by_ref: SOURCE.id,
		...(level !== null && { confidence: Math.max(0, Math.min(100, Math.round(level))) }),
	};
	const indicator = stixObject('indicator', ioc.id, firstSeen, {
		...stated,
		name: ioc.value,
		...(ioc.threat_type_desc && { description: ioc.threat_type_desc }),
		indicator_types: ioc.is_compromised
			? ['malicious-activity', 'compromised']
			: ['malicious-activity'],
		pattern: patternOf(ioc),
		pattern_type: 'stix',
		valid_from: firstSeen,
		valid_until: sixMonthsAfter(firstSeen),
		...(labels.length > 0 && { labels }),
		external_references: [
			{ source_name: 'ThreatFox', external_id: ioc.id, url: ioc.link },
			...referenceTo('Reporter', ioc.reference),
		],
	});
	const family = familyOf(ioc);
	if (!family) return [indicator];

	const malware = stixObject('malware', ioc.malware ?? family, TIMELESS, {
		created_by_ref: SOURCE.id,
		name: family,
		is_family: true,
		...(ioc.malware_alias.length > 0 && { aliases: ioc.malware_alias }),
		...(ioc.malware_malpedia && {
			external_references: referenceTo('Malpedia', ioc.malware_malpedia),
		}),
	});
	const relationship = stixObject('relationship', `${indicator.id} ${malware.id}`, firstSeen, {
		...stated,
		relationship_type: 'indicates',
		source_ref: indicator.id,
		target_ref: malware.id,
	});
	return [indicator, malware, relationship];
}

/**
 * A bundle may have no keys of ours, so what was left out travels in it. As a report, because
 * OASIS's schema for bundles refuses a note.
 */
function reportOn(omissions: string): StixObject[] {
	if (!omissions) return [];
	const name = 'Left out of a ThreatFox export';
	const report = { name, description: omissions, published: TIMELESS, object_refs: [SOURCE.id] };
	return [stixObject('report', omissions, TIMELESS, report)];
}

export function toStixBundle(iocs: FeedIoc[], truncated: boolean): IDataObject {
	const { usable, skipped } = partitionIocs(iocs, (ioc) =>
		ioc.first_seen ? undefined : 'It has no readable first_seen',
	);
	const content = [...usable.flatMap(objectsOf), ...reportOn(omissionsReport(skipped, truncated))];
	const objects = new Map(content.map((object) => [object.id, object]));
	return {
		type: 'bundle',
		id: `bundle--${stableUuid([...objects.keys()].sort().join())}`,
		// STIX forbids an empty list.
		...(objects.size > 0 && {
			objects: [...structuredClone([TLP_WHITE, SOURCE]), ...objects.values()],
		}),
	};
}
