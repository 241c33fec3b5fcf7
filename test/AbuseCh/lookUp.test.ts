import { NodeHelpers, type IDataObject } from 'n8n-workflow';

import { attachment, mail, multipart, textPart, WRAPPERS } from '../shared/indicators/mails';
import { storedFile } from '../support/engine/engine';
import { nodeTypes } from '../support/engine/nodeTypes';
import {
	advanceClock,
	CONTINUE,
	EACH,
	engine,
	itemsOf,
	pluck,
	sandbox,
} from '../support/engine/testBed';
import { DAY, hashOf, HOUR, SAMPLE, SAMPLE_SHA256, stamp } from '../support/sandbox/records';
import { html, tooManyRequests } from '../support/sandbox/replies';
import { ERROR_PAGE } from '../support/sandbox/urlhaus';

const LOOK_UP = 'abuseCh.indicator.lookUp';
const DROP = 'https://shared.example/u/Drop.exe';
const summaryOf = async (parameters: object, json: IDataObject = {}) =>
	(await engine.json(LOOK_UP, parameters, { items: [{ json }] }))[0];
const results = (value: string, options = {}, more = {}) =>
	engine.json(LOOK_UP, { value, summarize: false, options, ...more });
const verdicts = async (...args: Parameters<typeof results>) =>
	(await results(...args)).map(({ verdict, reason }) =>
		[verdict, reason].filter(Boolean).join(' '),
	);
const sent = () => sandbox.bodies.filter(({ query }) => query !== 'get_fplist');
const failing = (name: string, reply = html()) =>
	(sandbox.fault = ({ service }) => (service === name ? reply : undefined));
const daysAgo = (days: number) => stamp(Date.now() - days * DAY);

describe('with no option set', () => {
	test('a URL that only URLhaus has, and a hash that only MalwareBazaar has, are listed', async () => {
		const hash = sandbox.bazaar.add('only here').sha256_hash;
		expect(await summaryOf({ value: `${DROP} ${hash} a.example` })).toMatchObject({
			verdict: 'listed',
			complete: true,
			listed_by: ['urlhaus', 'malwarebazaar'],
			sources: ['threatfox', 'urlhaus', 'malwarebazaar', 'yaraify'],
			threat_types: ['malware_download', 'payload'],
			last_seen: expect.stringMatching(/^\d{4}-/),
			listed: [{ sources: ['threatfox', 'urlhaus'], reason: null }, { indicator: hash }],
			not_listed: ['a.example'],
			unchecked: [],
		});
	});

	test('the message gives the port, the confidence, the last sighting and a compromised host', async () => {
		const times = { first_seen: daysAgo(100), last_seen: daysAgo(3) };
		sandbox.threatFox.add('203.0.113.9:4444', { ...times, is_compromised: true });
		const summary = await summaryOf({ source: 'item' }, { dest_ip: '203.0.113.9', link: DROP });
		expect(summary).toMatchObject({ is_compromised: true });
		expect(String(summary.text).split('\n')).toEqual([
			'Listed by abuse.ch. Indicators: 2 listed.',
			`- 203(.)0(.)113(.)9: listed, outbound, PaperKite, port 4444, confidence 75, last seen ${times.last_seen.slice(0, 10)}, compromised host, in \`dest_ip\` https://threatfox.abuse.ch/ioc/107/`,
			'- hxxps(:)//shared(.)example/u/Drop(.)exe: listed, malware download, online now, in link https://urlhaus.abuse.ch/url/502/',
			'Sources: ThreatFox, last 6 months; URLhaus, all time.',
		]);
	});

	test('a rewritten link and its target are one hit', async () => {
		const { text } = await summaryOf({ source: 'text', text: WRAPPERS.safeLinks(DROP) });
		expect(String(text).match(/^- |\d listed/gm)).toEqual(['1 listed', '- ']);
	});
});

