import type { IDataObject } from 'n8n-workflow';

import { Credential } from '../../../nodes/shared/api/credential';
import { Allowlist } from '../../../nodes/shared/indicators/match/allowlist';
import { buildList } from '../../../nodes/shared/lists/build';
import { FORMATS, type FormatName } from '../../../nodes/shared/lists/formats/table';
import { DEFAULT_RULES, Policy } from '../../../nodes/shared/policy/policy';
import { IOC_FEED } from '../../../nodes/shared/services/threatFox/feed';
import { iocRecord } from '../../support/sandbox/records';
import { fc } from '../../support/seeded';

const ioc = (value: string, overrides = {}, id = 1) =>
	iocRecord(id, value, { first_seen: '2026-03-08 02:30:00 UTC', ...overrides });
type Iocs = Array<ReturnType<typeof ioc>>;
const policy = new Policy(
	{ ...DEFAULT_RULES, maxAgeDays: 0, allowlist: new Allowlist() },
	new Credential({}),
);
async function exported(records: Iocs, format: FormatName) {
	const { items } = await buildList([{ type: IOC_FEED, list: { records, unreadable: [] } }], {
		...{ format: FORMATS[format], maxAgeDays: 0, filter: false, policy, order: 'given' },
		keepsUnfit: format !== 'blocklist',
	});
	return items[0];
}
const objectsOf = async (iocs: Iocs) => (await exported(iocs, 'stix')).objects as IDataObject[];
const stix = async (iocs: Iocs, type: string) =>
	(await objectsOf(iocs)).filter((object) => object.type === type);
const misp = async (iocs: Iocs) =>
	(await exported(iocs, 'misp')).Event as { Attribute: IDataObject[] } & IDataObject;
const traffic = (type: string, address: string) =>
	`[network-traffic:dst_ref.type = '${type}' AND network-traffic:dst_ref.value = '${address}' AND network-traffic:dst_port = 443]`;
const hash = (length: number, path: string, type: string) => [
	'a'.repeat(length),
	`[file:hashes.${path} = '${'a'.repeat(length)}']`,
	type,
	'a'.repeat(length),
];

test.each([
	['192.0.2.1:443', traffic('ipv4-addr', '192.0.2.1'), 'ip-dst|port', '192.0.2.1|443'],
	['[2001:db8::1]:443', traffic('ipv6-addr', '2001:db8::1'), 'ip-dst|port', '2001:db8::1|443'],
	['Bad.example', "[domain-name:value = 'bad.example']", 'domain', 'bad.example'],
	[
		String.raw`http://bad.example/o'k\x`,
		String.raw`[url:value = 'http://bad.example/o\'k\\x']`,
		'url',
		String.raw`http://bad.example/o'k\x`,
	],
	['a@bad.example', "[email-addr:value = 'a@bad.example']", 'email-src', 'a@bad.example'],
	hash(32, 'MD5', 'md5'),
	hash(40, "'SHA-1'", 'sha1'),
	hash(64, "'SHA-256'", 'sha256'),
	hash(96, "'SHA3-384'", 'sha3-384'),
])('%s is mapped', async (listed, pattern, type, value) => {
	expect(await stix([ioc(listed)], 'indicator')).toMatchObject([{ pattern }]);
	expect((await misp([ioc(listed)])).Attribute).toMatchObject([{ type, value }]);
});

test('a blocklist has an IPv6 address without brackets or port', async () => {
	expect((await exported([ioc('[2001:db8::1]:443')], 'blocklist')).ips).toEqual(['2001:db8::1']);
});

test('an indicator has its confidence, labels, reference, marking and six months of validity', async () => {
	const iocs = [
		ioc('a.example', {
			confidence_level: 0,
			reference: 'https://blog.example/a',
			first_seen: '2026-08-31 10:00:00 UTC',
		}),
	];
	expect(await stix(iocs, 'indicator')).toMatchObject([
		{
			confidence: 0,
			labels: ['botnet_cc', 'c2'],
			valid_from: '2026-08-31T10:00:00.000Z',
			valid_until: '2027-02-28T10:00:00.000Z',
			external_references: [{ external_id: '1' }, { url: 'https://blog.example/a' }],
			object_marking_refs: [(await stix(iocs, 'marking-definition'))[0].id],
		},
	]);
});

test('validity and modified follow the last sighting', async () => {
	const seen = { first_seen: '2022-01-05 10:00:00 UTC', last_seen: '2026-03-08 10:00:00 UTC' };
	expect(await stix([ioc('a.example', seen)], 'indicator')).toMatchObject([
		{
			created: '2022-01-05T10:00:00.000Z',
			valid_from: '2022-01-05T10:00:00.000Z',
			modified: '2026-03-08T10:00:00.000Z',
			valid_until: '2026-09-08T10:00:00.000Z',
		},
	]);
});

