import type { IDataObject } from 'n8n-workflow';

import { forEachInTurns, mapInTurns } from '../../base/turns';
import type { IndicatorType } from '../../indicators/parse/classify';
import { familyOf } from '../../policy/listing';
import { familyIn, withoutPort, type Group, type ListEntry } from '../entry';
import type { Reason } from '../omissions';
import { ALL_TYPES, COMMON_TYPES, requestItems, type Format, type List } from './format';
import { stableUuid } from './stableUuid';
import {
	exactPattern,
	identityOf,
	indicatorOf,
	malwareOf,
	relationshipOf,
	reportOf,
	simplePattern,
	tlpWhite,
	type StixObject,
} from './stixObjects';

const needsTime = ({ record }: ListEntry): Reason | undefined =>
	record.first_seen ? undefined : 'undated';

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
async function bundleOf(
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
		...(objects.length > 0 && { objects: [tlpWhite(), ...publishers.map(identityOf), ...objects] }),
	};
}

export const stix: Format = {
	name: 'STIX 2.1 Bundle',
	description: 'One item with indicators, malware families and relationships',
	types: ALL_TYPES,
	objection: needsTime,
	keyOf: ({ publisher, record }) => publisher.idPrefix + record.id,
	write: async (list) => [
		await bundleOf(list, (group) => {
			const [entry] = group.entries;
			const text = { name: entry.value, pattern: exactPattern(entry), labels: [] };
			return indicatorOf(group, text, list.maxAgeDays);
		}),
	],
};

// Sentinel and OpenCTI find no address in a pattern that also has a port. So they get one indicator
// for each simple pattern, and the ports as labels.

function portLabels({ entries }: Group): string[] {
	return entries.flatMap(({ indicator: { type, port } }) =>
		type === 'ip:port' ? `port:${port}` : [],
	);
}

const OBSERVABLE_TYPES: Partial<Record<IndicatorType, string>> = {
	domain: 'Domain-Name',
	url: 'Url',
	email: 'Email-Addr',
};

function observableType({ indicator: { type, host } }: ListEntry): string {
	if (!host) return 'StixFile';
	return OBSERVABLE_TYPES[type] ?? (host.includes(':') ? 'IPv6-Addr' : 'IPv4-Addr');
}

function openCtiIndicator(group: Group, maxAgeDays: number): StixObject {
	const [entry] = group.entries;
	const text = { name: withoutPort(entry), pattern: group.key, labels: portLabels(group) };
	const indicator = indicatorOf(group, text, maxAgeDays);
	// OpenCTI's decay counts from this time, so from the first sighting it could end before the import.
	indicator.valid_from = indicator.modified;
	indicator.x_opencti_main_observable_type = observableType(entry);
	indicator.x_opencti_create_observables = true;
	if ('confidence' in indicator) indicator.x_opencti_score = indicator.confidence;
	return indicator;
}

export const opencti: Format = {
	name: 'OpenCTI Bundle',
	description: 'One STIX bundle, with the scores and observable types that OpenCTI reads',
	types: [...COMMON_TYPES, 'email'],
	objection: needsTime,
	keyOf: simplePattern,
	async write(list) {
		const bundle = await bundleOf(list, (group) => openCtiIndicator(group, list.maxAgeDays));
		// OpenCTI refuses a bundle without objects.
		return bundle.objects ? [bundle] : [];
	},
};

const SENTINEL_PER_REQUEST = 100;
/** Sentinel keys an indicator by this and its id, so another name would duplicate everything. */
const SOURCE_SYSTEM = 'abuse.ch';

/** Sentinel takes no malware objects, so the family stands in the name and the labels. */
function sentinelIndicator(group: Group, maxAgeDays: number): StixObject {
	const [family, value] = [familyIn(group), withoutPort(group.entries[0])];
	const name = family ? `${family}: ${value}` : value;
	const labels = [...(family ? [family] : []), ...portLabels(group)];
	return indicatorOf(group, { name, pattern: group.key, labels }, maxAgeDays);
}

export const sentinel: Format = {
	name: 'Microsoft Sentinel',
	description: 'An item for each request to its upload API, with up to 100 indicators',
	types: COMMON_TYPES,
	objection: needsTime,
	keyOf: simplePattern,
	async write({ groups, maxAgeDays, notes }) {
		const indicators = await mapInTurns(groups, (group) => sentinelIndicator(group, maxAgeDays));
		const bodyOf = (stixobjects: IDataObject[]): IDataObject => ({
			sourcesystem: SOURCE_SYSTEM,
			stixobjects,
		});
		return requestItems(indicators, SENTINEL_PER_REQUEST, bodyOf, notes);
	},
};