test.each([
	['192.0.2.1:80', {}, 'related other_port'],
	['198.51.100.77:22', {}, 'related other_port'],
	['http://198.51.100.77:8080/other', {}, 'related same_host'],
	['https://files.example/other', {}, 'related same_host'],
	['a.c2.example', {}, 'listed'],
	['a.c2.example', { matchSubdomains: false }, 'related parent_domain'],
	['https://myfiles.example/contact', {}, 'related compromised_site'],
	['myfiles.example', { includeCompromisedSites: true }, 'listed'],
	['192.0.2.15', { minConfidence: 0 }, 'listed'],
	['parent.example', {}, 'related subdomain'],
	['192.0.2.15', {}, 'related low_confidence'],
	['stale.example', {}, 'related too_old'],
	['stale.example', { maxAgeDays: 0 }, 'listed'],
	['seen-again.example', {}, 'listed'],
	['http://203.0.113.4/online', {}, 'listed'],
	['http://203.0.113.4/offline', {}, 'related too_old'],
	[hashOf('sha256', ERROR_PAGE), {}, 'related weak_match'],
	['a.example', {}, 'not_listed'],
])('%s with %j is %s', async (value, options, expected) => {
	sandbox.threatFox.add('sub.parent.example');
	sandbox.threatFox.add('stale.example', { first_seen: daysAgo(150) });
	sandbox.threatFox.add('seen-again.example', { first_seen: daysAgo(150), last_seen: daysAgo(2) });
	for (const url_status of ['online', 'offline'])
		sandbox.urlhaus.add(`http://203.0.113.4/${url_status}`, {
			url_status,
			date_added: daysAgo(400),
		});
	expect(await verdicts(value, options)).toEqual([expected]);
});

describe.each(['service', 'fullExport'])('popular hosts with searchIn %s', (searchIn) => {
	beforeEach(() => {
		for (const value of ['example.com', 'https://example.org/bad', 'https://example.org/'])
			sandbox.threatFox.add(value);
		sandbox.threatFox.add('phish@example.org');
		sandbox.threatFox.add('https://example.org/*');
		sandbox.urlhaus.add('https://example.org/drop.exe');
	});

	test.each([
		['example.com', 'related popular_host'],
		['https://example.org/', 'related popular_host'],
		['https://example.org/*', 'related popular_host'],
		['a.example.com', 'related popular_host'],
		['https://example.com/file', 'not_listed'],
		['https://example.org/ordinary', 'not_listed'],
		['www.example.org', 'not_listed'],
		['me@example.com', 'not_listed'],
		['https://example.org/bad', 'listed'],
		['http://example.org/drop.exe', 'listed'],
		['phish@example.org', 'listed'],
	])('%s is %s', async (value, expected) => {
		expect(await verdicts(value, { searchIn, matchSubdomains: true })).toEqual([expected]);
	});
});

describe('pairs', () => {
	const alert = {
		dest_ip: '192.0.2.15',
		dest_port: 443,
		hostname: 'shared.example',
		url: '/u/Drop.exe',
	};

	test.each([
		[{ source: 'item' }],
		[{ source: 'text', text: JSON.stringify(alert) }],
		[{ source: 'field', fieldName: 'dest_ip, hostname' }],
		[{ source: 'field', fieldName: 'dest_ip, dest_port, hostname, url' }],
	])('with %j, another port is related and the download is listed', async (parameters) => {
		expect(await summaryOf(parameters, alert)).toMatchObject({
			listed: [{ type: 'url', listed_by: ['urlhaus'] }],
			related: [{ indicator: '192.0.2.15:443', reason: 'other_port' }],
			not_listed: [],
		});
	});

	test('are found beside a nested field', async () => {
		const json = { destination: { ip: '192.0.2.1', port: 443 }, source: { port: 80 } };
		expect(await summaryOf({ source: 'field', fieldName: 'destination.ip' }, json)).toMatchObject({
			listed: [{ indicator: '192.0.2.1:443', found_in: ['destination.ip'] }],
		});
	});
});

