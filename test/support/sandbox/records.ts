import { createHash } from 'node:crypto';

// Everything here is invented, and uses reserved names and addresses.

export const AUTH_KEY = 'sandbox-auth-key-5f2c';
export const CATALOG_TOKEN = 'sandbox-catalog-token-91be';
export const HOUR = 3_600_000;
export const DAY = 24 * HOUR;

export const stamp = (time: number) =>
	`${new Date(time).toISOString().slice(0, 19).replace('T', ' ')} UTC`;
export const hashOf = (algorithm: string, content: Buffer | string) =>
	createHash(algorithm).update(content).digest('hex');

const HASH_TYPES: Record<number, string> = {
	32: 'md5_hash',
	40: 'sha1_hash',
	64: 'sha256_hash',
	96: 'sha3_384_hash',
};

function typeOf(value: string) {
	if (value.includes('://')) return 'url';
	if (value.includes('@')) return 'envelope_from';
	if (/:\d+$/.test(value)) return 'ip:port';
	return /^[\da-f]+$/i.test(value) ? HASH_TYPES[value.length] : 'domain';
}

export function iocRecord(id: number, ioc: string, overrides: Record<string, unknown> = {}) {
	return {
		id: String(id),
		ioc,
		threat_type: 'botnet_cc',
		threat_type_desc: 'A server that controls infected machines',
		ioc_type: typeOf(ioc),
		ioc_type_desc: 'A value that such a server uses',
		malware: 'win.paperkite',
		malware_printable: 'PaperKite',
		malware_alias: 'KiteLoader,Paper Kite' as string | null,
		malware_malpedia: 'https://catalog.example/details/win.paperkite',
		confidence_level: 75,
		is_compromised: false,
		first_seen: stamp(Date.now() - HOUR),
		last_seen: null,
		reference: null,
		reporter: 'sandbox',
		tags: ['c2'] as string[] | null,
		...overrides,
	};
}
export type IocRecord = ReturnType<typeof iocRecord>;

export const TIN_MOTH = {
	malware: 'elf.tinmoth',
	malware_printable: 'TinMoth',
	malware_alias: null,
};

export const FAMILIES = {
	'win.paperkite': { malware_printable: 'PaperKite', malware_alias: 'KiteLoader,Paper Kite' },
	'elf.tinmoth': { malware_printable: 'TinMoth', malware_alias: null },
	unknown: { malware_printable: 'Unknown malware', malware_alias: null },
};

export const TYPE_PAIRS = [
	...['botnet_cc', 'payload_delivery'].flatMap((threat) =>
		['ip:port', 'domain', 'url'].map((type) => [threat, type]),
	),
	...['md5_hash', 'sha1_hash', 'sha256_hash', 'sha3_384_hash'].map((type) => ['payload', type]),
	['payload_delivery', 'envelope_from'],
	['cc_skimming', 'domain'],
];

export function removalRecord(value: string, overrides: Record<string, unknown> = {}) {
	return {
		time_stamp: stamp(Date.now()),
		platform: 'ThreatFox',
		entry_type: typeOf(value),
		entry_value: value,
		removed_by: 'admin',
		removal_notes: null as string | null,
		...overrides,
	};
}

/** Harmless text that the sandbox's rule and signature match. */
export const SAMPLE = Buffer.from('A harmless file for the sandbox. Marker: paper-kite-marker\n');
export const SAMPLE_SHA256 = hashOf('sha256', SAMPLE);
export const SIMILARITY = {
	imphash: '1a'.repeat(16),
	tlsh: `T1${'2B'.repeat(35)}`,
	telfhash: `t1${'3c'.repeat(35)}`,
	gimphash: '4d'.repeat(32),
	dhash_icon: '5e'.repeat(8),
};

export const uuidOf = (number: number, version = 4) =>
	`${number.toString(16).padStart(8, '0')}-0000-${version}000-8000-000000000000`;

export function ruleSource(
	name: string,
	uuid: string,
	marker = 'paper-kite-marker',
	tlp = 'WHITE',
) {
	return `rule ${name} {
	meta:
		author = "Sandbox"
		description = "Matches an invented marker"
		date = "2026-01-15"
		yarahub_uuid = "${uuid}"
		yarahub_license = "CC0 1.0"
		yarahub_rule_matching_tlp = "TLP:${tlp}"
		yarahub_rule_sharing_tlp = "TLP:${tlp}"
		yarahub_reference_md5 = "${hashOf('md5', SAMPLE)}"
	strings:
		$marker = "${marker}"
	condition:
		$marker
}
`;
}
