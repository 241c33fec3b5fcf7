import type { Client } from '../../api/client';
import { excerpt } from '../../base/failure';
import { asText, asTextList } from '../../base/records';
import { forEachInTurns } from '../../base/turns';
import {
	badInput,
	collectionField,
	multiChoiceField,
	switchField,
	unsetUntilAdded,
	type Field,
} from '../../fields/field';
import { FILTERS, hostFilters, includeFilter, namesFilter } from '../../fields/filters';
import { POLICY_FIELDS } from '../../policy/fields';
import { namesOf } from '../../policy/listing';
import { familyNames } from './families';
import type { RawIoc } from './ioc';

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

/** Text List and Blocklist follow the policy in these, until the user adds one. Other outputs do not. */
const RULE_FILTERS = {
	minConfidence: unsetUntilAdded(
		POLICY_FIELDS.minConfidence,
		'Keep only IOCs with at least this confidence level',
	),
	maxAgeDays: unsetUntilAdded(
		POLICY_FIELDS.maxAgeDays,
		'Keep only IOCs that were last seen within this many days. 0 keeps all.',
	),
	excludePopular: exclusion(
		'Exclude Popular Hosts',
		"the domains and addresses of the world's most used services, but not the URLs with a path on them",
	),
	excludeCompromisedSites: exclusion(
		'Exclude Compromised Sites',
		'the domains of legitimate sites that were broken into, but not their URLs with a path',
	),
	excludeFalsePositives: exclusion(
		'Exclude False Positives',
		'IOCs that abuse.ch has since removed',
	),
};

function exclusion(displayName: string, what: string): Field<boolean | undefined> {
	const description = `Whether to leave out ${what}. Text List and Blocklist do so unless you switch it off.`;
	return unsetUntilAdded(switchField({ displayName, default: true }), description);
}

export const filtersField = collectionField(FILTERS, {
	...KIND_FILTERS,
	...RULE_FILTERS,
	excludeCompromised: switchField({
		displayName: 'Exclude Compromised Hosts',
		description:
			'Whether to leave out every IOC on a legitimate host that was broken into, even the address of a C&C server',
	}),
	...hostFilters('IOCs'),
});

export type Filters = ReturnType<typeof filtersField.read>;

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
