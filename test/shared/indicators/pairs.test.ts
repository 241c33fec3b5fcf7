import { scan } from '../../../nodes/shared/indicators/extract/scan';
import { isRecord } from '../../../nodes/shared/base/records';
import type { Indicator } from '../../../nodes/shared/indicators/parse/classify';
import { fc } from '../../support/seeded';
import { indicator, noise } from './arbitraries';
import { extractFromItem, placesOf } from './extraction';

const [A, B] = ['192.0.2.7', '198.51.100.2'];
const HOST = 'bad.example';
const URL = 'http://bad.example/a';

const distinct = (found: Indicator[]) => [...new Set(found.map(({ value }) => value))];
const inText = async (text: string) =>
	(await extractFromItem(text, Infinity)).occurrences.map((found) => found.indicator);
const inItem = async (item: unknown) =>
	(await extractFromItem(item, Infinity)).occurrences.map((found) => found.indicator);

test.each([
	['dest_ip', 'dest_port'],
	['dest', 'dest_port'],
	['RemoteIP', 'RemotePort'],
	['id.resp_h', 'id.resp_p'],
	['dst', 'dpt'],
	['SRC', 'SPT'],
	['dhost', 'dpt'],
	['dstip', 'dstport'],
	['dstaddr', 'dstport'],
	['sip', 'sport'],
	['natdst', 'natdport'],
	['cdip', 'cdport'],
	['s-ip', 's-port'],
	['dstPostNAT', 'dstPostNATPort'],
	['DestAddress', 'DestinationPort'],
	['Destination address', 'Destination Port'],
	['RemoteAddressIP4', 'RemotePort'],
	['netconn_remote_ipv4', 'netconn_remote_port'],
	['dst.ip.address', 'dst.port.number'],
	['remoteIpDetails.ipAddressV4', 'remotePortDetails.port'],
	['IpAddress', 'IpPort'],
	['host', 'port'],
])('%s goes with %s', async (address, port) => {
	const item = { [port]: 8443, other: B, [address]: A };
	const expected = [B, `${A}:8443`];
	expect(distinct(await inItem(item))).toEqual(expected);
	expect(distinct(await inText(JSON.stringify(item)))).toEqual(expected);
	expect(distinct(await inText(`${port}=8443 other=${B} ${address}="${A}"`))).toEqual(expected);
});

