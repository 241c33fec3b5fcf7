import type { Client } from '../../api/client';
import { excerpt } from '../../base/failure';
import { asText, asTextList } from '../../base/records';
import { forEachInTurns } from '../../base/turns';
import {
	badInput,
	collectionField,
	multiChoiceField,
	numberField,
	switchField,
	type Field,
} from '../../fields/field';
import {
	allOf,
	anyOf,
	FILTERS,
	hostFilters,
	hostTest,
	includeFilter,
	maxAgeField,
	namesFilter,
	type Test,
} from '../../fields/filters';
import { hostOf } from '../../indicators/match/iocValue';
import { classify, type Indicator } from '../../indicators/parse/classify';
import type { FalsePositiveIndex } from '../../policy/falsePositives';
import { isCompromisedSite } from '../../policy/harm';
import { seenWithin } from '../../policy/listing';
import { isPopular } from '../../policy/popularHosts';
import { falsePositiveCheck } from '../hunting/queries';
import { familyNames, namesOf } from './families';
import type { Ioc, RawIoc } from './ioc';
import { THREAT_FOX } from './service';

export function minConfidenceField(description: string): Field<number> {
	return numberField({ displayName: 'Minimum Confidence', default: 0, description }, 0, 100);
}

const maxAgeFilter = maxAgeField(
	0,
	'Keep only IOCs that were last seen within this many days. 0 keeps all.',
);

/** The filters that pick IOCs by what they are. */
export const KIND_FILTERS = {
	iocTypes: includeFilter(
		multiChoiceField({ displayName: 'IOC Types', description: 'Keep only IOCs of these types' }, [
			{ name: 'Domain', value: 'domain' },
			{ name: 'E-Mail Body From', value: 'body_from' },
			{ name: 'E-Mail Envelope From', value: 'envelope_from' },
			{ name: 'IP and Port', value: 'ip:port' },
			{ name: 'MD5 Hash', value: 'md5_hash' },
			{ name: 'SHA1 Hash', value: 'sha1_hash' },
			{ name: 'SHA256 Hash', value: 'sha256_hash' },
			{ name: 'SHA3-384 Hash', value: 'sha3_384_hash' },
			{ name: 'URL', value: 'url' },
		]),
	),
	threatTypes: includeFilter(
		multiChoiceField(
			{ displayName: 'Threat Types', description: 'Keep only IOCs of these threat types' },
			[
				{ name: 'Botnet C&C', value: 'botnet_cc' },
				{ name: 'Credit Card Skimming', value: 'cc_skimming' },
				{ name: 'Payload', value: 'payload' },
				{ name: 'Payload Delivery', value: 'payload_delivery' },
			],
		),
	),
	malware: namesFilter(
		'Malware Families',
		'e.g. win.lumma, Cobalt Strike',
		'Keep only IOCs of these families, by label, name or alias, separated by commas',
	),
	tags: namesFilter(
		'Tags',
		'e.g. ClickFix, c2',
		'Keep only IOCs with one of these tags, separated by commas',
	),
};

export const filtersField = collectionField(FILTERS, {
	...KIND_FILTERS,
	minConfidence: minConfidenceField('Keep only IOCs with at least this confidence level'),
	maxAgeDays: maxAgeFilter,
	excludePopular: switchField({
		displayName: 'Exclude Popular Hosts',
		description:
			"Whether to leave out the domains and addresses of the world's most used services. A URL with a path on one is kept.",
	}),
	excludeCompromisedSites: switchField({
		displayName: 'Exclude Compromised Sites',
		description:
			'Whether to leave out the domains of legitimate sites that were broken into. Their addresses and their URLs with a path are kept.',
	}),
	excludeCompromised: switchField({
		displayName: 'Exclude Compromised Hosts',
		description:
			'Whether to leave out every IOC on a legitimate host that was broken into, even the address of a C&C server',
	}),
	excludeFalsePositives: switchField({
		displayName: 'Exclude False Positives',
		description:
			"Whether to leave out IOCs that abuse.ch's false-positive list has since removed. If that list cannot be fetched, nothing passes.",
	}),
	...hostFilters('IOCs'),
});

export type Filters = ReturnType<typeof filtersField.read>;

/** A malformed value passes, as it does the other filters that it is not known to fail. */
function unless(isUnwanted: (indicator: Indicator, ioc: Ioc) => boolean): Test<Ioc> {
	return (ioc) => {
		const indicator = classify(ioc.ioc.trim());
		return !indicator || !isUnwanted(indicator, ioc);
	};
}

function localTest(filters: Filters): Test<Ioc> {
	const { minConfidence, maxAgeDays } = filters;
	return allOf<Ioc>([
		anyOf(filters.iocTypes, (ioc) => [ioc.ioc_type]),
		anyOf(filters.threatTypes, (ioc) => [ioc.threat_type]),
		anyOf(filters.malware, namesOf),
		anyOf(filters.tags, (ioc) => ioc.tags),
		minConfidence > 0 && ((ioc) => (ioc.confidence_level ?? 0) >= minConfidence),
		maxAgeDays > 0 && seenWithin(maxAgeDays),
		filters.excludePopular && unless(isPopular),
		filters.excludeCompromisedSites && unless(isCompromisedSite),
		filters.excludeCompromised && ((ioc) => !ioc.is_compromised),
		hostTest(filters, (ioc) => ioc.host ?? hostOf(ioc.ioc)),
	]);
}

export function filtersAnything(filters: Filters): boolean {
	return filters.excludeFalsePositives || localTest(filters) !== false;
}

export function notRemoved(falsePositives: FalsePositiveIndex): (ioc: Ioc) => boolean {
	return (ioc) => !falsePositives.cancelling(THREAT_FOX.name, ioc.ioc, ioc.first_seen);
}

/** Fails, rather than let an IOC pass unchecked, when the false-positive list cannot be had. */
export async function iocTest(client: Client, filters: Filters): Promise<Test<Ioc>> {
	const removed = filters.excludeFalsePositives && notRemoved(await falsePositiveCheck(client));
	return allOf([localTest(filters), removed]);
}

/** A misspelt family would be left out for ever. The service is asked only about names that no IOC at hand has. */
export async function checkFamilies(
	client: Client,
	{ malware }: Pick<Filters, 'malware'>,
	iocs: RawIoc[],
): Promise<void> {
	const unseen = new Set(malware);
	await forEachInTurns(iocs, (ioc) => {
		if (unseen.size === 0) return false;
		return namesOf({
			malware: asText(ioc.malware),
			malware_printable: asText(ioc.malware_printable),
			malware_alias: asTextList(ioc.malware_alias),
		}).forEach((name) => unseen.delete(name));
	});
	if (unseen.size === 0) return;
	// A warning that cannot be worked out must not cost the IOCs of the other families.
	const known = await familyNames(client).catch((error: unknown) => {
		if (unseen.size === malware.length) throw error;
		return unseen;
	});
	const unknown = [...unseen].filter((name) => !known.has(name));
	const advice = `ThreatFox does not know: ${excerpt(unknown.join(', '))}. Get Label finds a family by a part of its name.`;
	if (unknown.length === malware.length)
		throw badInput(
			'Malware Families',
			'filters.malware',
			'names no family that ThreatFox knows',
			advice,
		);
	if (unknown.length > 0)
		client.warn(`'Malware Families' keeps only the other families. ${advice}`);
}
