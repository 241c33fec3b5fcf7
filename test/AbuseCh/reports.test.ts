import type { IDataObject } from 'n8n-workflow';

import { render } from '../../nodes/shared/report/render';
import { Dossier } from '../../nodes/AbuseCh/indicator/investigation/dossier';
import type { Investigated } from '../../nodes/AbuseCh/indicator/investigation/investigation';
import { reportOn } from '../../nodes/AbuseCh/indicator/investigation/report';
import { countIocs } from '../../nodes/AbuseCh/statistics/count';
import { digestOf } from '../../nodes/AbuseCh/statistics/digest';
import { sampleSchema } from '../../nodes/shared/services/malwareBazaar/records';
import { normalizeIoc } from '../../nodes/shared/services/threatFox/ioc';
import { normalizeUrl } from '../../nodes/shared/services/urlhaus/records';
import { indicator, noise } from '../shared/indicators/arbitraries';
import { WRAPPERS } from '../shared/indicators/mails';
import {
	advanceClock,
	CONTINUE,
	EACH,
	engine,
	engineWith,
	itemsOf,
	pluck,
	sandbox,
} from '../support/engine/testBed';
import {
	CATALOG_TOKEN,
	DAY,
	hashOf,
	HOUR,
	iocRecord,
	SAMPLE,
	SAMPLE_SHA256,
	stamp,
	TIN_MOTH,
} from '../support/sandbox/records';
import { html, json } from '../support/sandbox/replies';
import { ERROR_PAGE } from '../support/sandbox/urlhaus';
import { fc } from '../support/seeded';

const INVESTIGATE = 'abuseCh.indicator.investigate';
const STATISTICS = 'abuseCh.statistics.get';
const DROP = 'https://Shared.example/u/Drop.exe';
const PAGE_SHA256 = hashOf('sha256', ERROR_PAGE);

const investigate = async (value: string, options = {}) =>
	(await engine.json(INVESTIGATE, { value, options }))[0];
const failing = (name: string) =>
	(sandbox.fault = ({ service }) => (service === name ? html() : undefined));
const addUrls = (host: string, count: number) =>
	Array.from({ length: count }, (_, at) => sandbox.urlhaus.add(`http://${host}/${at}.exe`));