const TEXT = String.raw`(?:[^\x00-\x1f";\\]|\\[";\\])*`;
test.each([
	['ips', /^[\d.]+$/],
	['urls', /^http:\/\/\S+$/],
	['urlsWithoutScheme', /^[\w.:]+[^\s*]+$/],
	['panosUrls', /^(?=.{1,255}$)[\w.:-]+\/[^\s*^#\P{ASCII}]*$/u],
	['adblock', /^\|\|[a-z\d_.-]+\^$/],
	['wazuh', /^[a-z\d_.-]+:[\w -]+$/],
	[
		'suricata',
		new RegExp(
			`^alert [^(]+\\(msg:"${TEXT}";( content:"[^";\\\\]+";| pcre:"/[^";]+/i?";| [^";\\\\]+;)+\\)$`,
		),
	],
] as const)('no outside text breaks a line of %s', async (format, line) => {
	const signs = fc.constantFrom(...'ab/?#*^|";:\\ \n\r\u2028ü%@$');
	const texts = fc.array(fc.string({ unit: signs, maxLength: 6 }), { maxLength: 8 });
	await fc.assert(
		fc.asyncProperty(texts, async (some) => {
			const iocs = ['', ...some].flatMap((text) => {
				const family = { malware_printable: text };
				return [
					ioc(`http://192.0.2.1/${text}`, family),
					ioc('a.example', family),
					ioc('192.0.2.1:80', family),
					ioc(`${text}b.example`, { ...family, ioc_type: 'domain' }),
				];
			});
			const lines = String((await exported(iocs, format)).text).split('\n');
			expect(lines.filter((text) => !line.test(text))).toEqual(['']);
		}),
		{ numRuns: 40 },
	);
});

test('a family is one object that its indicators point to, and an unknown one is none', async () => {
	const iocs = [
		ioc('a.example'),
		ioc('b.example', {}, 2),
		ioc('c.example', { malware: 'unknown' }, 3),
		ioc('d.example', { malware: 'unknown_stealer' }, 4),
	];
	const [families, indicators] = [await stix(iocs, 'malware'), await stix(iocs, 'indicator')];
	expect(families).toMatchObject([{ name: 'PaperKite', is_family: true }]);
	expect(await stix(iocs, 'relationship')).toMatchObject(
		indicators.slice(0, 2).map(({ id }) => ({
			relationship_type: 'indicates',
			source_ref: id,
			target_ref: families[0].id,
		})),
	);
});

test('objects are the same in every export, so a second import adds nothing', async () => {
	const [alone, together] = [
		[ioc('a.example')],
		[ioc('b.example', { first_seen: '2026-01-01 00:00:00' }, 2), ioc('a.example')],
	];
	expect(await objectsOf(together)).toEqual(
		expect.arrayContaining((await objectsOf(alone)) as unknown[]),
	);
	// Importers hold this. It comes from Python's uuid.uuid5, and must never change.
	expect((await stix(alone, 'indicator'))[0].id).toBe(
		'indicator--63612322-d723-58e4-936d-e104198d7d49',
	);
});

test('an attribute has a UUID of its own in each MISP event, and the same in the same export', async () => {
	const [alone, together] = [[ioc('a.example')], [ioc('a.example'), ioc('b.example', {}, 2)]];
	expect((await misp(together)).Attribute[0].uuid).not.toBe((await misp(alone)).Attribute[0].uuid);
	expect(await misp(together)).toEqual(await misp(together));
});

test('thousands of IOCs with one value give a comment that MISP can store', async () => {
	const { Attribute } = await misp(
		Array.from({ length: 3000 }, (_, id) => ioc('a.example', {}, id)),
	);
	expect(Attribute).toMatchObject([
		{ comment: expect.stringMatching(/ioc\/19\/[^;]*; and 2980 more$/) },
	]);
});

test('a skipped IOC stays text in the report', async () => {
	const iocs = [ioc('a`` [x](y)\n# b', { ioc_type: 'domain' }), ioc('c', { ioc_type: '<b>' }, 2)];
	const [{ description }] = await stix(iocs, 'report');
	expect(String(description).split('\n')).toEqual([
		'- 2 left out: The value is not well-formed.',
		'- IOC 1 was skipped. The value is not a well-formed domain: `aˋˋ [x] (y)\\u000a# b`',
		'- IOC 2 was skipped. The IOC type has no mapping: `c`',
	]);
});

test('IOCs with one value become one MISP attribute with the tags of both', async () => {
	const { Attribute, Tag } = await misp([
		ioc('a.example'),
		ioc('a.example', { tags: ['other'] }, 2),
	]);
	const names = ['misp-galaxy:malpedia="PaperKite"', 'botnet_cc', 'c2', 'other'];
	expect(Attribute).toMatchObject([
		{
			to_ids: true,
			comment: expect.stringMatching(/ioc\/1\/.*ioc\/2\//),
			Tag: names.map((name) => ({ name })),
		},
	]);
	expect(Tag).toEqual([{ name: 'tlp:white' }]);
});

test('what is malformed or has no mapping is reported, and stops nothing', async () => {
	const iocs = [
		ioc('!z!.bad.example'),
		ioc('t13d', { ioc_type: 'ja4' }, 2),
		ioc('a.example/x', { ioc_type: 'domain' }, 3),
		ioc('a.example', {}, 4),
	];
	const content = expect.stringMatching(/IOC 1 .*!z!\[\.\]bad.*\n.*ja4 has no mapping.*\n.*IOC 3 /);
	expect([await stix(iocs, 'indicator'), await stix(iocs, 'report')]).toMatchObject([
		[{ name: 'a.example' }],
		[{ description: content }],
	]);
	expect(await misp(iocs)).toMatchObject({
		Attribute: [{ value: 'a.example' }],
		EventReport: [{ content }],
	});
});