describe('what is sent', () => {
	test('no ID, no skipped field, and nothing on the allowlist', async () => {
		const json = {
			customerIDString: 'a'.repeat(32),
			sensor: { ip: '203.0.113.1' },
			sha256: SAMPLE_SHA256,
			url: DROP,
		};
		const options = {
			skipFields: 'Sensor.IP',
			allowlist: `${SAMPLE_SHA256.toUpperCase()}\nhxxp://shared[.]example/u/Drop.exe`,
		};
		expect(await summaryOf({ source: 'item', options }, json)).toMatchObject({
			verdict: 'private',
			sources: [],
		});
		expect(sandbox.requests).toEqual([]);
	});

	test.each(['recentFeed', 'fullExport'])('no value with %s', async (searchIn) => {
		expect(
			await summaryOf({ value: `${SAMPLE_SHA256} ${DROP}`, options: { searchIn } }),
		).toMatchObject({
			sources: ['threatfox', 'urlhaus'],
			listed: [{ indicator: DROP }],
		});
		expect(JSON.stringify(sent())).not.toMatch(new RegExp(`${SAMPLE_SHA256}|shared`));
	});

	test('what no chosen service can check is incomplete, and not a miss', async () => {
		expect(
			await verdicts(`c2.example ${'f'.repeat(32)}`, {}, { services: ['malwarebazaar'] }),
		).toEqual(['incomplete unsupported', 'not_listed']);
	});

	test.each([
		[{ services: [] }, "'Services'"],
		[{ services: ['yaraify'], options: { searchIn: 'recentFeed' } }, "'Services'"],
		[{ services: '=virustotal' }, "'Services'"],
		[{ options: { maxAgeDays: '=soon' } }, "'Max Age (Days)'"],
		[{ options: { maxLookups: 0 } }, "'Max Lookups'"],
		[{ options: { allowlist: 'corp.example:8080' } }, "'Allowlist'"],
		[{ source: 'file' }, "'Input Data Field Name'"],
	])('nothing with %j', async (parameters, label) => {
		await expect(summaryOf({ value: 'c2.example', ...parameters })).rejects.toThrow(label);
		expect(sandbox.requests).toEqual([]);
	});

	test('a bad row costs no other its result', async () => {
		const items = itemsOf(['c2.example', 'no indicator', 'a.example']);
		const { json } = await engine.run(LOOK_UP, { value: EACH }, { ...CONTINUE, items });
		expect(json).toMatchObject([
			{ found: true },
			{ details: { parameter: 'value' } },
			{ found: false },
		]);
	});
});

describe('the budget', () => {
	const links = (count: number, at: (index: number) => string) =>
		Array.from({ length: count }, (_, index) => at(index)).join('\n');

	test("bounds what a mail causes, and sends its attachments' hashes first", async () => {
		const reported = mail(
			multipart([
				textPart(links(2000, (at) => `https://host-${at}.example/a`)),
				attachment('a.exe', SAMPLE),
			]),
		);
		const items = [{ json: {}, binary: { data: await storedFile(reported, 'a.eml') } }];
		const [summary] = await engine.json(
			LOOK_UP,
			{ source: 'file', options: { maxLookups: 20 } },
			{ items },
		);
		expect(summary).toMatchObject({
			verdict: 'listed',
			complete: false,
			listed: [{ indicator: SAMPLE_SHA256 }],
		});
		expect(summary.text).toMatch(/Not checked: .*\(over budget\).* and 1,9\d\d more\./);
		expect(
			new Set(sent().map((body) => body.search_term ?? body.host ?? body.hash ?? body.sha256_hash))
				.size,
		).toBe(20);
	});

	test('leaves the rest incomplete, also under Only Found, but not in a list of the user', async () => {
		const [text, options] = [
			'a.example https://a.example/b 10.0.0.1 c2.example',
			{ maxLookups: 1, onlyFound: true },
		];
		expect(await results('', options, { source: 'text', text })).toMatchObject([
			{ indicator: 'c2.example', verdict: 'incomplete', reason: 'over_budget', sources: [] },
		]);
		expect(await summaryOf({ source: 'text', text, options })).toMatchObject({
			verdict: 'incomplete',
			unchecked: [{ name: 'c2.example', reason: 'over_budget' }],
		});
		expect(await verdicts(text, options)).toEqual(['listed']);
	});

	test('also bounds the requests for many URLs on one crowded host', async () => {
		for (let at = 0; at < 101; at++) sandbox.urlhaus.add(`http://busy.example/old/${at}`);
		const text = links(50, (at) => `http://busy.example/${at}`);
		expect(await summaryOf({ source: 'text', text, options: { maxLookups: 3 } })).toMatchObject({
			complete: false,
			counts: { related: 3, incomplete: 47 },
		});
		// Four spellings of each URL, and of the site's root.
		expect(sandbox.queries.filter((query) => query === 'url')).toHaveLength(16);
	});
});

