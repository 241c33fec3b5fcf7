import type { IBinaryKeyData } from 'n8n-workflow';

import { storedFile, type RunOptions } from '../support/engine/engine';
import {
	CONTINUE,
	engine,
	engineWith,
	pluck,
	sandbox,
	restartClock,
	stopClock,
	until,
	useRealSleeps,
} from '../support/engine/testBed';
import { CATALOG_TOKEN, hashOf, SAMPLE, SAMPLE_SHA256, uuidOf } from '../support/sandbox/records';
import { html, json, ok, says, tooManyRequests } from '../support/sandbox/replies';

const inMemory = (content: Buffer | string, fileName?: string) => ({
	data: Buffer.from(content).toString('base64'),
	mimeType: 'text/plain',
	fileName,
});
const scan = (binary: IBinaryKeyData | undefined, parameters = {}, options: RunOptions = {}) =>
	engine.run('yaraify.file.scan', parameters, { items: [{ json: {}, binary }], ...options });
const sample = { data: inMemory(SAMPLE, 'invoice.doc') };
const uploads = () => sandbox.requests.filter(({ query }) => query === 'file');
const NOT_CHECKED = {
	task_status: 'queued',
	yara_matches: null,
	masked_match_count: null,
	clamav_matches: null,
	matched: null,
	unpacked_files: null,
};

test('one node gets from a file to its matches, without sharing it', async () => {
	expect((await scan(sample)).json).toEqual([
		{
			task_id: uuidOf(2, 1),
			task_status: 'processed',
			file_name: 'invoice.doc',
			sha256_hash: SAMPLE_SHA256,
			mime_type: 'text/plain',
			yara_matches: ['win_paperkite'],
			masked_match_count: 1,
			clamav_matches: ['Win.Trojan.PaperKite-1'],
			matched: true,
			summary: expect.stringMatching(/^Matched in the scan of 20/),
			unpacked_files: [],
			scanned_at: expect.stringMatching(/^\d{4}-.*Z$/),
		},
	]);
	expect(sandbox.bodies).toEqual([
		{ share_file: 0, clamav_scan: 1, unpack: 0, skip_known: 0, skip_noisy: 0 },
		{ query: 'get_results', task_id: uuidOf(2, 1) },
	]);
});

test('all options are sent, matches on unpacked files count, and ClamAV off is null', async () => {
	const options = {
		clamavScan: false,
		unpack: true,
		skipKnown: true,
		skipNoisy: true,
		identifier: ' mine ',
	};
	const { json } = await scan({ data: inMemory('plain') }, { shareFile: true, options });
	expect(sandbox.bodies[0]).toEqual({
		share_file: 1,
		clamav_scan: 0,
		unpack: 1,
		skip_known: 1,
		skip_noisy: 1,
		identifier: 'mine',
	});
	expect(json).toMatchObject([
		{
			file_name: 'data',
			yara_matches: ['inner_stage'],
			matched: true,
			clamav_matches: null,
			unpacked_files: [{ file_name: 'inner.dll' }],
		},
	]);
});

test('the catalog token unmasks matches, and goes nowhere else', async () => {
	const withToken = engineWith({ catalogToken: CATALOG_TOKEN });
	const json = await withToken.json(
		'yaraify.file.scan',
		{},
		{ items: [{ json: {}, binary: sample }] },
	);
	expect(json).toMatchObject([
		{ yara_matches: ['win_paperkite', 'win_paperkite_private'], masked_match_count: 0 },
	]);
	await withToken.json('yaraify.file.lookUp', { hash: SAMPLE_SHA256 });
	await withToken.json('yaraify.rule.getRecent');
	await withToken.json('abuseCh.indicator.lookUp', { value: 'a.example' });
	expect(
		pluck(
			sandbox.requests.filter((request) => JSON.stringify(request).includes(CATALOG_TOKEN)),
			'query',
		),
	).toEqual(['get_results', 'lookup_hash']);
});