describe('Investigate', () => {
	test.each(['sha256', 'md5', 'sha1'])('goes from a file’s %s to all about it', async (kind) => {
		const found = await investigate(` ${hashOf(kind, SAMPLE).toUpperCase()} `);
		expect(found).toMatchObject({
			result: { verdict: 'listed', indicator: hashOf(kind, SAMPLE) },
			complete: true,
			samples: [{ sha256_hash: SAMPLE_SHA256, file_name: 'invoice.exe', signature: 'PaperKite' }],
			urls: [{ url: DROP, date_added: '2026-03-08T00:00:00.000Z', via: { relation: 'serves' } }],
			iocs: [{ ioc: '192.0.2.1:443', via: { value: SAMPLE_SHA256, relation: 'contacted_by' } }],
			rules: [{ name: 'win_paperkite' }, { name: 'Win.Trojan.PaperKite-1', type: 'clamav' }],
		});
		expect(found.markdown).toMatch(/### Timeline[^#]*\| 2026-03-08 \| URL first seen \| `hxxps/);
	});

	test('goes from a host to its URLs, their files and its IOCs’ samples', async () => {
		const other = hashOf('sha256', 'other');
		const ioc = sandbox.threatFox.add('shared.example', { reference: 'https://blog.example/post' });
		sandbox.threatFox.add('sub.shared.example');
		sandbox.alwaysAnswer(json({ ...ioc, malware_samples: [{ sha256_hash: other }] }), 'ioc');
		const served = { value: DROP, relation: 'served_by' };
		expect(await investigate('shared[.]example')).toMatchObject({
			complete: true,
			urls: [{ url: DROP, via: { value: 'shared.example', relation: 'same_host' } }],
			iocs: [{ via: { relation: 'itself' } }, { via: { relation: 'related_domain' } }],
			samples: [
				{ sha256_hash: SAMPLE_SHA256, via: served },
				{ sha256_hash: PAGE_SHA256, via: served },
				{ sha256_hash: other, via: { value: 'shared.example', relation: 'contacts' } },
			],
			references: [{ defanged: 'hxxps[:]//blog[.]example/post' }],
		});
		expect(sandbox.queries.filter((query) => query === 'ioc')).toHaveLength(1);
	});

	test('reads the verdicts of vendors, whatever their shape', async () => {
		const run = { verdict: 'Malicious activity', malware_family: null };
		const vendor_intel = {
			'ANY.RUN': [1, 2].map((at) => ({ ...run, analysis_url: `https://run.example/${at}` })),
			Scored: { malware_family: 'paperkite', score: 10, signatures: [{ score: '9' }] },
			Named: { status: 'MALICIOUS', threat_name: 'Win32.Kite', scanner_percent: '83.87' },
			Listed: [{ detections: ['kite_a', 'kite_b'] }, { detections: [] }],
			Odd: 'text',
			Absent: null,
		};
		const { vendors, markdown } = await investigate(
			sandbox.bazaar.add('x', { vendor_intel }).sha256_hash,
		);
		expect(vendors).toMatchObject([
			{ vendor: 'ANY.RUN', verdict: 'Malicious activity', reference: 'https://run.example/1' },
			{ vendor: 'Scored', verdict: null, malware: 'paperkite', score: '10' },
			{ vendor: 'Named', verdict: 'MALICIOUS', malware: 'Win32.Kite', score: '83.87' },
			{ vendor: 'Listed', malware: 'kite_a, kite_b' },
		]);
		expect(markdown).toContain('| `Named` | `MALICIOUS` | `Win32[.]Kite` | 83.87 |');
	});

	test('never names a non-public rule, even where another service does', async () => {
		sandbox.bazaar.samples[0].record.yara_rules.push({
			rule_name: 'win_paperkite_private',
			author: 'Sandbox',
		});
		const [{ result, ...report }] = await engineWith({ catalogToken: CATALOG_TOKEN }).json(
			INVESTIGATE,
			{ value: SAMPLE_SHA256 },
		);
		expect(JSON.stringify(result)).toContain('win_paperkite_private');
		expect(JSON.stringify(report)).not.toContain('win_paperkite_private');
	});

	test('investigates a rewritten link at its target, and not its gateway', async () => {
		const link = WRAPPERS.safeLinks('https://shared.example/other');
		addUrls(new URL(link).hostname, 1);
		const { urls, markdown } = await investigate(link);
		expect(pluck(urls, 'url')).toEqual([DROP]);
		expect(markdown).toContain('The link leads to `hxxps[:]//shared[.]example/other`');
	});

	test('does not follow another site that a listed link names', async () => {
		const link = 'https://gate.example/?next=https://shared.example/other';
		sandbox.urlhaus.add(link);
		expect(await investigate(link)).toMatchObject({ urls: [{ url: link }], samples: [] });
	});

	test('follows on a popular host only that very URL', async () => {
		const { payloads } = sandbox.urlhaus;
		addUrls('example.com', 101);
		sandbox.urlhaus.add('https://example.com/a.exe', {}, [payloads[0]]);
		sandbox.threatFox.add('example.com', { malware_samples: [{ sha256_hash: PAGE_SHA256 }] });
		expect(await investigate('example.com')).toMatchObject({
			result: { reason: 'popular_host' },
			complete: true,
			...{ urls: [], iocs: [], samples: [] },
			markdown: expect.stringContaining('The host is a popular one'),
		});
		expect(await investigate('https://example.com/a.exe')).toMatchObject({
			urls: [{ url: 'https://example.com/a.exe' }],
			samples: [{ sha256_hash: SAMPLE_SHA256 }],
		});
	});

	test('leaves out the popular, private and allowlisted hosts that a file uses', async () => {
		const ids = ['8.8.8.8:53', '10.0.0.1:80', 'vpn.corp.example', 'gate.example'].map(
			(value) => sandbox.threatFox.add(value).id,
		);
		sandbox.threatFox.samples.set(SAMPLE_SHA256, ids);
		const allowlist = 'corp.example, shared.example';
		expect(await investigate(SAMPLE_SHA256, { allowlist })).toMatchObject({
			iocs: [{ ioc: 'gate.example' }],
			urls: [],
			markdown: expect.stringContaining('3 private or on the allowlist; 1 on a popular host'),
		});
	});

	test.each(['10.1.2.3', 'shared.example'])('sends nothing for the private %s', async (value) => {
		const { result } = await investigate(value, { allowlist: 'shared.example' });
		expect([result, sandbox.queries]).toMatchObject([{ verdict: 'private' }, []]);
	});

	test('leaves out false positives, also those that a step finds', async () => {
		sandbox.hunting.remove(PAGE_SHA256, { platform: 'MalwareBazaar' });
		expect(pluck((await investigate(DROP)).samples, 'sha256_hash')).toEqual([SAMPLE_SHA256]);
		sandbox.hunting.remove(DROP, { platform: 'URLhaus' });
		sandbox.hunting.remove('192.0.2.1:443');
		advanceClock(HOUR);
		expect(await investigate(SAMPLE_SHA256)).toMatchObject({ urls: [], iocs: [] });
	});

	test('keeps to Max Requests, follows both services, and names what it did not', async () => {
		addUrls('c2.example', 30);
		const { complete, unchecked, urls, markdown } = await investigate('c2.example', {
			maxRequests: 10,
		});
		expect(sandbox.queries).toHaveLength(10);
		expect(sandbox.queries).toContain('ioc');
		expect([complete, pluck(urls, 'url')?.length]).toEqual([false, 30]);
		expect(pluck(unchecked, 'reason')).toEqual(Array(24).fill('over_budget'));
		expect(markdown).toMatch(/Max Requests was reached before following .* and 21 more\./);
		expect(markdown).toContain('And 5 more in the output');
	});

	test('counts retries, and the hosts that a link carries', async () => {
		addUrls('c2.example', 4);
		sandbox.alwaysAnswer(html(503), 'urlid');
		await investigate('c2.example', { maxRequests: 10 });
		expect(sandbox.requests.splice(0)).toHaveLength(10);
		const carried = [...'abcdefgh'].map((name) => `${name}=https://w.${name}.example/`).join('&');
		const found = await investigate(`https://link.example/?${carried}`, { maxRequests: 10 });
		expect(found).toMatchObject({ result: { verdict: 'incomplete' }, complete: false });
		expect(sandbox.queries.length).toBeLessThanOrEqual(10);
	});

	test('one item’s limit costs another nothing, and equal items share their requests', async () => {
		addUrls('c2.example', 12);
		const found = await engine.json(
			INVESTIGATE,
			{ value: 'c2.example', options: { maxRequests: EACH } },
			{ items: itemsOf([10, 25, 25]) },
		);
		expect(pluck(found, 'complete')).toEqual([false, true, true]);
		expect(sandbox.queries.filter((query) => query === 'host')).toHaveLength(2);
	});

	test('says when URLhaus has more URLs than it gives', async () => {
		addUrls('busy.example', 101);
		const { unchecked } = await investigate('busy.example', { maxRequests: 10 });
		expect(unchecked).toContainEqual({ name: 'busy.example', reason: 'too_large' });
	});

	test('a hit stands when a service or a step fails, and the report says so', async () => {
		failing('bazaar');
		expect(await investigate(SAMPLE_SHA256)).toMatchObject({
			complete: false,
			unchecked: [{ name: SAMPLE_SHA256, reason: 'failed' }],
			errors: [{ error: expect.stringContaining('MalwareBazaar') }],
			html: expect.stringMatching(/Incomplete: a request failed for .*MalwareBazaar/),
		});
		sandbox.alwaysAnswer(html(), 'urlid');
		expect(await investigate(DROP)).toMatchObject({
			complete: false,
			unchecked: [{ name: DROP, reason: 'failed' }],
		});
	});

	test('a failure with no hit is an error', async () => {
		failing('urlhaus');
		const { error } = await engine.run(INVESTIGATE, { value: 'a.example' });
		expect(error?.message).toContain('URLhaus');
	});

	test('bad input names the parameter', async () => {
		const items = itemsOf(['a.example, b.example', '', 'no such thing', []]);
		const found = await engine.json(INVESTIGATE, { value: EACH }, { items, ...CONTINUE });
		expect(found).toMatchObject(Array(4).fill({ details: { parameter: 'value' } }));
		expect(sandbox.queries).toEqual([]);
	});

	test('an AI agent gets a short answer that keeps the warning', async () => {
		addUrls('c2.example', 60);
		const [{ answer }] = await engine.json(INVESTIGATE, { value: 'c2.example' }, { asTool: true });
		expect(JSON.stringify(answer).length).toBeLessThan(8000);
		expect(answer).toMatchObject([
			{ complete: false, markdown: expect.stringContaining('Incomplete: Max Requests') },
		]);
	});
});

describe('Statistics', () => {
	const midnight = () => Date.now() - (Date.now() % DAY);
	const dayOf = (daysAgo: number) => stamp(midnight() - daysAgo * DAY).slice(0, 10);
	const add = (value: string, msBeforeToday: number, overrides = {}) =>
		sandbox.threatFox.add(value, { first_seen: stamp(midnight() - msBeforeToday), ...overrides });
	const statistics = async (parameters = {}) =>
		(await engine.json(STATISTICS, { days: 2, ...parameters }))[0];

	beforeEach(() => {
		sandbox.threatFox.iocs = [];
		add('too-early.example', 4 * DAY + 1000, { last_seen: stamp(midnight() - HOUR) });
		add('first-before.example', 4 * DAY);
		add('last-before.example', 2 * DAY + 1000);
		add('first.example', 2 * DAY);
		add('192.0.2.9:80', HOUR, TIN_MOTH);
		add('last.example', 1000);
		add('removed.example', HOUR);
		add('today.example', 0);
		sandbox.hunting.remove('removed.example');
	});

	test('counts whole days by first sighting, beside the period before', async () => {
		const { text, html, ...counts } = await statistics();
		expect(counts).toMatchObject({
			...{ from: dayOf(2), to: dayOf(1), total: 3, previous_total: 2, caveat: null },
			by_type: [
				{ type: 'domain', count: 2, previous: 2 },
				{ type: 'ip:port', count: 1, previous: 0 },
			],
			per_day: [
				{ date: dayOf(2), count: 1 },
				{ date: dayOf(1), count: 2 },
			],
			top_families: [
				{ malware: 'win.paperkite', count: 2, previous: 2 },
				{ malware: 'elf.tinmoth', count: 1, previous: 0 },
			],
		});
		expect(String(text).split('\n').slice(0, 4)).toEqual([
			`3 new IOCs in ThreatFox from ${dayOf(2)} to ${dayOf(1)}. That is up 50% from 2 in the 2 days before. Top families:`,
			'- PaperKite: 2 (before 2, no change)',
			'- TinMoth: 1 (before 0)',
			'By type: Domain 2, IP and port 1.',
		]);
		const bars = [...String(html).matchAll(/width="(\d+)%" height="12" bgcolor/g)];
		expect(bars.map(([, width]) => Number(width))).toEqual([100, 50, 100, 50, 50, 100]);
	});

	test('filters both periods, and an empty result is a digest too', async () => {
		expect(await statistics({ filters: { malware: 'TinMoth' } })).toMatchObject({
			total: 1,
			previous_total: 0,
			text: expect.stringContaining('only what passes the filters'),
		});
		const empty = await statistics({ filters: { tags: 'none' } });
		expect(empty).toMatchObject({ total: 0, text: expect.stringMatching(/^No new IOCs/) });
		expect(JSON.stringify(empty)).not.toMatch(/NaN|Infinity|undefined/);
	});

	test('a stale export is named, and gives no trend', async () => {
		await statistics();
		advanceClock(DAY + HOUR);
		failing('threatfox');
		const stale = await statistics();
		for (const key of ['caveat', 'text', 'markdown', 'html']) {
			expect(stale[key]).toMatch(/export is \d+ h old/);
			expect(stale[key]).not.toMatch(/(up|down) \d+%|no change/);
		}
	});

	test.each([
		[{ days: 61 }, "'Days' must be a whole number from 1 to 60"],
		[{ filters: { malware: 'PaperKyte' } }, "'Malware Families' names no family"],
	])('refuses %j', async (parameters, message) => {
		expect((await engine.run(STATISTICS, parameters)).error?.message).toContain(message);
	});
});

test('no outside text gives a report live markup or a clickable indicator', async () => {
	const markup = ['<b>', '</td>', '@here', '`', '**', '|', '\\', '[a](b)', '\n# ', '\u202E', '_a_'];
	const links = ['www.bad.example', 'https://bad.example/', 'a@bad.example', '192.0.2.1', '" x="'];
	const outside = fc.oneof(
		noise,
		indicator,
		fc.string({ unit: fc.constantFrom(...markup, ...links), minLength: 1, maxLength: 30 }),
	);
	const everyKey = (text: string, keys: string): IDataObject =>
		Object.fromEntries(keys.split(' ').map((key) => [key, text]));
	const OWN_LINK = /(\[Open\]\(|<a href=")https:\/\/\w+\.abuse\.ch\/\w+\/[\da-f]+\/(\)|">)/g;
	const OWN_TAG = /<\/?(div|h2|h3|p|table|tr|th|td|code|strong|b|span|i|a)( [a-z]+="[^"<>]*")*>/g;

	const check = async (a: string, b: string) => {
		const raw = {
			...iocRecord(1, a, { first_seen: stamp(Date.now() - DAY), reference: `https://${b}` }),
			...everyKey(b, 'ioc_type threat_type malware malware_printable last_seen confidence_level'),
		};
		const [dossier, via] = [new Dossier(), { value: b, relation: 'served_by' } as const];
		dossier.addIoc(normalizeIoc(raw), via);
		dossier.addUrl(normalizeUrl({ id: 1, url: a, url_status: b, tags: [a, b] }), via);
		const sample = sampleSchema.parse({
			sha256_hash: SAMPLE_SHA256,
			...everyKey(a, 'file_name file_type signature first_seen'),
			yara_rules: [everyKey(b, 'rule_name author description')],
			vendor_intel: { [a]: everyKey(b, 'verdict malware_family score link') },
		});
		dossier.addSample(sample, via);
		const result = { indicator: a, verdict: 'listed', listed_by: [], sources: [] };
		const report = reportOn({
			verdict: { result, hits: [{ malware: a, label: b, isOnline: true }] },
			subject: { value: b },
			records: dossier.records,
			unchecked: [{ name: a, reason: 'failed' }],
			failures: [{ message: b }],
			excluded: new Map(),
		} as unknown as Investigated);
		const digest = digestOf(await countIocs([raw], false, 7), { isFiltered: false });
		const [markdown, page] = [render(report, 'markdown'), render(report, 'html')].map((form) =>
			form.replace(OWN_LINK, ''),
		);

		for (const form of [markdown, page, ...Object.values(digest)])
			expect(form).not.toMatch(/(?<![[(]):\/\/|[a-z\d]\.[a-z]{2}|\d\.\d+\.\d+\.\d|\u202E/i);
		for (const form of [page, digest.html]) {
			expect(form.replace(OWN_TAG, '')).not.toMatch(/[<>]/);
			expect(form).not.toMatch(/<[^>]* (href|src|x)=/);
		}
		for (const form of [markdown, digest.markdown]) {
			const own = form.replace(/`[^`|\n]+`/g, '').replace(/^(#{2,3} |\*\*[^*]*\*\*)/gm, '');
			expect(own).not.toMatch(/[`[\]<>*_#@\\]/);
		}
		expect((digest.text as string).replace(/`[^`\n]*`/g, '')).not.toMatch(/[[\]_*`<>]|@\w/);
		expect(Math.max(digest.text.length, digest.markdown.length)).toBeLessThan(2000);
	};
	await fc.assert(fc.asyncProperty(outside, outside, check), { numRuns: 150 });
});