describe.each([[{}], [CONTINUE]])('when a service fails, with %j', (onError) => {
	test.each([
		['is throttled', tooManyRequests()],
		['asks for a long pause', tooManyRequests('900')],
		['answers with a page', html()],
	])("another's hit stands if it %s", async (_, reply) => {
		failing('threatfox', reply);
		const { json } = await engine.run(LOOK_UP, { value: `a.example ${DROP}` }, onError);
		expect(json).toMatchObject([
			{
				verdict: 'listed',
				complete: false,
				not_listed: [],
				counts: { failed: 1 },
				listed: [
					{
						sources: ['urlhaus'],
						matches: null,
						errors: [{ error: expect.stringContaining('ThreatFox') }],
					},
				],
				text: expect.stringContaining('Failed: ThreatFox'),
			},
		]);
	});

	test('a hit stands without the false-positive list, and says so', async () => {
		failing('hunting');
		expect((await engine.run(LOOK_UP, { value: 'c2.example' }, onError)).json).toMatchObject([
			{
				verdict: 'listed',
				complete: false,
				errors: [{ error: expect.stringContaining('Hunting') }],
			},
		]);
	});

	test.each(['threatfox', 'urlhaus', 'hunting'])(
		'no hit is an error if it is %s',
		async (service) => {
			failing(service);
			const { json, error } = await engine.run(LOOK_UP, { value: 'files.example' }, onError);
			expect(error?.message ?? json[0].error).toContain('cannot be read');
		},
	);
});

test('an export that could not be topped up makes the answer not complete', async () => {
	const parameters = {
		value: 'a.example',
		services: ['threatfox'],
		options: { searchIn: 'fullExport' },
	};
	expect(await summaryOf(parameters)).toMatchObject({ complete: true, caveat: null });
	advanceClock(5 * HOUR);
	sandbox.alwaysAnswer(html());
	expect(await summaryOf(parameters)).toMatchObject({
		complete: false,
		caveat: expect.stringMatching(/may lack the IOCs.*removals of false positives/),
	});
});

test('Extract gives pairs and their places, without a request', async () => {
	const items = [{ json: { RemoteIP: '192.0.2.1', RemotePort: 443, DeviceId: 'a'.repeat(40) } }];
	expect(
		await engine.json('abuseCh.indicator.extract', { source: 'item' }, { items }),
	).toMatchObject([{ indicator: '192.0.2.1:443', type: 'ip:port', found_in: ['RemoteIP'] }]);
	expect(sandbox.requests).toEqual([]);
});

test.each([true, false])(
	'an AI agent gets the hit, the caveat and the sources in a short answer (summarize %s)',
	async (summarize) => {
		const hosts = Array.from({ length: 150 }, (_, at) => `host-${at}.example`);
		for (const host of hosts.slice(90)) sandbox.threatFox.add(host);
		const [{ answer }] = await engine.json(
			LOOK_UP,
			{ value: "={{ $fromAI('value') }}", summarize },
			{ asTool: true, items: itemsOf([hosts.join()]) },
		);
		expect(JSON.stringify(answer).length).toBeLessThan(8000);
		expect((answer as IDataObject[])[0]).toMatchObject({
			verdict: 'listed',
			sources: ['threatfox', 'urlhaus'],
			caveat: expect.stringMatching(/does not mean safe.*shortened/),
		});
	},
);

test.each([
	[1, 'indicator', true],
	[2, 'ioc', false],
])(
	'version %i of the ThreatFox node starts at the resource %s',
	(typeVersion, resource, offersLookUp) => {
		const { description } = nodeTypes.getByNameAndVersion('threatFox');
		const node = { typeVersion };
		const [property, ...others] = description.properties.filter(
			(shown) =>
				shown.name === 'resource' && NodeHelpers.displayParameter({}, shown, node, description),
		);
		const saved = NodeHelpers.getNodeParameters(
			description.properties,
			{},
			true,
			false,
			node,
			description,
		);
		expect([
			saved?.resource,
			others,
			pluck(property.options, 'value')?.includes('indicator'),
		]).toEqual([resource, [], offersLookUp]);
	},
);