test('every byte and an awkward name arrive from filesystem storage, also on a second try', async () => {
	const content = Buffer.from(Array.from({ length: 600_000 }, (_, at) => at % 257));
	const data = await storedFile(content, 'résumé "1".bin');
	expect(data.id).toMatch(/^filesystem/);
	sandbox.failNext(tooManyRequests());
	expect((await scan({ data })).json).toMatchObject([
		{ file_name: 'résumé "1".bin', sha256_hash: hashOf('sha256', content), matched: false },
	]);
	const parts = [
		{ name: 'json_data', mimeType: 'application/json' },
		{ name: 'file', fileName: 'résumé %221%22.bin', mimeType: 'application/octet-stream' },
	];
	const headers = { 'content-length': expect.stringMatching(/^600\d{3}$/) };
	expect(uploads()).toMatchObject(Array(2).fill({ parts, headers, body: { share_file: 0 } }));
	expect(uploads().map((upload) => upload.parts[1].content.equals(content))).toEqual([true, true]);
});

test('a line break in a name injects no header', async () => {
	await scan({ data: inMemory('x', 'a\r\nContent-Type: text/evil\r\n\r\nb\\') });
	expect(uploads()[0].parts[1]).toMatchObject({
		mimeType: 'application/octet-stream',
		content: Buffer.from('x'),
	});
});

describe('choosing files', () => {
	const mail = {
		attachment_0: inMemory('one', 'a.txt'),
		attachment_1: inMemory('', 'empty.txt'),
		attachment_2: inMemory('three', 'c.txt'),
	};

	test('a list of fields', async () => {
		expect(
			pluck(
				(await scan(mail, { binaryPropertyName: 'attachment_2, attachment_0,' })).json,
				'file_name',
			),
		).toEqual(['c.txt', 'a.txt']);
	});

	test('* gives one result a file, and an empty one costs only itself', async () => {
		expect((await scan(mail, { binaryPropertyName: '*' }, CONTINUE)).json).toMatchObject([
			{ file_name: 'a.txt' },
			{
				error: "'Input Data Field Name' names an empty file",
				details: { binary_field: 'attachment_1' },
			},
			{ file_name: 'c.txt' },
		]);
		expect(uploads()).toHaveLength(2);
	});

	test('* without attachments gives nothing', async () => {
		expect(await scan(undefined, { binaryPropertyName: '*' })).toMatchObject({
			items: [],
			error: undefined,
		});
	});

	test('a missing field names those that exist', async () => {
		expect((await scan(mail)).error?.description).toContain(
			'The item has: attachment_0, attachment_1',
		);
	});
});

describe('waiting', () => {
	test('without it, a queued task does not look like "no matches"', async () => {
		expect((await scan(sample, { wait: false })).json).toMatchObject([
			{ ...NOT_CHECKED, file_name: 'invoice.doc', sha256_hash: SAMPLE_SHA256 },
		]);
		expect(sandbox.queries).toEqual(['file']);
	});

	test('queued twice, then done', async () => {
		sandbox.failNext('get_results', ok('queued'), says('queued'));
		expect((await scan(sample)).json).toMatchObject([{ matched: true }]);
		expect(sandbox.queries).toEqual(['file', 'get_results', 'get_results', 'get_results']);
	});

	test('queued for ever is an error with the task id, after looks that get rarer', async () => {
		stopClock();
		sandbox.yaraify.scanMs = Infinity;
		const { json } = await scan(sample, {}, CONTINUE);
		expect(json).toMatchObject([
			{ error: 'The task was still queued after 300 s', details: { task_id: uuidOf(2, 1) } },
		]);
		// 1 s, growing by half to 15 s, is 25 looks. Without the bound it would be 13.
		expect(sandbox.requests.length).toBeGreaterThan(18);
		expect(sandbox.requests.length).toBeLessThanOrEqual(27);
		expect(sandbox.requests[1].at - sandbox.requests[0].at).toBeGreaterThanOrEqual(1000);
	});

	test('any failure while waiting carries the task id', async () => {
		sandbox.alwaysAnswer(html(), 'get_results');
		expect((await scan(sample)).error?.description).toContain(`The task ID is ${uuidOf(2, 1)}`);
	});

	test('many files wait side by side, holding no slot', async () => {
		sandbox.fault = ({ query }) =>
			query === 'get_results' && uploads().length < 6 ? ok('queued') : undefined;
		const binary = Object.fromEntries([...'abcdef'].map((name) => [name, inMemory(name)]));
		const { json } = await scan(binary, {
			binaryPropertyName: '*',
			options: { maxConcurrency: 1 },
		});
		expect(pluck(json, 'task_status')).toEqual(Array(6).fill('processed'));
		expect(sandbox.peakOpen).toBe(1);
	});

	test('cancelling ends the wait', async () => {
		// With real sleeps on a stopped clock, the first look is not due before the cancellation.
		useRealSleeps();
		stopClock();
		sandbox.yaraify.scanMs = Infinity;
		await scan(
			sample,
			{},
			{ cancelWhen: until(() => uploads().length === 1 && sandbox.open === 0) },
		);
		restartClock();
		// This one takes its first look after the cancelled one would have.
		await engine.run('yaraify.file.rescan', { hash: SAMPLE_SHA256, options: { waitTimeout: 1 } });
		expect(pluck(sandbox.bodies, 'task_id')).not.toContain(uuidOf(2, 1));
	});

	test('Retry On Fail waits for the same task, and uploads nothing again', async () => {
		sandbox.failNext('get_results', html());
		expect((await scan(sample, {}, { retryOnFail: true, waitBetweenTries: 1 })).json).toMatchObject(
			[{ matched: true }],
		);
		expect(uploads()).toHaveLength(1);
	});
});

