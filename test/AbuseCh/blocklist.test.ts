import { spawnSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

import type { IDataObject } from 'n8n-workflow';

import { FORMATS } from '../../nodes/shared/lists/formats/table';
import { stixErrors } from '../recorded/schemas';
import {
	captureOf,
	connection,
	datagram,
	dnsQuery,
	httpRequest,
	tlsHello,
} from '../support/capture';
import { advanceClock, engine, pluck, sandbox } from '../support/engine/testBed';
import { manyIocs } from '../support/sandbox/bulk';
import { ACCESS_TOKEN, MicrosoftSandbox } from '../support/sandbox/microsoft';
import { DAY, HOUR, stamp } from '../support/sandbox/records';
import { html, json } from '../support/sandbox/replies';

const items = (format: string, parameters = {}, options = {}) =>
	engine.json('abuseCh.blocklist.get', { format, ...parameters }, options);
const list = async (format: string, parameters = {}) => (await items(format, parameters))[0];
const lines = async (format: string, parameters = {}) =>
	String((await list(format, parameters)).text)
		.split('\n')
		.slice(0, -1);
const values = async (parameters = {}) => pluck(await items('rows', parameters), 'value');
const ago = (ms: number) => stamp(Date.now() - ms);
const THREAT_FOX = { services: ['threatfox'] };
const [MD5, SHA256, SHA3] = [32, 64, 96].map((length) => 'c'.repeat(length));

/** Makes these the only IOCs, and gives them sightings in this order, newest first. */
function only(...iocs: Array<string | [string, object]>) {
	sandbox.threatFox.iocs = [];
	for (const [at, ioc] of iocs.entries()) {
		const [value, overrides] = [ioc].flat() as [string, object?];
		sandbox.threatFox.add(value, { first_seen: ago((at + 1) * 60_000), ...overrides });
	}
}

describe('what a list holds', () => {
	test('by default, the addresses of both services, newest sighting first', async () => {
		only(
			['192.0.2.9:443', { first_seen: ago(150 * DAY), last_seen: ago(0) }],
			'http://192.0.2.8/a',
			'192.0.2.8:80',
			['192.0.2.4:443', { first_seen: ago(89 * DAY) }],
			['192.0.2.6:443', { first_seen: ago(91 * DAY) }],
			['192.0.2.5:443', { confidence_level: 74 }],
			'c2.example',
		);
		expect(await engine.json('abuseCh.blocklist.get')).toEqual([
			{
				text: '192.0.2.9\n192.0.2.8\n198.51.100.77\n192.0.2.4\n',
				count: 4,
				dropped: { too_old: 1, low_confidence: 1, other_type: 2 },
				skipped: [],
				sources: ['threatfox', 'urlhaus'],
			},
		]);
		expect(await list('ips', { maxEntries: 2, maxAgeDays: 0, minConfidence: 0 })).toMatchObject({
			text: '192.0.2.8\n198.51.100.77\n',
			dropped: { over_cap: 4 },
		});
	});

	test('a value of both services is one row', async () => {
		const url = 'http://198.51.100.77:8080/bin.sh';
		const [first, last] = [5 * DAY, 0].map(
			(ms) => new Date(Math.floor(Date.now() / 1000) * 1000 - ms),
		);
		only([url, { first_seen: stamp(+first), last_seen: stamp(+last) }]);
		expect(await items('rows', { maxAgeDays: 30, maxEntries: 1 })).toEqual([
			{
				value: url,
				type: 'url',
				malware: 'PaperKite',
				confidence_level: 75,
				first_seen: first.toISOString(),
				last_seen: last.toISOString(),
				expires_at: new Date(+last + 30 * DAY).toISOString(),
				listed_by: ['threatfox', 'urlhaus'],
				link: 'https://threatfox.abuse.ch/ioc/107/',
			},
		]);
	});

	test('an online URL passes age and confidence, has not expired, and needs no full export', async () => {
		sandbox.urlhaus.add('http://old.example/a', { date_added: ago(400 * DAY) });
		const rows = await items('rows', { services: ['urlhaus'], minConfidence: 100 });
		expect(rows.at(-1)).toMatchObject({ value: 'http://old.example/a', confidence_level: null });
		expect(Date.parse(String(rows.at(-1)?.expires_at))).toBeGreaterThan(Date.now() + 89 * DAY);
		expect(sandbox.queries.sort()).toEqual(['get_fplist', 'online.json']);
	});

	test("false positives are left out, each by its own service's removal", async () => {
		only(['c2.example', { first_seen: ago(HOUR) }], 'http://198.51.100.77:8080/bin.sh');
		sandbox.hunting.remove('c2.example');
		sandbox.hunting.remove('http://198.51.100.77:8080/bin.sh', { platform: 'URLhaus' });
		expect(pluck(await items('rows'), 'listed_by')).toEqual([['threatfox'], ['urlhaus']]);
		expect((await list('domains', { minEntries: 0 })).dropped).toMatchObject({ false_positive: 1 });
	});

	test('popular hosts and compromised sites are left out, but not a file on them', async () => {
		const compromised = (value: string): [string, object] => [
			value,
			{ is_compromised: true, threat_type: 'payload_delivery' },
		];
		const popular = ['www.google.com', 'https://github.com', 'https://github.com/#a', '8.8.8.8:53'];
		const sites = ['shop.example', 'https://shop.example/'];
		const kept = ['https://github.com/a/b.exe', 'http://1.1.1.1/a', 'someone.github.io'];
		const keptToo = ['192.0.2.9:443', 'https://shop.example/a.js'];
		only(...popular, ...kept, ...[...sites, ...keptToo].map(compromised));
		expect(await values(THREAT_FOX)).toEqual([...kept, ...keptToo]);
		expect(await lines('ips', THREAT_FOX)).toEqual(['192.0.2.9']);
		expect((await list('urls', THREAT_FOX)).dropped).toMatchObject({
			popular_host: 2,
			compromised_site: 1,
		});
		const including = (options: object) => values({ ...THREAT_FOX, options });
		expect(await including({ includePopular: true })).toEqual([...popular, ...kept, ...keptToo]);
		expect(await including({ includeCompromisedSites: true })).toEqual([
			...kept,
			...sites,
			...keptToo,
		]);
	});

	test('what nobody should block is counted by its reason', async () => {
		only(
			'10.0.0.1:80',
			'co.uk',
			'http://co.uk/*',
			'10.in-addr.arpa',
			'2.0.192.in-addr.arpa',
			'0'.repeat(32),
			'!z!.example',
		);
		expect(await list('defender', { options: { includePopular: true } })).toMatchObject({
			count: 2,
			dropped: { private: 2, public_suffix: 2, reverse_zone: 1, placeholder: 1, malformed: 1 },
		});
	});

	const BIN = 'http://198.51.100.77:8080/bin.sh';
	test.each([
		[{ iocTypes: ['domain'] }, ['c2.example']],
		[{ threatTypes: ['payload'] }, ['ab'.repeat(32)]],
		[{ tags: 'elf', allowlist: `${'AB'.repeat(32)}, other.example` }, [BIN]],
		[{ tags: 'ELF' }, ['ab'.repeat(32), BIN]],
		[{ malware: 'elf.tinmoth' }, ['ab'.repeat(32), BIN]],
		[{ malware: 'Paper Kite', iocTypes: ['url'] }, ['https://files.example/u/a.exe']],
		[{ threatTypes: ['payload_delivery'], allowlist: 'Shared[.]example, files.example' }, [BIN]],
	])('the filters %j', async (filters, expected) => {
		expect((await values({ filters }))?.sort()).toEqual(expected);
	});

	test.each([
		[{ minEntries: 3 }, /It has 2 of 3\. Left out: .*low_confidence 1/],
		[{ minEntries: 2, maxEntries: 1 }, /It has 1 of 2\. Left out: .*over_cap 1/],
		[{ services: [] }, /'Services' must not be empty/],
		[{ filters: { malware: 'Cobalt Strik' } }, /names no family/],
	])('%j is an error', async (parameters, message) => {
		await expect(list('ips', parameters)).rejects.toThrow(message);
	});
});

describe('under a cap', () => {
	const hosts = (name: string, count: number) =>
		Array.from({ length: count }, (_, at) => `http://${name}-${at}.example/a`);
	const kept = async (maxEntries: number) =>
		(await lines('urls', { maxEntries })).map((url) => /\w+-\d+/.exec(url)?.[0]).join(' ');
	/** URLhaus found each of them online just now. */
	function online(urls: string[], addedMs: number) {
		for (const [at, url] of urls.entries())
			sandbox.urlhaus.add(url, { date_added: ago(addedMs + at * 60_000) });
		const rows = Object.entries(sandbox.urlhaus.onlineExport());
		const rechecked = rows.map(([id, [row]]) => [id, [{ ...row, last_online: ago(0) }]]);
		sandbox.alwaysAnswer(json(Object.fromEntries(rechecked)), 'online.json');
	}
	beforeEach(() => void (sandbox.urlhaus.urls = []));

	test('new reports stand before sightings, and a recheck is neither', async () => {
		only(
			[hosts('seen', 1)[0], { first_seen: ago(49 * HOUR), last_seen: ago(HOUR) }],
			[hosts('new', 1)[0], { first_seen: ago(47 * HOUR) }],
			[hosts('old', 1)[0], { first_seen: ago(9 * DAY) }],
		);
		online(hosts('stale', 2), 40 * DAY);
		online(hosts('online', 2), 5 * DAY);
		expect(await kept(6)).toBe('new-0 seen-0 online-0 online-1 old-0 stale-0');
	});

	test('a flood at one service does not crowd out the other, and leaves no room unused', async () => {
		only(...hosts('fox', 2).map((url): [string, object] => [url, { first_seen: ago(DAY) }]));
		online(hosts('haus', 50), 0);
		expect(await kept(6)).toMatch(/^haus-0 fox-\d haus-1 fox-\d haus-2 haus-3$/);
	});

	test('Defender gets 10,000 unless the user sets another', async () => {
		sandbox.threatFox.iocs = manyIocs(16_000, 60);
		const requests = await items('defender', THREAT_FOX);
		expect([requests.length, requests[19].count]).toEqual([20, 500]);
	});
});

test('a poll whose only news is dropped starts no execution', async () => {
	const trigger = engine.trigger({ event: 'newIoc', output: 'blocklist' });
	await trigger.poll();
	sandbox.threatFox.add('www.google.com', { first_seen: ago(0) });
	sandbox.threatFox.add('doubtful.example', { first_seen: ago(0), confidence_level: 25 });
	expect(await trigger.poll()).toBeNull();
	sandbox.threatFox.add('new.example', { first_seen: ago(0) });
	expect(await trigger.poll()).toMatchObject([{ domains: ['new.example'] }]);
});

describe('the copies', () => {
	test.each(['full.json.zip', 'online.json', 'get_fplist'])(
		'without %s there is no list',
		async (query) => {
			sandbox.alwaysAnswer(html(), query);
			await expect(list('ips')).rejects.toThrow('cannot be read');
		},
	);

	test('serve the same list again, and follow either service after 5 minutes', async () => {
		const first = await list('urls');
		const asked = sandbox.requests.length;
		(first.sources as string[]).pop();
		expect(await list('urls')).toEqual({ ...first, sources: ['threatfox', 'urlhaus'] });
		expect(sandbox.requests).toHaveLength(asked);

		sandbox.urlhaus.add('http://new.example/a');
		sandbox.threatFox.add('http://new.example/b');
		advanceClock(301_000);
		expect((await list('urls')).count).toBe(Number(first.count) + 2);
	});

	test('are not shared between two allowlists', async () => {
		const allowing = (allowlist: string) => lines('ips', { filters: { allowlist } });
		expect(await allowing('http://198.51.100.77:8080/other')).toHaveLength(2);
		expect(await allowing('http://198.51.100.77:8080/bin.sh')).toEqual(['192.0.2.1']);
	});

	test('a stale copy shows in every format', async () => {
		expect(await list('ips')).not.toHaveProperty('caveat');
		advanceClock(3 * HOUR);
		sandbox.alwaysAnswer(html(), 'get_iocs');
		for (const format of ['ips', 'rows', 'defender', 'sentinel', 'stix', 'opencti'])
			expect(JSON.stringify(await list(format))).toContain('may lack the IOCs of the last');
	});

	test.each(['domains', 'rows', 'stix', 'defender'])(
		'an agent gets a short answer in %s',
		async (format) => {
			only(...Array.from({ length: 600 }, (_, at) => `host-${at}.example`));
			const [{ answer }] = await items(format, {}, { asTool: true });
			expect(JSON.stringify(answer).length).toBeLessThanOrEqual(8000);
			expect(JSON.stringify(answer)).toMatch(/host-0\.example/);
		},
	);
});

describe('text formats', () => {
	const family = { malware_printable: 'A"b:c\n#;\\' };
	beforeEach(() =>
		only(
			['bad.example', family],
			'192.0.2.9:443',
			['[2001:db8::1]:443', { malware: 'unknown' }],
			'https://u:p@Bad.example:443?a#b',
			'http://bad.example:8080/ü',
			'http://bad.example/a*',
			'ftp://bad.example/a',
			`http://bad.example/${'a'.repeat(244)}`,
			MD5,
			SHA3,
		),
	);

	test.each([
		['adblock', ['||bad.example^'], {}],
		[
			'panosUrls',
			['bad.example/?a', 'bad.example:8080/%C3%BC'],
			{ unsupported_value: 2, too_long: 1 },
		],
		[
			'wazuh',
			[
				'bad.example:A_b_c____',
				'192.0.2.9:PaperKite',
				'"2001:db8::1":ThreatFox',
				`${MD5}:PaperKite`,
			],
			{ other_type: 6 },
		],
	])('%s', async (format, expected, dropped) => {
		expect(await lines(format, THREAT_FOX)).toEqual(expected);
		expect((await list(format, THREAT_FOX)).dropped).toMatchObject(dropped);
	});

	test('a Suricata rule is one line, and keeps its sid when the list changes', async () => {
		const rules = await lines('suricata');
		expect(rules.filter((rule) => !/^alert .* sid:\d{10}; rev:1;\)$/.test(rule))).toEqual([]);
		expect(rules[0]).toContain(String.raw`msg:"ThreatFox: A\"b:c\\u000a#\;\\ DNS query";`);
		expect(rules).toEqual(
			expect.arrayContaining(await lines('suricata', { filters: { iocTypes: ['url'] } })),
		);
	});

	const suricata = process.env.ABUSECH_SURICATA;
	(suricata ? test : test.skip)(
		'Suricata alerts on hits and not on near misses (ABUSECH_SURICATA)',
		async () => {
			sandbox.threatFox.add('http://files.example/a%20b;c|d.exe?e=\\');
			sandbox.threatFox.add('https://tls.example/a');
			sandbox.threatFox.add('http://[2001:db8::2]/a');
			sandbox.threatFox.add(`http://long.example/${'a'.repeat(3900)}`);
			sandbox.threatFox.add("http://signs.example/{a}/b'.exe?c='d'");
			const hits = {
				name: dnsQuery('bad.example'),
				subdomain: dnsQuery('WWW.Bad.Example'),
				likeAllowed: dnsQuery('myvpn.bad.example'),
				serverName: tlsHello('cdn.Bad.example'),
				hostHeader: httpRequest('bad.example:8000', '/', 8000),
				capitalsAndPort: httpRequest('BAD.example:8000', '/', 8000),
				lastDot: httpRequest('bad.example.', '/'),
				hostThroughProxy: httpRequest('www.bad.example', 'http://www.bad.example/', 3128),
				tunnel: connection(
					'203.0.113.80',
					3128,
					Buffer.from('CONNECT BAD.example:443 HTTP/1.1\r\nHost: BAD.example:443\r\n\r\n'),
				),
				urlThroughProxy: httpRequest('tls.example', 'http://TLS.example/a', 3128),
				urlWithPortThroughProxy: httpRequest(
					'198.51.100.77:8080',
					'http://198.51.100.77:8080/bin.sh',
					3128,
				),
				urlWithLastDot: httpRequest('TLS.example.:80', '/a'),
				signsAsListed: httpRequest('signs.example', "/{a}/b'.exe?c='d'"),
				signsEscaped: httpRequest('signs.example', "/%7Ba%7d/b'.exe?c=%27d%27"),
				longUrl: httpRequest('long.example', `/${'a'.repeat(3900)}`),
				addressAndPort: connection('192.0.2.9', 443),
				overUdp: datagram('192.0.2.9', 443, Buffer.from('hello')),
				url: httpRequest('Files.example', '/a%20b;c|d.exe?e=\\'),
				urlWithPort: httpRequest('198.51.100.77:8080', '/bin.sh', 8080),
				urlWithoutTls: httpRequest('tls.example', '/a'),
				urlOnIpv6: httpRequest('[2001:db8::2]', '/a'),
			};
			const nearMisses = {
				longerName: dnsQuery('notbad.example'),
				nameAsPrefix: dnsQuery('bad.example.test'),
				otherServerName: tlsHello('notbad.example'),
				hostOfUrl: dnsQuery('files.example'),
				allowedName: dnsQuery('a.VPN.bad.example'),
				allowedServerName: tlsHello('vpn.bad.example'),
				allowedHost: httpRequest('vpn.bad.example', '/'),
				allowedHostWithPort: httpRequest('A.vpn.bad.example.:8000', '/', 8000),
				longerHost: httpRequest('notbad.example', '/'),
				hostAsPrefix: httpRequest('bad.example.test:8000', '/', 8000),
				pathInCapitals: httpRequest('tls.example', 'http://tls.example/A', 3128),
				longerPathThroughProxy: httpRequest('tls.example', 'http://tls.example/b/a', 3128),
				otherPortThroughProxy: httpRequest('198.51.100.77', 'http://198.51.100.77/bin.sh', 3128),
				urlInQuery: httpRequest('search.example', '/?q=http://tls.example/a'),
				otherPort: connection('192.0.2.9', 444),
				otherAddress: connection('192.0.2.90', 443),
				longerPath: httpRequest('198.51.100.77:8080', '/bin.sh2', 8080),
				shorterPath: httpRequest('198.51.100.77:8080', '/', 8080),
				urlOnOtherPort: httpRequest('198.51.100.77', '/bin.sh'),
				urlOnOtherHost: httpRequest('mytls.example', '/a'),
			};
			const [flows, firstPort] = [{ ...hits, ...nearMisses }, 40_000];
			const folder = mkdtempSync(join(tmpdir(), 'abusech-suricata-'));
			const file = (name: string, content: string | Buffer) => {
				writeFileSync(join(folder, name), content);
				return join(folder, name);
			};
			try {
				// JSON is YAML too. With no interface and no socket in it, Suricata only reads the file.
				const settings = {
					vars: { 'address-groups': { HOME_NET: '[192.168.0.0/16]' } },
					outputs: [{ fast: { enabled: 'yes', filename: 'alerts.log' } }],
					'app-layer': { protocols: { dns: { udp: { 'detection-ports': { dp: 53 } } } } },
					'classification-file': file(
						'classes',
						'config classification: trojan-activity,Trojan,1\n',
					),
					'reference-config-file': file('references', 'config reference: url http://\n'),
					'threshold-file': file('thresholds', ''),
				};
				const run = spawnSync(
					suricata!,
					[
						...[
							'-c',
							file('suricata.yaml', `%YAML 1.1\n---\n${JSON.stringify(settings, null, 1)}\n`),
						],
						...[
							'-S',
							file(
								'list.rules',
								String(
									(await list('suricata', { filters: { allowlist: 'vpn.bad.example' } })).text,
								),
							),
						],
						...['-r', file('traffic.pcap', captureOf(Object.values(flows), firstPort))],
						...['-l', folder, '-k', 'none', '--runmode', 'single', '--init-errors-fatal'],
					],
					{ encoding: 'utf8', timeout: 25_000 },
				);
				expect(run).toMatchObject({ status: 0 });
				const alerts = readFileSync(join(folder, 'alerts.log'), 'utf8').matchAll(/:(\d+) -> /g);
				const alerted = [...alerts].map(([, port]) => Object.keys(flows)[+port - firstPort]);
				expect(alerted).toEqual(Object.keys(hits));
			} finally {
				rmSync(folder, { recursive: true });
			}
		},
	);
});

