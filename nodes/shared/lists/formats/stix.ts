import type { IDataObject } from 'n8n-workflow';

import { mapInTurns } from '../../base/turns';
import type { IndicatorType } from '../../indicators/parse/classify';
import { familyIn, withoutPort, type Group, type ListEntry } from '../entry';
import type { Reason } from '../omissions';
import { ALL_TYPES, COMMON_TYPES, requestItems, type Format } from './format';
import { bundleOf, indicatorOf, type StixObject } from './stixObjects';

const needsTime = ({ record }: ListEntry): Reason | undefined =>
	record.first_seen ? undefined : 'undated';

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
function simplePattern({ indicator: { type, host = '' }, value }: ListEntry): string {
	if (type === 'ip:port') return `[${addressType(host)}:value = '${host}']`;
	return `[${PATHS[type]} = '${value.replace(/['\\]/g, '\\$&')}']`;
}

function exactPattern(entry: ListEntry): string {
	const { type, host = '', port } = entry.indicator;
	if (type !== 'ip:port') return simplePattern(entry);
	return `[${[
		`network-traffic:dst_ref.type = '${addressType(host)}'`,
		`network-traffic:dst_ref.value = '${host}'`,
		`network-traffic:dst_port = ${port}`,
	].join(' AND ')}]`;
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
