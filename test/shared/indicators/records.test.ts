import type { Extraction } from '../../../nodes/shared/indicators/extract/occurrences';
import { fc } from '../../support/seeded';
import { extractFromItem, HEX32 } from './extraction';
import { FORMS, type FlatEvent } from './recordForms';

const [C2, PC, PROXY] = ['192.0.2.7', '10.0.0.5', '10.0.0.8'];
const U = 'http://share.example/u/a.exe';

/** Each value outside the own network, with its side and its asset. */
const shown = ({ occurrences }: Extraction) =>
	occurrences
		.map(({ indicator: { value, side, asset } }) => [value, side, asset].filter(Boolean).join(' '))
		.filter((text) => !text.startsWith('10.'));
const inItem = async (item: unknown) => shown(await extractFromItem(item, Infinity));
const inText = async (text: string) => shown(await extractFromItem(text, Infinity));

describe.each<[FlatEvent, ...string[]]>([
	[{ src_ip: PC, src_port: 51234, dest_ip: C2, dest_port: 443 }, `${C2}:443 destination ${PC}`],
	[{ srcip: C2, srcport: 51234, dstip: PC, dstport: 22 }, `${C2}:51234 source ${PC}`],
	[{ SourceIp: PC, DestinationIp: C2, DestinationPort: 22 }, `${C2}:22 destination ${PC}`],
	[{ 'id.orig_h': PC, 'id.resp_h': C2, 'id.resp_p': 443 }, `${C2}:443 destination ${PC}`],
	[{ 'c-ip': C2, 's-ip': PC, 's-port': 443 }, `${C2} source ${PC}`],
	[{ saddr: PC, daddr: C2 }, `${C2} destination ${PC}`],
	[{ src: `${C2}:51234`, dst: `${PC}:22` }, `${C2}:51234 source ${PC}`],
	[{ src: PC, natsrc: PROXY, dst: C2 }, `${C2} destination ${PC}`],
	[{ sourceIPAddress: C2, eventName: 'GetObject' }, `${C2} source`],
	[{ remote_addr: C2, status: 200 }, `${C2} source`],
	[{ EventID: 4624, IpAddress: C2, IpPort: 51234 }, `${C2}:51234 source`],
	[{ action: 'login_failed', ip: C2 }, `${C2} source`],
	// `remote` says nothing about who called, so the rest of the record has to.
	[{ RemoteIP: C2, RemotePort: 443, LocalIP: PC, LocalPort: 51234 }, `${C2}:443 destination ${PC}`],
	[{ RemoteIP: C2, RemotePort: 51234, LocalIP: PC, LocalPort: 3389 }, `${C2}:51234 source ${PC}`],
	[{ ActionType: 'InboundConnectionAccepted', RemoteIP: C2, LocalIP: PC }, `${C2} source ${PC}`],
	[{ direction: 'Outgoing', remote_ip: C2, local_ip: PC }, `${C2} destination ${PC}`],
	[{ RemoteIP: C2, RemotePort: 443, LocalIP: PC }, `${C2}:443 remote ${PC}`],
	// Names that were asked for.
	[{ QueryName: 'bad.example', Image: 'a' }, 'bad.example destination'],
	[{ QueryName: 'com.bad.mm', Image: 'a' }, 'com.bad.mm destination'],
	[{ client_ip: PC, query: 'bad.example' }, `bad.example destination ${PC}`],
	[{ RemoteUrl: 'bad.example', LocalIP: PC }, `bad.example destination ${PC}`],
	[
		{ src: PC, url: U, referer: 'http://b.example/' },
		`${U} destination ${PC}`,
		'http://b.example/',
	],
	[
		{ src_ip: C2, src_port: 80, dest_ip: PC, dest_port: 51234, http_host: 'bad.example' },
		`${C2}:80 source ${PC}`,
		`bad.example destination ${PC}`,
	],
	// A proxy's port is no part of a URL.
	[{ dest_ip: PROXY, dest_port: 8080, host: 'share.example', uri: '/u/a.exe' }, `${U} destination`],
	[
		{ dest_port: 3128, host: 'share.example', uri: '/u/a.exe' },
		'http://share.example:3128/u/a.exe destination',
		`${U} destination`,
	],
	// No direction is better than a wrong one.
	[{ ip: C2, port: 443, LogonId: 7 }, `${C2}:443`],
	[{ url: U, subject: 'Invoice' }, U],
	[{ src_ip: C2, url: U }, `${C2} source`, U],
	[{ source: U, query: 'bad.example' }, U, 'bad.example'],
	[{ log_source: C2, resource_ip: '192.0.2.8' }, C2, '192.0.2.8'],
	[{ src_ip: C2, dest_ip: PC, http_host: 'bad.example' }, `${C2} source ${PC}`, 'bad.example'],
	[{ src_ip: PC, dst: `blocked ${C2} today` }, C2],
	[{ src_ip: PC, srcaddr: PROXY, dst: C2 }, `${C2} destination`],
	// What is not to be sent.
	[
		{ deviceDnsName: 'pc.corp.example', Computer: 'dc.corp.example', host: 'bad.example' },
		'bad.example',
	],
	[{ 'agent.name': 'pc.corp.example', userPrincipalName: 'ann@corp.example', id: 7 }],
	[{ 'host.name': 'pc.corp.example', 'agent.name': 'PC' }],
	[{ 'host.hostname': 'pc.corp.example', 'host.ip': PC }],
	[{ 'host.name': 'bad.example', 'host.ip': C2 }, 'bad.example', C2],
	[{ device_hostname: 'pc.corp.example', TargetUserName: 'ann@corp.example' }],
	[{ user_agent: 'bot.example', RemoteDeviceName: 'b.example' }, 'bot.example', 'b.example'],
	[{ SourceIp: PC, SourceHostname: 'pc.corp.example', suser: 'ann@corp.example' }],
	[{ SourceIp: C2, SourceHostname: 'bad.example' }, `${C2} source`, 'bad.example source'],
	[{ user: 'j.green', token: HEX32, device_id: HEX32 }],
	[{ 'rule.query': 'bad.example', dst: C2 }, `${C2} destination`],
])('%j', (event, ...expected) => {
	test('as an item, and in every form of text', async () => {
		expect(await inItem(event)).toEqual(expected);
		for (const [form, write] of Object.entries(FORMS))
			expect([form, await inText(write(event))]).toEqual([form, expected]);
	});
});