test.each<[object, ...string[]]>([
	[
		{ source: { ip: B, port: 5 }, destination: { address: A, ip: A, port: '80' } },
		`${B}:5`,
		`${A}:80`,
	],
	[{ dst: '2001:DB8::1', dpt: 53 }, '[2001:db8::1]:53'],
	[{ dst: ' 192.0.2[.]7', dpt: '53 ' }, `${A}:53`],
	[{ dst: `::ffff:${A}`, dpt: 53, DestinationPortName: 'domain' }, `${A}:53`],
	[{ target: { ip: [A], port: 80 } }, `${A}:80`],
	[
		{ rows: [{ ip: A, port: 1 }, { ip: A, port: 2 }, { ip: B }, { port: 3 }] },
		`${A}:1`,
		`${A}:2`,
		B,
	],
	[{ dst: A, dpt: 80, related: A }, `${A}:80`],
	[{ message: `CEF:0|V|P|1|2|N|5|dst=${A} dpt=80` }, `${A}:80`],
	[{ message: JSON.stringify({ dst: A, dpt: 80 }) }, `${A}:80`],
	// A port that is another's, or that is not one port.
	[{ dst_ip: A, src_port: 5 }, A],
	[{ aip: A, apt: 41, geo: { ip: B, p: 1 } }, A, B],
	[{ sip: A, src_port: 5 }, A],
	[{ dst: A, natdport: 5, destinationTranslatedPort: 6, report: 7, transport: 8 }, A],
	[{ destination: { ip: A, nat: { port: 5 } }, port: 6 }, A],
	[{ dst: A, dpt: 80, dest_port: 81 }, A],
	[{ dst: A, dest_ip: B, dpt: 80 }, A, B],
	[{ ip: [A, B], port: 80 }, A, B],
	[{ ip: A, port: [80, 81] }, A],
	[{ host: B, remote_ip: A, port: 80 }, B, A],
	...[0, 65536, -1, 1.5, '80,443', 'https', '', null].map((dpt): [object, string] => [
		{ dst: A, dpt },
		A,
	]),
	// A host and its path.
	[{ hostname: HOST, url: '/a' }, URL],
	[{ host: 'Bad[.]example:8080', uri: '/my file' }, 'http://bad.example:8080/my%20file'],
	[{ 'id.resp_h': A, 'id.resp_p': 81, host: A, uri: '/a' }, `${A}:81`, `http://${A}:81/a`],
	[{ 'id.resp_p': 81, 'id.orig_p': 5, host: HOST, uri: '/a' }, 'http://bad.example:81/a'],
	[{ host: 'ids.example', dest_port: 5, http: { hostname: HOST, url: '/a' } }, 'ids.example', URL],
	[{ http: { hostname: HOST, http_port: 81, url: '/a' } }, 'http://bad.example:81/a'],
	[
		{ url: { scheme: 'https', domain: HOST, port: 8443, path: '/a', query: 'b=1' } },
		'https://bad.example:8443/a?b=1',
	],
	[{ destination: { domain: HOST, port: 443 }, url: { path: '/a' } }, 'https://bad.example/a'],
	[{ 'cs-host': HOST, 'cs-uri-stem': '/a', 'cs-uri-query': '-' }, URL],
	[{ ClientRequestHost: HOST, ClientRequestPath: '/a', ClientRequestURI: '/a?b' }, `${URL}?b`],
	[{ req: { url: '/a', headers: { host: HOST }, remotePort: 5 } }, URL],
	[{ proto: 'tcp/https', dstname: HOST, arg: '/a' }, 'https://bad.example/a'],
	[{ method: 'GET', host: HOST, path: '/a' }, URL],
	[{ host: 'proxy.example', http_host: HOST, request_uri: '/a' }, 'proxy.example', URL],
	[
		{ referer_host: 'b.example', referer_uri: '/b', host: HOST, uri: '/a' },
		'http://b.example/b',
		URL,
	],
	// A device's own name, a file's path, or two readings.
	[{ hostname: 'pc.example', url: URL }, 'pc.example', URL],
	[{ hostname: 'pc.example', url: 'bad.example/a', uri_path: '/a' }, 'pc.example', URL],
	[{ hostname: 'pc.example', path: '/usr/bin/curl' }, 'pc.example'],
	[{ host: 'pc.example', method: 'GET', file_path: '/tmp/a', file: { path: '/b' } }, 'pc.example'],
	[{ host: { hostname: 'pc.example' }, url: { path: '/a' } }, 'pc.example'],
	[{ host: 'ids.example', http: { url: '/a' } }, 'ids.example'],
	[
		{ src_host: 'pc.example', user_domain: 'corp.example', uri: '/a' },
		'pc.example',
		'corp.example',
	],
	[{ host: 'fw.example', hostname: HOST, url: '/a' }, 'fw.example', HOST],
	[{ host: HOST, uri: ['/a', '/b'] }, HOST],
])('%j', async (item, ...expected) => {
	expect(distinct(await inItem(item))).toEqual(expected);
	for (const indent of [0, 2])
		expect(distinct(await inText(JSON.stringify(item, null, indent)))).toEqual(expected);
});