describe('known files', () => {
	test('Look Up First uploads only a file without a finished scan', async () => {
		sandbox.yaraify.scanMs = 100_000;
		sandbox.yaraify.scan('pending');
		sandbox.yaraify.scanMs = 0;
		const binary = { a: sample.data, b: inMemory('new'), c: inMemory('pending') };
		const { json } = await scan(binary, {
			binaryPropertyName: '*',
			options: { lookUpFirst: true },
		});
		expect(json).toMatchObject([
			{ file_name: 'invoice.doc', matched: true },
			{ matched: false },
			{ sha256_hash: hashOf('sha256', 'pending') },
		]);
		expect(
			uploads()
				.map(({ parts }) => String(parts[1].content))
				.sort(),
		).toEqual(['new', 'pending']);
	});

	test.each([html(), ok({ metadata: { sha256_hash: 'f'.repeat(64) }, tasks: [] })])(
		'a look-up that fails, or is about another file (%#), uploads nothing',
		async (reply) => {
			sandbox.alwaysAnswer(reply, 'lookup_hash');
			expect((await scan(sample, { options: { lookUpFirst: true } })).error).toBeDefined();
			expect(uploads()).toEqual([]);
		},
	);

	test('any answer with a task id will do', async () => {
		expect((await scan(sample, { options: { skipKnown: true } })).json).toMatchObject([
			{ task_id: uuidOf(1, 1), matched: true },
		]);
		sandbox.failNext(json({ query_status: 'ok', task_id: 7 }));
		expect((await scan(sample, { wait: false })).json).toMatchObject([{ task_id: '7' }]);
	});

	test('Rescan shares the wait, and knows the file from its first answer', async () => {
		const hash = hashOf('md5', SAMPLE);
		expect(await engine.json('yaraify.file.rescan', { hash })).toMatchObject([
			{ task_id: uuidOf(2, 1), sha256_hash: SAMPLE_SHA256, matched: true },
		]);
		expect(sandbox.bodies[0]).toEqual({ query: 'rescan_file', hash });
		const fields = ['file_size', 'task_status'];
		expect(
			await engine.json('yaraify.file.rescan', { hash, wait: false, output: 'fields', fields }),
		).toMatchObject([{ file_size: SAMPLE.length, task_status: 'queued' }]);
		await expect(engine.json('yaraify.file.rescan', { hash: 'f'.repeat(64) })).rejects.toThrow(
			'does not have this file',
		);
	});
});