test.each<[object, ...string[]]>([
	[
		{
			host: { name: 'pc.corp.example', ip: ['fe80::1', PC] },
			dns: { question: { name: 'bad.example' } },
		},
		'fe80::1',
		`bad.example destination ${PC}`,
	],
	[
		{ _source: { source: { ip: PC }, destination: { ip: C2, port: 443 }, ip: '192.0.2.8' } },
		`${C2}:443 destination ${PC}`,
		'192.0.2.8',
	],
	[
		{
			agent: { name: 'pc.corp.example', ip: PC },
			data: { srcip: C2, srcport: '51234' },
			full_log: `pc.corp.example sshd[7]: Failed password for root from ${C2} port 51234 ssh2`,
		},
		`${C2}:51234 source ${PC}`,
	],
	[
		{
			src_ip: PC,
			dest_ip: C2,
			flow: { src_ip: PROXY },
			dns: { query: [{ rrname: 'bad.example' }] },
		},
		`${C2} destination ${PC}`,
		`bad.example destination ${PC}`,
	],
	[{ dst: C2, dpt: 22, message: `blocked ${C2}` }, `${C2}:22 destination`],
	[{ rows: [{ dst: C2, dpt: 22 }, { note: `blocked ${C2}` }] }, `${C2}:22 destination`, C2],
	[{ rule: { query: 'dns.name:"bad.example"', threat: [{ reference: U }], references: [U, U] } }],
	[{ a: { ip: C2 }, b: { src: C2 }, c: [{ src: PC, dst: C2 }] }, `${C2} destination ${PC}`],
])('%j', async (item, ...expected) => {
	expect(await inItem(item)).toEqual(expected);
	for (const indent of [0, 2])
		expect(await inText(JSON.stringify(item, null, indent))).toEqual(expected);
});

