import type { Client } from '../../api/client';
import { falsePositiveCheck } from '../hunting/queries';
import { shapeIoc, type Ioc, type RawIoc } from './ioc';
import type { Shaped } from '../../records';
import { hostOf } from '../../indicators/match/iocValue';
import {
	collectionField,
	field,
	multiChoiceField,
	nameList,
	numberField,
	switchField,
	type Field,
} from '../../fields/field';
import { allowlistField } from '../../fields/indicatorFields';

function namesField(
	displayName: string,
	placeholder: string,
	description: string,
): Field<string[]> {
	const names = nameList.transform((list) => list.map((name) => name.toLowerCase()));
	return field({ displayName, type: 'string', default: '', placeholder, description }, names);
}

export const filtersField = collectionField(
	{ displayName: 'Filters', placeholder: 'Add filter' },
	{
		iocTypes: multiChoiceField(
			{ displayName: 'IOC Types', description: 'Keep only IOCs of these types' },
			[
				{ name: 'Domain', value: 'domain' },
				{ name: 'E-Mail Body From', value: 'body_from' },
				{ name: 'E-Mail Envelope From', value: 'envelope_from' },
				{ name: 'IP and Port', value: 'ip:port' },
				{ name: 'MD5 Hash', value: 'md5_hash' },
				{ name: 'SHA1 Hash', value: 'sha1_hash' },
				{ name: 'SHA256 Hash', value: 'sha256_hash' },
				{ name: 'SHA3-384 Hash', value: 'sha3_384_hash' },
				{ name: 'URL', value: 'url' },
			],
		),
		threatTypes: multiChoiceField(
			{ displayName: 'Threat Types', description: 'Keep only IOCs of these threat types' },
			[
				{ name: 'Botnet C&C', value: 'botnet_cc' },
				{ name: 'Credit Card Skimming', value: 'cc_skimming' },
				{ name: 'Payload', value: 'payload' },
				{ name: 'Payload Delivery', value: 'payload_delivery' },
			],
		),
		malware: namesField(
			'Malware Families',
			'e.g. win.lumma, Cobalt Strike',
			'Keep only IOCs of these families, by label, name or alias, separated by commas',
		),
		tags: namesField(
			'Tags',
			'e.g. ClickFix, c2',
			'Keep only IOCs with one of these tags, separated by commas',
		),
		minConfidence: numberField(
			{
				displayName: 'Minimum Confidence',
				default: 0,
				description: 'Keep only IOCs with at least this confidence level',
			},
			0,
			100,
		),
		excludeCompromised: switchField({
			displayName: 'Exclude Compromised Hosts',
			description: 'Whether to leave out legitimate hosts that were broken into',
		}),
		excludeFalsePositives: switchField({
			displayName: 'Exclude False Positives',
			description:
				"Whether to leave out IOCs that abuse.ch's false-positive list has since removed. If that list cannot be fetched, nothing passes.",
		}),
		allowlist: allowlistField(
			'Leave out IOCs on these domains (with their subdomains), addresses and CIDR ranges',
		),
	},
);

export type Filters = ReturnType<typeof filtersField.read>;

type Test = (ioc: Ioc) => boolean;

function anyOf(wanted: string[], valuesOf: (ioc: Ioc) => Array<string | null>): Test | false {
	return (
		wanted.length > 0 &&
		((ioc) => valuesOf(ioc).some((value) => value && wanted.includes(value.toLowerCase())))
	);
}

function localTests(filters: Filters): Test[] {
	const { minConfidence, allowlist } = filters;
	const tests: Array<Test | false> = [
		anyOf(filters.iocTypes, (ioc) => [ioc.ioc_type]),
		anyOf(filters.threatTypes, (ioc) => [ioc.threat_type]),
		anyOf(filters.malware, (ioc) => [ioc.malware, ioc.malware_printable, ...ioc.malware_alias]),
		anyOf(filters.tags, (ioc) => ioc.tags),
		minConfidence > 0 && ((ioc) => (ioc.confidence_level ?? 0) >= minConfidence),
		filters.excludeCompromised && ((ioc) => !ioc.is_compromised),
		!allowlist.isEmpty && ((ioc) => !allowlist.covers(hostOf(ioc.ioc) ?? '')),
	];
	return tests.filter((test) => test !== false);
}

export function filtersAnything(filters: Filters): boolean {
	return filters.excludeFalsePositives || localTests(filters).length > 0;
}

/** Fails, rather than let an IOC pass unchecked, when the false-positive list cannot be had. */
export async function filterIocs(
	client: Client,
	iocs: RawIoc[],
	filters: Filters,
): Promise<Array<Shaped<Ioc>>> {
	const tests = localTests(filters);
	const kept = iocs.map(shapeIoc).filter(({ fields }) => tests.every((test) => test(fields)));
	if (!filters.excludeFalsePositives || kept.length === 0) return kept;
	const falsePositives = await falsePositiveCheck(client);
	return kept.filter(({ fields }) => !falsePositives.cancelling(fields));
}
