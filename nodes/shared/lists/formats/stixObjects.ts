import type { IDataObject } from 'n8n-workflow';

import { memoized } from '../../base/memoized';
import type { IndicatorType } from '../../indicators/parse/classify';
import { labelsOf, type Listing } from '../../policy/listing';
import { expiresAt, summaryOf, type Group, type ListEntry } from '../entry';
import type { Publisher } from '../feed';
import { stableUuid } from './stableUuid';

export type StixObject = IDataObject & { id: string };

/** Objects that no single IOC dates carry a fixed time, so that every export gives the same object. */
const TIMELESS = '2021-01-01T00:00:00.000Z';

const TLP_WHITE_ID = 'marking-definition--613f2e26-407d-48c7-9eca-b8e91df99dc9';

/** As the STIX 2.1 specification defines it. */
export function tlpWhite(): StixObject {
	return {
		type: 'marking-definition',
		spec_version: '2.1',
		id: TLP_WHITE_ID,
		created: '2017-01-20T00:00:00.000Z',
		definition_type: 'tlp',
		name: 'TLP:WHITE',
		definition: { tlp: 'white' },
	};
}

function stixObject(type: string, key: string, time: string, properties: IDataObject): StixObject {
	const id = `${type}--${stableUuid(`${type} ${key}`)}`;
	const object: StixObject = { type, spec_version: '2.1', id, created: time, modified: time };
	// STIX forbids null and empty lists, so what is missing is left out.
	for (const name in properties)
		if (properties[name] !== undefined) object[name] = properties[name];
	object.object_marking_refs = [TLP_WHITE_ID];
	return object;
}

const unlessEmpty = <T>(list: T[]): T[] | undefined => (list.length > 0 ? list : undefined);

export function identityOf({ name }: Publisher): StixObject {
	const identity = { name: `abuse.ch ${name}`, identity_class: 'organization' };
	return stixObject('identity', name.toLowerCase(), TIMELESS, identity);
}

const identityIdOf = memoized((publisher: Publisher) => identityOf(publisher).id);

const PATHS: Partial<Record<IndicatorType, string>> = {
	domain: 'domain-name:value',
	url: 'url:value',
	email: 'email-addr:value',
	md5: 'file:hashes.MD5',
	sha1: "file:hashes.'SHA-1'",
	sha256: "file:hashes.'SHA-256'",
	sha3_384: "file:hashes.'SHA3-384'",
};

const addressType = (address: string): string =>
	address.includes(':') ? 'ipv6-addr' : 'ipv4-addr';

/** A single comparison, which leaves an address's port out. */
export function simplePattern({ indicator: { type, host = '' }, value }: ListEntry): string {
	if (type === 'ip:port') return `[${addressType(host)}:value = '${host}']`;
	return `[${PATHS[type]} = '${value.replace(/['\\]/g, '\\$&')}']`;
}

export function exactPattern(entry: ListEntry): string {
	const { type, host = '', port } = entry.indicator;
	if (type !== 'ip:port') return simplePattern(entry);
	return `[${[
		`network-traffic:dst_ref.type = '${addressType(host)}'`,
		`network-traffic:dst_ref.value = '${host}'`,
		`network-traffic:dst_port = ${port}`,
	].join(' AND ')}]`;
}

/** STIX wants an RFC 3986 URL; a reporter's reference can be any text. */
function referenceTo(sourceName: string, target: string | null): IDataObject[] {
	if (!target) return [];
	const isUrl = /^https?:\/\/(?:[\w.~:/?@!$&'()*+,;=-]|%[\da-f]{2})+(#[\w.~:/?=&-]*)?$/i.test(
		target,
	);
	return [{ source_name: sourceName, [isUrl ? 'url' : 'description']: target }];
}

/** What differs between the consumers of an indicator. */
export interface IndicatorText {
	name: string;
	pattern: string;
	/** Besides the threat type and the tags. */
	labels: string[];
}

/** The group's key makes the id, and its first entry, the newest, gives the tags and references. */
export function indicatorOf(group: Group, text: IndicatorText, maxAgeDays: number): StixObject {
	const [{ publisher, record }] = group.entries;
	const { confidence, firstSeen, lastSeen } = summaryOf(group);
	const created = firstSeen ?? TIMELESS;
	return stixObject('indicator', group.key, created, {
		// Importers ignore an object that they have, unless this has moved on.
		modified: lastSeen ?? created,
		created_by_ref: identityIdOf(publisher),
		confidence:
			confidence === null ? undefined : Math.max(0, Math.min(100, Math.round(confidence))),
		name: text.name,
		description: record.threat_type_desc ?? undefined,
		indicator_types: record.is_compromised
			? ['malicious-activity', 'compromised']
			: ['malicious-activity'],
		pattern: text.pattern,
		pattern_type: 'stix',
		valid_from: created,
		valid_until: expiresAt(group, maxAgeDays),
		labels: unlessEmpty(labelsOf(record, text.labels)),
		external_references: [
			{ source_name: publisher.name, external_id: record.id, url: record.link },
			...referenceTo('Reporter', record.reference),
		],
	});
}

export function malwareOf(family: string, record: Listing, publisher: Publisher): StixObject {
	return stixObject('malware', record.malware ?? family, TIMELESS, {
		created_by_ref: identityIdOf(publisher),
		name: family,
		is_family: true,
		aliases: unlessEmpty(record.malware_alias),
		external_references: unlessEmpty(referenceTo('Malpedia', record.malware_malpedia)),
	});
}

export function relationshipOf(indicator: StixObject, malware: StixObject): StixObject {
	return stixObject('relationship', `${indicator.id} ${malware.id}`, indicator.created as string, {
		created_by_ref: indicator.created_by_ref,
		confidence: indicator.confidence,
		relationship_type: 'indicates',
		source_ref: indicator.id,
		target_ref: malware.id,
	});
}

/**
 * A bundle may have no keys of ours, so what was left out travels in it. It is a report, because
 * OASIS's schema for bundles refuses a note.
 */
export function reportOf(omissions: string, publishers: Publisher[]): StixObject {
	return stixObject('report', omissions, TIMELESS, {
		name: `Left out of a ${publishers.map(({ name }) => name).join(' and ')} export`,
		description: omissions,
		published: TIMELESS,
		object_refs: publishers.map(identityIdOf),
	});
}