test.each([
	[`sshd[7]: Failed password for root from ${C2} port 51234 ssh2`, `${C2} source`],
	[`the user downloaded a file from ${C2}`, C2],
	[`{TCP} ${PC}:51234 -> ${C2}:443`, `${C2}:443 destination ${PC}`],
	[`IP ${C2}.51234 > ${PC}.22: Flags [S]`, `${C2}:51234 source ${PC}`],
	[
		'IP6 fd00::5.51234 > 2001:db8::7.443: Flags [S]',
		'[fd00::5]:51234 source 2001:db8::7',
		'[2001:db8::7]:443 destination fd00::5',
	],
	[`Source Network Address:\t${C2}\r\n\tSource Port:\t\t51234`, `${C2}:51234 source`],
	[`dst: ${C2}\ndpt: 1\ndst: ${C2}\ndpt: 2`, `${C2}:1 destination`, `${C2}:2 destination`],
	[`INFO: dst=${C2}\nWARN: dpt=22`, `${C2} destination`],
	[`\x1b[36mdst\x1b[0m=${C2}#011dpt=22`, `${C2}:22 destination`],
	[`version srcaddr dstaddr dstport\n2 ${PC} ${C2} 22`, `${C2}:22 destination ${PC}`],
	[`Level 1,dst,dpt\na,${C2},22`, `${C2}:22 destination`],
	[`note,dst,dpt\n"two\nlines",${C2},22`, `${C2}:22 destination`],
	[`note,dst,dpt\n"stray,${C2},22\nb,${C2},23`, C2, `${C2}:23 destination`],
	[
		`time,dst,dpt\n1,${C2},22\ntime,peer,bytes\n2,${C2},512`,
		`${C2}:22 destination`,
		`${C2} remote`,
	],
	[`Dear user, here is the link\nSee ${U},b now`, `${U},b`],
	[
		`<Event><Data Name="dst">${C2}</Data></Event><Event><Data Name="dpt">22</Data></Event>`,
		`${C2} destination`,
	],
])('%j', async (text, ...expected) => expect(await inText(text)).toEqual(expected));

test("an event's data reads the same after n8n's XML node", async () => {
	const event = { SourceIp: PC, DestinationIp: C2, DestinationPort: '22' };
	const Data = Object.entries(event).map(([Name, _]) => ({ _, Name }));
	expect(await inItem({ Event: { EventData: { Data } } })).toEqual([`${C2}:22 destination ${PC}`]);
});

test('no text makes the reader throw, or lose what follows it', async () => {
	const signs = [...'{}[]",;:= \t\n\r\\<>\0', 'dst', 'dpt', C2, '22', 'url', '\ud800', '<Event>'];
	const text = fc.array(fc.constantFrom(...signs), { maxLength: 60, size: 'max' });
	await fc.assert(
		fc.asyncProperty(
			fc.constantFrom('', 'dst,dpt\n', '#Fields: dst dpt\n'),
			text,
			async (head, parts) => {
				expect((await inText(`${head}${parts.join('')}\n\nbad.example`)).join()).toContain(
					'bad.example',
				);
			},
		),
		{ numRuns: 1000 },
	);
});

test('Skip Fields holds for the records of a text too', async () => {
	for (const write of Object.values(FORMS)) {
		const text = write({ note: 'a.example', host: 'b.example' });
		expect(shown(await extractFromItem(text, 9, { skipFields: ['Note'] }))).toEqual(['b.example']);
	}
});

test('a long array over several lines is cut between its objects', async () => {
	const events = Array.from({ length: 1500 }, (_, at) => ({
		dst: C2,
		tags: [{ a: 1 }],
		dpt: at + 1,
	}));
	expect(await inText(JSON.stringify({ events }, null, 1))).toEqual(
		events.map(({ dpt }) => `${C2}:${dpt} destination`),
	);
});
