import type { IDataObject } from 'n8n-workflow';

import { defang } from '../../nodes/shared/indicators/parse/refang';
import { contentOf } from '../support/engine/engine';
import {
	EACH,
	engine,
	itemsOf,
	jumpWallClock,
	locator,
	pluck,
	sandbox,
} from '../support/engine/testBed';
import { THREATFOX_ALONE } from '../support/lookUp';
import { SIMILARITY, stamp, uuidOf, type IocRecord } from '../support/sandbox/records';
import { bytes, ok } from '../support/sandbox/replies';
import { describeRecorded, EVERY_RECORD, fileOf, filesIn, iso, SCHEMAS, serve } from './files';
import { mispErrors, stixErrors } from './schemas';

const DAY_FILE = 'threatfox.get_iocs.days1-2026.json';

const all = { returnAll: true };
const submission = {
	threatType: 'payload',
	iocType: 'md5_hash',
	malware: locator('unknown'),
	iocs: 'a'.repeat(32),
};
const search = (searchTerm: string) => ({ searchTerm, ...all });

/** The operation for each `<service>.<query>` that a file's name opens with. */
const OPERATIONS: Record<string, [string, object]> = {
	'threatfox.any': ['threatFox.ioc.getRecent', all],
	'malwarebazaar.any': ['malwareBazaar.sample.getRecent', all],
	'threatfox.get_iocs': ['threatFox.ioc.getRecent', all],
	'threatfox.ioc': ['threatFox.ioc.get', { iocId: '1' }],
	'threatfox.search_ioc': ['threatFox.ioc.search', search('abc')],
	'threatfox.search_hash': ['threatFox.ioc.searchByHash', { hash: 'a'.repeat(32) }],
	'threatfox.taginfo': ['threatFox.ioc.getByTag', { tag: locator('a') }],
	'threatfox.malwareinfo': ['threatFox.ioc.getByMalware', { malware: locator('win.a') }],
	'threatfox.get_label': ['threatFox.malware.getLabel', { malwareName: 'a' }],
	'threatfox.malware_list': ['threatFox.malware.getAll', all],
	'threatfox.types': ['threatFox.iocType.getAll', all],
	'threatfox.tag_list': ['threatFox.tag.getAll', all],
	'threatfox.submit_ioc': ['threatFox.ioc.submit', submission],
	'hunting.get_fplist': ['abuseChHunting.falsePositive.getAll', all],
	'yaraify.any': ['yaraify.rule.getRecent', all],
	'yaraify.generate_identifier': ['yaraify.identifier.create', {}],
	'yaraify.get_dhash_icon': ['yaraify.file.searchByIconDhash', search(SIMILARITY.dhash_icon)],
	'yaraify.get_gimphash': ['yaraify.file.searchByGimphash', search(SIMILARITY.gimphash)],
	'yaraify.get_imphash': ['yaraify.file.searchByImphash', search(SIMILARITY.imphash)],
	'yaraify.get_telfhash': ['yaraify.file.searchByTelfhash', search(SIMILARITY.telfhash)],
	'yaraify.get_yara': ['yaraify.file.searchByRule', search('a')],
	'yaraify.get_results': ['yaraify.task.get', { taskId: uuidOf(1) }],
	'yaraify.get_yara_rule': ['yaraify.rule.download', { rule: locator(uuidOf(1), 'id') }],
	'yaraify.list_tasks': ['yaraify.task.getAll', { identifier: 'a' }],
	'yaraify.lookup_hash': ['yaraify.file.lookUp', { hash: 'a'.repeat(32) }],
	'yaraify.recent_yararules': ['yaraify.rule.getRecent', all],
	'yaraify.show_deployed_yara_rules': ['yaraify.rule.getAll', all],
	'yaraify.rescan_file': ['yaraify.file.rescan', { hash: 'a'.repeat(32), wait: false }],
	'yaraify.scan': ['yaraify.file.scan', { wait: false }],
};

const ERRORS: Array<[RegExp, string]> = [
	[/http40[13]/, 'refused the Auth-Key'],
	[/http402/, 'limiting your requests'],
	[/illegal|unknown-query/, 'refused the request'],
];