describe('bundles', () => {
	const indicators = async (format: string) =>
		((await list(format)).objects as IDataObject[]).filter(({ type }) => type === 'indicator');

	test("STIX keeps ThreatFox's ids, and gives a URLhaus record of the same number another", async () => {
		only(['a.example', { id: 502 }]);
		const [released] = await engine.json('threatFox.ioc.getRecent', { output: 'stix' });
		const ids = pluck(await indicators('stix'), 'id')!;
		expect(new Set(ids).size).toBe(3);
		expect(pluck(released.objects, 'id')).toContain(ids[0]);
	});

	test('OpenCTI gets one indicator for an address, with its type and score', async () => {
		only('192.0.2.9:443', ['192.0.2.9:80', { confidence_level: 90 }], SHA256, 'a.example');
		const found = await indicators('opencti');
		expect(found[0]).toMatchObject({
			pattern: "[ipv4-addr:value = '192.0.2.9']",
			labels: ['botnet_cc', 'c2', 'port:443', 'port:80'],
			x_opencti_score: 90,
		});
		expect(pluck(found, 'x_opencti_main_observable_type')?.join()).toBe(
			'IPv4-Addr,StixFile,Domain-Name,Url,Url',
		);
	});

	test("OpenCTI's decay counts from the last sighting", async () => {
		only(['192.0.2.9:443', { first_seen: ago(50 * DAY), last_seen: ago(HOUR) }]);
		const address = (await indicators('opencti')).find(({ name }) => name === '192.0.2.9')!;
		const hoursAgo = (key: string) =>
			Math.round((Date.now() - Date.parse(`${address[key]}`)) / HOUR);
		expect(['created', 'valid_from'].map(hoursAgo)).toEqual([50 * 24, 1]);
	});

	const schemas = process.env.ABUSECH_SCHEMAS_DIR;
	(schemas ? test : test.skip)("both pass OASIS's schemas (ABUSECH_SCHEMAS_DIR)", async () => {
		for (const format of ['stix', 'opencti'])
			expect(stixErrors(schemas!, await list(format))).toEqual([]);
	});
});

