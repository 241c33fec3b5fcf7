import type { IDataObject } from 'n8n-workflow';

import type { IndicatorType } from '../indicators/parse/classify';
import { nextTurn } from '../base/turns';
import {
	familyOf,
	forEachUsable,
	labelsOf,
	omissionsReport,
	type Feed,
	type FeedIoc,
	type Parsed,
} from './feed';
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

function identityOf(serviceName: string): StixObject {
	const identity = { name: `abuse.ch ${serviceName}`, identity_class: 'organization' };
	return stixObject('identity', serviceName.toLowerCase(), TIMELESS, identity);
}

const PATHS: Partial<Record<IndicatorType, string>> = {
	domain: 'domain-name:value',
	url: 'url:value',
	email: 'email-addr:value',
	md5: 'file:hashes.MD5',
	sha1: "file:hashes.'SHA-1'",
	sha256: "file:hashes.'SHA-256'",
	sha3_384: "file:hashes.'SHA3-384'",
};

function patternOf({ indicator: { type, host = '', port }, value }: Parsed<FeedIoc>): string {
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
function referenceTo(serviceName: string, target: string | null): IDataObject[] {
	if (!target) return [];
	const isUrl = /^https?:\/\/(?:[\w.~:/?@!$&'()*+,;=-]|%[\da-f]{2})+(#[\w.~:/?=&-]*)?$/i.test(
		target,
	);
	return [{ source_name: serviceName, [isUrl ? 'url' : 'description']: target }];
}

interface Publisher {
	name: string;
	id: string;
}

function objectsOf(parsed: Parsed<FeedIoc>, publisher: Publisher): StixObject[] {
	const ioc = parsed.record;
	const firstSeen = ioc.first_seen ?? TIMELESS;
	const labels = labelsOf(ioc);
	const level = ioc.confidence_level;
	const stated = {
		created_by_ref: publisher.id,
		...(level !== null && { confidence: Math.max(0, Math.min(100, Math.round(level))) }),
	};
	const indicator = stixObject('indicator', ioc.id, firstSeen, {
		...stated,
		name: parsed.value,
		...(ioc.threat_type_desc && { description: ioc.threat_type_desc }),
		indicator_types: ioc.is_compromised
			? ['malicious-activity', 'compromised']
			: ['malicious-activity'],
		pattern: patternOf(parsed),
		pattern_type: 'stix',
		valid_from: firstSeen,
		valid_until: sixMonthsAfter(firstSeen),
		...(labels.length > 0 && { labels }),
		external_references: [
			{ source_name: publisher.name, external_id: ioc.id, url: ioc.link },
			...referenceTo('Reporter', ioc.reference),
		],
	});
	const family = familyOf(ioc);
	if (!family) return [indicator];

	const malware = stixObject('malware', ioc.malware ?? family, TIMELESS, {
		created_by_ref: publisher.id,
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
function reportOn(omissions: string, publisher: Publisher): StixObject[] {
	if (!omissions) return [];
	const name = `Left out of a ${publisher.name} export`;
	const report = { name, description: omissions, published: TIMELESS, object_refs: [publisher.id] };
	return [stixObject('report', omissions, TIMELESS, report)];
}

export async function toStixBundle(feed: Feed<FeedIoc>): Promise<IDataObject> {
	const identity = identityOf(feed.serviceName);
	const publisher = { name: feed.serviceName, id: identity.id };
	const objects = new Map<string, StixObject>();
	const addAll = (some: StixObject[]): void =>
		some.forEach((object) => objects.set(object.id, object));
	const skipped = await forEachUsable(feed, (parsed) =>
		parsed.record.first_seen
			? addAll(objectsOf(parsed, publisher))
			: 'It has no readable first_seen',
	);
	addAll(reportOn(omissionsReport(feed, skipped), publisher));
	await nextTurn();
	return {
		type: 'bundle',
		id: `bundle--${stableUuid([...objects.keys()].sort().join())}`,
		// STIX forbids an empty list.
		...(objects.size > 0 && {
			objects: [structuredClone(TLP_WHITE), identity, ...objects.values()],
		}),
	};
}