/** What Simplified must hold for a record, worked out apart from the nodes. */
function essentials(record: IDataObject) {
	const kept = [
		'id',
		'ioc',
		'ioc_type',
		'malware',
		'confidence_level',
		'sha256_hash',
		'file_size',
		'yarahub_uuid',
		'removal_id',
		'entry_value',
		'tag',
		'fk_threat_type',
	];
	return Object.fromEntries([
		...kept.filter((key) => key in record).map((key) => [key, record[key]]),
		...['first_seen', 'time_stamp']
			.filter((key) => key in record)
			.map((key) => [key, iso(record[key])]),
		...('tags' in record ? [['tags', record.tags ?? []]] : []),
	]);
}

/** The records of a list answer, or the exact result of any other. */
function expectation(name: string): { records: IDataObject[] } | { result: object } {
	const body = JSON.parse(String(fileOf(name)));
	const query = name.split('.')[1];
	const keyName = {
		malware_list: 'malware',
		types: 'id',
		tag_list: 'tag',
		get_fplist: 'removal_id',
	}[query];
	if (keyName)
		return {
			records: Object.entries(body.data ?? body)
				.filter(([key]) => key !== '')
				.map(([key, entry]) => ({
					[keyName]: key,
					...(entry as object),
				})),
		};
	switch (query) {
		case 'ioc':
			return { records: [{ ...body, found: true }] };
		case 'submit_ioc':
			return {
				result: {
					accepted: body.data.ok,
					ignored: body.data.ignored,
					duplicated: body.data.duplicated,
					reward: body.data.reward,
				},
			};
		case 'generate_identifier':
			return { result: { identifier: body.identifier } };
		case 'get_results':
			return { result: { found: false } };
		case 'scan':
		case 'rescan_file':
			return {
				result: { task_id: String(body.data.task_id), task_status: 'queued', matched: null },
			};
		case 'lookup_hash': {
			const [{ task_id, clamav_results }] = body.data.tasks;
			const names = new Set(
				Array.from(
					JSON.stringify(body).matchAll(/"rule_name":"(?!xxx")(\w+)"/g),
					(match) => match[1],
				),
			);
			const { sha256_hash, file_type_mime } = body.data.metadata;
			return {
				result: {
					task_id,
					sha256_hash,
					mime_type: file_type_mime,
					yara_matches: [...names],
					masked_match_count: 1,
					clamav_matches: clamav_results,
					unpacked_files: [{}, {}],
				},
			};
		}
		default:
			return { records: Array.isArray(body.data) ? body.data : [] };
	}
}