test.each([
	[
		`CEF:0|V|P|1|2|N|5|dpt=80 msg=a b dhost=${HOST} request=/a?b\\=1 dst=${A}`,
		`${URL}?b=1`,
		`${A}:80`,
	],
	[`LEEF:2.0|V|P|1|N|^|src=${B}^srcPort=5^dst=${A}^dstPort=80`, `${B}:5`, `${A}:80`],
	[
		`dstip=${A} dstport=443 service="HTTPS" hostname="${HOST}" url="/a,b"`,
		`${A}:443`,
		'https://bad.example/a,b',
	],
	[`%FTD-6-430003: SrcIP: ${B}, DstIP: ${A}, SrcPort: 5, DstPort: 80`, `${B}:5`, `${A}:80`],
	[`[dst:"${A}"; src:"${B}"; s_port:"5"]`, A, `${B}:5`],
	[`{'dst': '${A}', 'dpt': 80.0,}`, `${A}:80`],
	[`Source IP=${B} Destination Port=80`, B],
	[`dst=${A} dpt=1\r\ndst=${A} dpt=2\rdst=${A}\ndpt=3`, `${A}:1`, `${A}:2`, A],
	[`dst=${A} dpt=1 dst=${B} dpt=2`, A, B],
	[`{"dst":"${A}","cut\n{"dpt":80}`, A],
	[String.raw`{"host":"${HOST}","cmd":"a \"b\" c","uri":"\/a"}`, URL],
	[`https://a.example/?ip=${A}&port=80`, `https://a.example/?ip=${A}&port=80`],
])('%j', async (line, ...expected) => expect(distinct(await inText(line))).toEqual(expected));

test('a pair stands where its address stood, and a skipped field is in none', async () => {
	const item = { alert: { dst: A, dpt: 80, src: B, spt: 5 } };
	const found = await extractFromItem(item, Infinity, { skipFields: ['spt'] });
	expect(placesOf(found)).toEqual({ [`${A}:80`]: ['alert.dst'], [B]: ['alert.src'] });
});

test('a URL says when its scheme is a guess', async () =>
	expect(await inItem({ host: HOST, uri: '/a' })).toMatchObject([
		{ value: URL, schemeGuessed: true },
	]));

test('no record makes pairing throw or lose an indicator', async () => {
	const key = fc.constantFrom(
		...'ip port dst dpt src spt host url uri path query scheme method http'.split(' '),
	);
	const scalar = fc.oneof(
		{ arbitrary: indicator, weight: 4 },
		fc.constantFrom(A, HOST, '/a', '/a?u=https://b.example/', 'https', `${A} b.example`, null),
		fc.integer({ min: -1, max: 70_000 }),
		noise,
	);
	const flat = fc.dictionary(key, fc.oneof(scalar, scalar, fc.array(scalar, { maxLength: 2 })));
	const record = fc.dictionary(key, fc.oneof(scalar, scalar, flat), { minKeys: 4 });
	const withoutRoles = (value: unknown): unknown =>
		isRecord(value)
			? Object.fromEntries(Object.values(value).map((inner, at) => [`k${at}`, withoutRoles(inner)]))
			: value;
	const textsOf = (item: object) => {
		const line = Object.entries(item).map(([name, value]) => `${name}=${JSON.stringify(value)}`);
		return [JSON.stringify(item), line.join(' '), line.join(',').replaceAll('"', '')];
	};
	let paired = 0;
	const expectKept = (apart: Indicator[], joined: Indicator[]) => {
		if (joined.some(({ value }) => !distinct(apart).includes(value))) paired++;
		const kept = joined.flatMap(({ value, host, port }) => [
			value,
			host,
			`${host}:${port}`,
			`[${host}]:${port}`,
		]);
		expect(distinct(apart).filter((value) => !kept.includes(value))).toEqual([]);
	};
	await fc.assert(
		fc.asyncProperty(record, async (item) => {
			expectKept(await inItem(withoutRoles(item)), await inItem(item));
			for (const text of textsOf(item)) {
				const hosts = (await inText(text)).map(({ host, value }) => host ?? value);
				expect(hosts).toEqual(
					expect.arrayContaining(scan(text, false).map(({ host, value }) => host ?? value)),
				);
			}
		}),
		{ numRuns: 300 },
	);
	expect(paired).toBeGreaterThan(10);
});