describe('Get Task', () => {
	const get = (taskId: string, parameters = {}) =>
		engine.json('yaraify.task.get', { taskId, ...parameters });

	test('processed, queued, waited for, and unknown', async () => {
		sandbox.yaraify.scanMs = 20_000;
		const { id } = sandbox.yaraify.scan('later');
		expect(await get(uuidOf(1, 1))).toMatchObject([{ found: true, matched: true }]);
		expect(await get(id)).toMatchObject([{ found: true, ...NOT_CHECKED }]);
		expect(await get(id, { output: 'raw' })).toEqual([
			{ found: true, task_id: id, task_status: 'queued' },
		]);
		expect(await get(id, { wait: true })).toMatchObject([{ found: true, matched: false }]);
		expect(await get(` ${uuidOf(0xab).toUpperCase()}`)).toEqual([
			{ found: false, task_id: uuidOf(0xab) },
		]);
	});

	test.each(['unpack_results', 'unpacker_results', 'unpacked_results'])('reads %s', async (key) => {
		sandbox.alwaysAnswer(
			ok({ static_results: [], [key]: [{ unpacked_yara_matches: [{ rule_name: 'xxx' }] }] }),
		);
		expect(await get(uuidOf(1))).toMatchObject([
			{ yara_matches: [], masked_match_count: 1, matched: true },
		]);
	});

	test.each([{}, 'running', { static_results: 'none' }, { static_results: [{ name: 'x' }] }])(
		'%j is not "no matches"',
		async (data) => {
			sandbox.alwaysAnswer(ok(data));
			await expect(get(uuidOf(1))).rejects.toThrow('cannot be read');
		},
	);
});

test.each(['*', 'a.b', '_files["a.b"]'])(
	'with binaryMode "combined", %s finds the file',
	async (binaryPropertyName) => {
		const items = [{ json: { _files: { 'a.b': await storedFile(SAMPLE, 'a.doc') } } }];
		const { json } = await scan(
			undefined,
			{ binaryPropertyName },
			{ items, workflowSettings: { binaryMode: 'combined' } },
		);
		expect(json).toMatchObject([{ file_name: 'a.doc', matched: true }]);
	},
);

test('the binary field "constructor" is missing like any other', async () => {
	expect((await scan(sample, { binaryPropertyName: 'constructor' })).error?.message).toContain(
		'does not have',
	);
});

test.each([
	[{ clamav_scan: 0 }, {}, 1],
	[{ clamav_scan: 0 }, { clamavScan: false }, 0],
	[{}, { unpack: true }, 1],
	[{ unpack: 1 }, { unpack: true }, 0],
])(
	'Look Up First after a scan with %j, asked for %j, uploads %i file',
	async (earlier, options, count) => {
		sandbox.yaraify.scan('packed-marker', 'a', earlier);
		await scan({ data: inMemory('packed-marker') }, { options: { ...options, lookUpFirst: true } });
		expect(uploads()).toHaveLength(count);
	},
);

test('a 413 says that the file is too large', async () => {
	sandbox.alwaysAnswer(html(413));
	expect((await scan(sample)).error?.description).toMatch(/too large(?!.*credential)/);
});

test("a scan's settings are read under yaraify_parameters too", async () => {
	sandbox.alwaysAnswer(
		ok({ yaraify_parameters: { clamav_scan: 0 }, static_results: [], clamav_results: [] }),
		'get_results',
	);
	expect((await scan(sample)).json).toMatchObject([{ matched: false, clamav_matches: null }]);
});

describe('the summary', () => {
	const today = () => new Date(Date.now()).toISOString().slice(0, 10);
	const matched = () =>
		`Matched in the scan of ${today()}: YARA win_paperkite; 1 non-public YARA rule; ClamAV Win.Trojan.PaperKite-1.`;

	test('names the matches, or what was not checked, or that the task is queued', async () => {
		const results = [
			await scan(sample),
			await scan({ data: inMemory('nothing') }, { options: { clamavScan: false } }),
			await scan(sample, { wait: false }),
		];
		expect(results.map(({ json }) => json[0].summary)).toEqual([
			matched(),
			`Nothing matched in the scan of ${today()}, which does not rule out a threat. ClamAV was not run.`,
			'The scan is still queued, so nothing is known yet.',
		]);
	});

	test('does not name a non-public rule that the token unmasks', async () => {
		expect(
			await engineWith({ catalogToken: CATALOG_TOKEN }).json('yaraify.file.lookUp', {
				hash: SAMPLE_SHA256,
			}),
		).toMatchObject([
			{ yara_matches: ['win_paperkite', 'win_paperkite_private'], summary: matched() },
		]);
	});
});