describeRecorded('recorded answers', () => {
	test.each(filesIn('.'))('%s', async (name) => {
		serve(name);
		// Submit first asks for the types and the families, which the sandbox answers.
		if (name.includes('submit_ioc')) sandbox.alwaysAnswer(bytes(fileOf(name)), 'submit_ioc');
		const [operation, parameters] = OPERATIONS[name.split('.', 2).join('.')];
		const items = [{ json: {}, binary: { data: { data: 'eA==', mimeType: 'text/plain' } } }];
		// An answer about another file than the one asked for is refused.
		const hash = /"metadata".*?"md5_hash": ?"(\w+)"/s.exec(String(fileOf(name)))?.[1];
		const asked = { ...parameters, ...(hash && { hash }) };
		const run = (more = {}) => engine.json(operation, { ...asked, ...more }, { items });

		const [, message] = ERRORS.find(([pattern]) => pattern.test(name)) ?? [];
		if (message) return await expect(run()).rejects.toThrow(message);
		if (name.endsWith('.csv'))
			return expect(
				await contentOf((await engine.run(operation, { format: 'csv' })).items[0]),
			).toEqual(fileOf(name));
		const expected = expectation(name);
		if ('result' in expected) return expect(await run()).toMatchObject([expected.result]);
		expect(await run({ output: 'raw' })).toEqual(expected.records);
		expect(await run()).toMatchObject(expected.records.map(essentials));
	});

	describe('a whole day', () => {
		let day: IocRecord[];
		let wellFormed: string[];
		beforeAll(() => {
			day = JSON.parse(String(fileOf(DAY_FILE))).data;
			wellFormed = day.map(({ ioc }) => ioc).filter((ioc) => !ioc.startsWith('!z!'));
			expect([day.length, wellFormed.length]).toEqual([417, 384]);
		});
		const exported = async (output: string) => (
			sandbox.alwaysAnswer(bytes(fileOf(DAY_FILE)), 'get_iocs'),
			(await engine.json('threatFox.ioc.getRecent', { output }))[0]
		);

		test('passes through the trigger once', async () => {
			const [dawn] = day.map(({ first_seen }) => Date.parse(iso(first_seen)!)).sort();
			jumpWallClock(dawn - Date.now());
			const trigger = engine.trigger({});
			await trigger.poll();
			const emitted = [];
			for (const part of [day.filter((_, at) => at % 3 === 0), day, day]) {
				sandbox.alwaysAnswer(ok(part));
				emitted.push(...(pluck(await trigger.poll(), 'id') ?? []));
			}
			expect(emitted.sort()).toEqual(day.map(({ id }) => id).sort());
		});

		test.each(['service', 'recentFeed', 'fullExport'])(
			'is listed by Look Up in %s, plain and defanged',
			async (searchIn) => {
				sandbox.threatFox.iocs = day.map((record) => ({
					...record,
					first_seen: stamp(Date.now()),
				}));
				const items = itemsOf([wellFormed.join('\n'), wellFormed.map(defang)]);
				const json = await engine.json(
					'abuseCh.indicator.lookUp',
					{ ...THREATFOX_ALONE, value: EACH, options: { ...EVERY_RECORD, searchIn } },
					{ items },
				);
				expect(pluck(json, 'verdict')).toEqual(Array(768).fill('listed'));
			},
		);

		test('with no option set, is listed by Look Up exactly where a list blocks it', async () => {
			const first_seen = stamp(Date.now());
			sandbox.threatFox.iocs = day.map((record) => ({ ...record, first_seen }));
			const verdicts = await engine.json('abuseCh.indicator.lookUp', {
				value: wellFormed.join('\n'),
				summarize: false,
			});
			const list = (format: string) =>
				engine.json('abuseCh.blocklist.get', { format, services: ['threatfox'] });
			const rows = pluck(await list('rows'), 'value')!;
			// A weak record of an address and port may be dropped while a URL there blocks the address.
			const addresses = String((await list('ips'))[0].text).split('\n');
			const isBlocked = (value: string) =>
				rows.includes(value) || addresses.includes(value.replace(/:\d+$/, ''));
			expect(
				verdicts.filter(
					({ verdict, indicator }) => (verdict === 'listed') !== isBlocked(String(indicator)),
				),
			).toEqual([]);
			expect(new Set(pluck(verdicts, 'verdict'))).toEqual(new Set(['listed', 'related']));
		});

		test('is found by Extract inside a sentence, plain and defanged', async () => {
			const items = itemsOf(
				[...wellFormed, ...wellFormed.map(defang)].map(
					(value) => `The sample reached ${value}, then stopped.`,
				),
			);
			expect(
				pluck(
					await engine.json('abuseCh.indicator.extract', { text: EACH }, { items }),
					'indicator',
				),
			).toEqual([...wellFormed, ...wellFormed]);
		});

		test('as a blocklist skips only the malformed', async () => {
			expect((await exported('blocklist')).skipped).toHaveLength(33);
		});

		(SCHEMAS ? test : test.skip)(
			'as STIX and MISP fits the published schemas (ABUSECH_SCHEMAS_DIR)',
			async () => {
				const [bundle, event] = [await exported('stix'), await exported('misp')];
				const objects = bundle.objects as IDataObject[];
				expect(objects.filter(({ type }) => type === 'indicator')).toHaveLength(384);
				expect((event.Event as IDataObject).Attribute).toHaveLength(new Set(wellFormed).size);
				expect([stixErrors(SCHEMAS!, bundle), mispErrors(SCHEMAS!, event)]).toEqual([[], []]);

				expect(
					stixErrors(SCHEMAS!, { ...bundle, objects: [{ ...objects[2], valid_from: 'today' }] }),
				).not.toEqual([]);
				expect(mispErrors(SCHEMAS!, { Event: { distribution: 0 } })).not.toEqual([]);
			},
		);
	});
});
