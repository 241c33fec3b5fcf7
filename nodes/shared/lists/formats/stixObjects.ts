import type { IDataObject } from 'n8n-workflow';

import { memoized } from '../../base/memoized';
import { forEachInTurns, mapInTurns } from '../../base/turns';
import { familyOf, labelsOf, spanOf, type Listing } from '../../policy/listing';
import { expiresAt, type Group } from '../entry';
import type { Publisher } from '../feed';
import type { List } from './format';
import { stableUuid } from './stableUuid';

export type StixObject = IDataObject & { id: string };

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
	const object: StixObject = { type, spec_version: '2.1', id, created: time, modified: time };
	// STIX forbids null and empty lists, so what is missing is left out.
	for (const name in properties)
		if (properties[name] !== undefined) object[name] = properties[name];
	object.object_marking_refs = [TLP_WHITE.id];
	return object;
}

const unlessEmpty = <T>(list: T[]): T[] | undefined => (list.length > 0 ? list : undefined);

function identityOf({ name }: Publisher): StixObject {
	const identity = { name: `abuse.ch ${name}`, identity_class: 'organization' };
	return stixObject('identity', name.toLowerCase(), TIMELESS, identity);
}

const identityIdOf = memoized((publisher: Publisher) => identityOf(publisher).id);

/** STIX wants an RFC 3986 URL; a reporter's reference can be any text. */
function referenceTo(sourceName: string, target: string | null): IDataObject[] {
	if (!target) return [];
	const isUrl = /^https?:\/\/(?:[\w.~:/?@!$&'()*+,;=-]|%[\da-f]{2})+(#[\w.~:/?=&-]*)?$/i.test(
		target,
	);
	return [{ source_name: sourceName, [isUrl ? 'url' : 'description']: target }];
}

/** What differs between the consumers of an indicator. */
interface IndicatorText {
	name: string;
	pattern: string;
	/** Besides the threat type and the tags. */
	labels: string[];
}

/** The group's key makes the id, and its first entry, the newest, gives the tags and references. */
export function indicatorOf(group: Group, text: IndicatorText, maxAgeDays: number): StixObject {
	const [{ publisher, record }] = group.entries;
	const span = spanOf(group.entries.map((entry) => entry.record));
	const [confidence, created] = [span.confidence_level, span.first_seen ?? TIMELESS];
	return stixObject('indicator', group.key, created, {
		// Importers ignore an object that they have, unless this has moved on.
		modified: span.last_seen ?? created,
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

function malwareOf(family: string, record: Listing, publisher: Publisher): StixObject {
	return stixObject('malware', record.malware ?? family, TIMELESS, {
		created_by_ref: identityIdOf(publisher),
		name: family,
		is_family: true,
		aliases: unlessEmpty(record.malware_alias),
		external_references: unlessEmpty(referenceTo('Malpedia', record.malware_malpedia)),
	});
}

function relationshipOf(indicator: StixObject, malware: StixObject): StixObject {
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
function reportOf(omissions: string, publishers: Publisher[]): StixObject {
	return stixObject('report', omissions, TIMELESS, {
		name: `Left out of a ${publishers.map(({ name }) => name).join(' and ')} export`,
		description: omissions,
		published: TIMELESS,
		object_refs: publishers.map(identityIdOf),
	});
}

/** All of an id after its type and the first two digits of its UUID. */
const ID_TAIL = 34;

/** From the sorted ids. They are sorted in runs that begin alike, so that n8n gets turns between. */
async function bundleId(objects: StixObject[]): Promise<string> {
	const runs = new Map<string, string[]>();
	await forEachInTurns(objects, ({ id }) => {
		const start = id.slice(0, -ID_TAIL);
		return runs.get(start)?.push(id) ?? runs.set(start, [id]);
	});
	const sorted = await mapInTurns([...runs.keys()].sort(), (start) =>
		runs.get(start)?.sort().join(),
	);
	return `bundle--${stableUuid(sorted.join())}`;
}

/** Each indicator, its families, and that it indicates them. */
export async function bundleOf(
	{ publishers, groups, report }: List,
	indicatorFor: (group: Group) => StixObject,
): Promise<IDataObject> {
	const objects: StixObject[] = [];
	const families = new Map<string | null, StixObject>();
	await forEachInTurns(groups, (group) => {
		const indicator = indicatorFor(group);
		objects.push(indicator);
		const indicated = new Set<StixObject>();
		for (const { record, publisher } of group.entries) {
			const family = familyOf(record);
			if (!family) continue;
			let malware = families.get(record.malware);
			if (!malware) {
				malware = malwareOf(family, record, publisher);
				families.set(record.malware, malware);
				objects.push(malware);
			}
			indicated.add(malware);
		}
		for (const malware of indicated) objects.push(relationshipOf(indicator, malware));
	});
	if (report) objects.push(reportOf(report, publishers));
	return {
		type: 'bundle',
		id: await bundleId(objects),
		// STIX forbids an empty list.
		...(objects.length > 0 && { objects: [TLP_WHITE, ...publishers.map(identityOf), ...objects] }),
	};
}
