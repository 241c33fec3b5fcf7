import type { IDataObject } from 'n8n-workflow';

import { shapeIoc } from '../../../nodes/shared/services/threatFox/ioc';
import { toBlocklist } from '../../../nodes/shared/formats/blocklist';
import { toMispEvent } from '../../../nodes/shared/formats/misp';
import { toStixBundle } from '../../../nodes/shared/formats/stix';
import { iocRecord } from '../../support/sandbox/records';

const ioc = (value: string, overrides = {}, id = 1) =>
	shapeIoc(iocRecord(id, value, { first_seen: '2026-03-08 02:30:00 UTC', ...overrides })).fields;
type Iocs = Array<ReturnType<typeof ioc>>;
const stix = (iocs: Iocs, type: string) =>
	(toStixBundle(iocs, false).objects as IDataObject[]).filter((object) => object.type === type);
const misp = (iocs: Iocs) =>
	toMispEvent(iocs, false).Event as { Attribute: IDataObject[] } & IDataObject;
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
])('%s is mapped', (listed, pattern, type, value) => {
	expect(stix([ioc(listed)], 'indicator')).toMatchObject([{ pattern }]);
	expect(misp([ioc(listed)]).Attribute).toMatchObject([{ type, value }]);
});

test('a blocklist has an IPv6 address without brackets or port', () => {
	expect(toBlocklist([ioc('[2001:db8::1]:443')], false).ips).toEqual(['2001:db8::1']);
});

test('an indicator has its confidence, labels, reference, marking and six months of validity', () => {
	const iocs = [
		ioc('a.example', {
			confidence_level: 0,
			reference: 'https://blog.example/a',
			first_seen: '2026-08-31 10:00:00 UTC',
		}),
	];
	expect(stix(iocs, 'indicator')).toMatchObject([
		{
			confidence: 0,
			labels: ['botnet_cc', 'c2'],
			valid_from: '2026-08-31T10:00:00.000Z',
			valid_until: '2027-02-28T10:00:00.000Z',
			external_references: [{ external_id: '1' }, { url: 'https://blog.example/a' }],
			object_marking_refs: [stix(iocs, 'marking-definition')[0].id],
		},
	]);
});

test('a family is one object that its indicators point to, and an unknown one is none', () => {
	const iocs = [
		ioc('a.example'),
		ioc('b.example', {}, 2),
		ioc('c.example', { malware: 'unknown' }, 3),
		ioc('d.example', { malware: 'unknown_stealer' }, 4),
	];
	const [families, indicators] = [stix(iocs, 'malware'), stix(iocs, 'indicator')];
	expect(families).toMatchObject([{ name: 'PaperKite', is_family: true }]);
	expect(stix(iocs, 'relationship')).toMatchObject(
		indicators.slice(0, 2).map(({ id }) => ({
			relationship_type: 'indicates',
			source_ref: id,
			target_ref: families[0].id,
		})),
	);
});

test('objects are the same in every export, so a second import adds nothing', () => {
	const [alone, together] = [
		[ioc('a.example')],
		[ioc('b.example', { first_seen: '2026-01-01 00:00:00' }, 2), ioc('a.example')],
	];
	expect(toStixBundle(together, false).objects).toEqual(
		expect.arrayContaining(toStixBundle(alone, false).objects as unknown[]),
	);
	expect(misp(together).Attribute[1]).toEqual(misp(alone).Attribute[0]);
	// Importers hold these. They come from Python's uuid.uuid5, and must never change.
	expect([stix(alone, 'indicator')[0].id, misp(alone).Attribute[0].uuid]).toEqual([
		'indicator--63612322-d723-58e4-936d-e104198d7d49',
		'359b1312-e8f3-525c-95bf-08146e8281e2',
	]);
});

test('IOCs with one value become one MISP attribute with the tags of both', () => {
	const { Attribute, Tag } = misp([ioc('a.example'), ioc('a.example', { tags: ['other'] }, 2)]);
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

test('what is malformed or has no mapping is reported, and stops nothing', () => {
	const iocs = [
		ioc('!z!.bad.example'),
		ioc('t13d', { ioc_type: 'ja4' }, 2),
		ioc('a.example/x', { ioc_type: 'domain' }, 3),
		ioc('a.example', {}, 4),
	];
	const content = expect.stringMatching(
		/IOC 1 .*!z!\.bad\.example.*\n.*ja4 has no mapping.*\n.*IOC 3 /,
	);
	expect([stix(iocs, 'indicator'), stix(iocs, 'report')]).toMatchObject([
		[{ name: 'a.example' }],
		[{ description: content }],
	]);
	expect(misp(iocs)).toMatchObject({
		Attribute: [{ value: 'a.example' }],
		EventReport: [{ content }],
	});
});