describe('requests', () => {
	let microsoft: MicrosoftSandbox;
	beforeEach(async () => void (microsoft = await MicrosoftSandbox.start()));
	afterEach(() => microsoft.stop());

	async function send(to: 'defender' | 'sentinel', body: unknown) {
		const response = await fetch(microsoft.urlOf(to), {
			method: 'POST',
			headers: { Authorization: `Bearer ${ACCESS_TOKEN}` },
			body: JSON.stringify(body),
		});
		return { status: response.status, text: await response.text() };
	}
	const names = (count: number) => Array.from({ length: count }, (_, at) => `host-${at}.example`);
	const MIXED = ['192.0.2.9:443', '192.0.2.9:80', "http://bad.example/ü'\\#a", MD5, SHA256, SHA3];

	test.each(['Audit', 'BlockAndRemediate'])('Defender takes every entry for %s', async (action) => {
		const unfit = [
			'_a.bad.example',
			'ftp://bad.example/a',
			`http://bad.example/${'a'.repeat(800)}`,
		];
		only(...MIXED, ...unfit, ['old.example', { first_seen: ago(200 * DAY) }], ...names(500));
		const requests = await items('defender', { action, maxAgeDays: 0 });
		expect(pluck(requests, 'count')).toEqual([500, 6]);
		expect(requests[0].dropped).toEqual({
			other_type: 1,
			unsupported_value: 2,
			too_long: 1,
			too_old: 1,
		});
		for (const { body } of requests) await send('defender', body);
		const { indicators } = microsoft.defender;
		expect(indicators).toHaveLength(506);
		expect(microsoft.defender.find(SHA256)).toMatchObject({ action, title: 'abuse.ch: PaperKite' });
		expect(microsoft.defender.find('192.0.2.9')?.action).toBe(
			action === 'Audit' ? action : 'Block',
		);
	});

	test("a list over a Defender tenant's limit is an error that says so", async () => {
		jest.replaceProperty(FORMATS.defender.capacity!, 'entries', 5);
		only(...names(4));
		await expect(items('defender')).rejects.toThrow(/within the 5 indicators .* It has 6/);
		expect(pluck(await items('defender', { maxEntries: 5 }), 'count')).toEqual([5]);
		jest.restoreAllMocks();
		expect(FORMATS.defender.capacity?.entries).toBe(microsoft.defender.capacity);
	});

	test('Sentinel finds a value in every entry, and a second push adds nothing', async () => {
		only(...MIXED, ...names(100));
		for (const maxEntries of [0, 50])
			for (const { body } of await items('sentinel', { maxEntries }))
				expect(await send('sentinel', body)).toEqual({ status: 200, text: '' });
		const stored = [...microsoft.sentinel.indicators.values()];
		expect(pluck(stored, 'observableValue')?.filter(Boolean)).toHaveLength(106);
		expect(stored.slice(0, 2)).toMatchObject([
			{
				name: 'PaperKite: 192.0.2.9',
				labels: ['botnet_cc', 'c2', 'PaperKite', 'port:443', 'port:80'],
			},
			{ observableValue: MIXED[2] },
		]);
	});

	test.each([
		['defender', 'Indicators', 500, 30, '"isFailed":true'],
		['sentinel', 'stixobjects', 100, 100, '"recordIndex"'],
	] as const)('the stand-in for %s enforces its limits', async (to, key, size, rate, failure) => {
		const body = (await list(to)).body as Record<string, unknown[]>;
		microsoft[to].refused.set('c2.example', 'No');
		expect(await send(to, body)).toEqual({ status: 200, text: expect.stringContaining(failure) });
		expect((await send(to, { ...body, [key]: Array(size + 1).fill(body[key][0]) })).status).toBe(
			400,
		);
		microsoft.requests = Array(rate).fill(microsoft.requests[0]);
		expect((await send(to, body)).status).toBe(429);
	});
});