describe('an alert', () => {
	const C2 = '192.0.2.1';
	const ofItem = (json: IDataObject) => summaryOf({ source: 'item' }, json);

	test('that repeats an address without its port is not listed for another port', async () => {
		const alert = { destination: { ip: C2, port: 80 }, related: { ip: [C2] }, message: `to ${C2}` };
		expect(await ofItem(alert)).toMatchObject({ verdict: 'related', counts: { related: 1 } });
		expect(await ofItem({ ...alert, others: [{ ip: C2 }] })).toMatchObject({ verdict: 'listed' });
	});

	test('is not listed for what its rule names', async () => {
		const rule = { 'kibana.alert.rule.parameters.query': 'not c2.example', rule: { cis: [C2] } };
		expect(await ofItem({ ...rule, host: 'a.example' })).toMatchObject({
			verdict: 'not_listed',
			not_listed: ['a.example'],
		});
	});

	test('loses no value of a named field to a pair', async () => {
		const read = async (fieldName: string, json: IDataObject) =>
			pluck(
				await engine.json(
					LOOK_UP,
					{ source: 'field', fieldName, summarize: false },
					{ items: [{ json }] },
				),
				'indicator',
			);
		expect(await read('dest', { dest: [C2, 'c2.example'], dest_port: 80 })).toEqual([
			C2,
			'c2.example',
		]);
		const rows = [{ ip: C2, port: 80 }, { ip: '192.0.2.9' }, {}];
		expect(await read('rows.ip', { rows })).toEqual([`${C2}:80`, '192.0.2.9']);
	});

	test('with the hash of an empty file is only related, even if a service has it', async () => {
		expect(await verdicts(sandbox.bazaar.add('').sha256_hash)).toEqual(['related weak_match']);
	});

	test('matches a URL whose brackets another client has escaped', async () => {
		sandbox.urlhaus.add('https://bad.example/a%20(1)[2].exe');
		expect(await verdicts('https://bad.example/a%20%281%29%5B2%5D.exe')).toEqual(['listed']);
	});

	test('does not send the reverse name of a private network', async () => {
		expect(await verdicts('1.0.0.0.d.f.ip6.arpa, 0.10.in-addr.arpa')).toEqual([
			'private',
			'private',
		]);
	});
});

describe('after a mail node', () => {
	const encoded = (text: string, encoding: BufferEncoding = 'base64') =>
		Buffer.from(text).toString(encoding);
	const page = `<a href="${DROP}">Open</a>`;
	const mixed = { 'content-type': 'Content-Type: multipart/mixed; boundary="b"' };

	test.each<[string, IDataObject, string[]]>([
		['Gmail, simplified', { threadId: '1', snippet: 'Dear' }, ['mail body']],
		['Gmail', { threadId: '1', headers: mixed, text: 'Dear' }, ['mail attachments']],
		['IMAP', { metadata: mixed, textPlain: 'Dear' }, ['mail attachments']],
		['IMAP, resolved', { attributes: { uid: 1 }, headers: mixed, text: 'Dear' }, []],
		['IMAP, raw', { raw: `${'Dear '.repeat(15)}=\r\nsir` }, ['mail body']],
		['Outlook', { bodyPreview: 'Dear', hasAttachments: true }, ['mail body', 'mail attachments']],
		['Outlook, raw', { bodyPreview: 'Dear', body: { content: 'Dear' }, hasAttachments: false }, []],
	])('what %s leaves out is unchecked', async (_, json, names) => {
		const items = [{ json: { ...json, from: 's@sender.example' } }];
		const { json: summaries, hints } = await engine.run(LOOK_UP, { source: 'item' }, { items });
		expect(summaries[0].verdict).toBe(names.length > 0 ? 'incomplete' : 'not_listed');
		expect(pluck(summaries[0].unchecked, 'name')).toEqual(names);
		expect(hints).toHaveLength(names.length);
	});

	test.each<[string, IDataObject]>([
		['raw', { raw: encoded(`Subject: Hi\r\nContent-Type: text/html\r\n\r\n${page}`, 'base64url') }],
		['parts[0].body.data', { parts: [{ body: { data: encoded(page, 'base64url') } }] }],
		[
			'attachments[0].contentBytes',
			{ hasAttachments: true, attachments: [{ contentBytes: encoded(page) }] },
		],
	])('base64 in %s is opened', async (path, json) => {
		expect(await summaryOf({ source: 'item' }, json)).toMatchObject({
			complete: true,
			listed: [{ indicator: DROP, found_in: [expect.stringContaining(path)] }],
		});
	});
});
