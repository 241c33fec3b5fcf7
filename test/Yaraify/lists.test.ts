import { advanceClock, engine, pluck, sandbox } from '../support/engine/testBed';
import { hashOf, SAMPLE, SAMPLE_SHA256, SIMILARITY, uuidOf } from '../support/sandbox/records';
import { ok } from '../support/sandbox/replies';

const run = (operation: string, parameters = {}) => engine.json(`yaraify.${operation}`, parameters);

test.each([
	['searchByRule', 'get_yara', ' win_paperkite ', 'win_paperkite'],
	['searchBySignature', 'get_clamav', 'Win.Trojan.PaperKite-1', 'Win.Trojan.PaperKite-1'],
	['searchByImphash', 'get_imphash', SIMILARITY.imphash.toUpperCase(), SIMILARITY.imphash],
	['searchByTlsh', 'get_tlsh', SIMILARITY.tlsh, SIMILARITY.tlsh],
	['searchByTelfhash', 'get_telfhash', SIMILARITY.telfhash, SIMILARITY.telfhash],
	['searchByGimphash', 'get_gimphash', SIMILARITY.gimphash, SIMILARITY.gimphash],
	['searchByIconDhash', 'get_dhash_icon', SIMILARITY.dhash_icon, SIMILARITY.dhash_icon],
])('%s', async (operation, query, searchTerm, sent) => {
	expect(await run(`file.${operation}`, { searchTerm })).toMatchObject([
		{ sha256_hash: SAMPLE_SHA256, file_size: SAMPLE.length },
	]);
	expect(sandbox.requests).toMatchObject([
		{ service: 'yaraify', body: { query, search_term: sent, result_max: 50 } },
	]);
});

test('Return All asks for 1,000, and no hit gives no items', async () => {
	expect(await run('file.searchByRule', { searchTerm: 'none', returnAll: true })).toEqual([]);
	expect(sandbox.bodies[0].result_max).toBe(1000);
});

test.each([
	['file.searchByRule', { searchTerm: 'a', limit: 1001 }, "'Limit'"],
	['file.searchByImphash', { searchTerm: 'abc' }, "'Search Term' must be 32"],
	['file.searchByTlsh', { searchTerm: 'T1ABC' }, "'Search Term' must be 70"],
	['file.lookUp', { hash: 'g'.repeat(64) }, "'Hash'"],
	['file.download', { hash: 'a'.repeat(32) }, "'Hash' must be a whole SHA256"],
	['task.get', { taskId: 'latest' }, "'Task ID'"],
	['task.getAll', { identifier: ' ' }, "'Identifier'"],
])('%s refuses %j before any request', async (operation, parameters, message) => {
	await expect(run(operation, parameters)).rejects.toThrow(message);
	expect(sandbox.requests).toEqual([]);
});

test("Look Up merges all of a file's tasks", async () => {
	advanceClock(5000);
	sandbox.yaraify.scan(SAMPLE, 'again.txt', { unpack: 1, clamav_scan: 0 });
	const hash = hashOf('sha3-384', SAMPLE);
	expect(await run('file.lookUp', { hash })).toMatchObject([
		{
			found: true,
			task_id: uuidOf(2, 1),
			file_name: 'again.txt',
			sha256_hash: SAMPLE_SHA256,
			mime_type: 'text/plain',
			yara_matches: ['win_paperkite', 'inner_stage'],
			masked_match_count: 1,
			clamav_matches: ['Win.Trojan.PaperKite-1'],
		},
	]);
	expect(sandbox.bodies).toEqual([{ query: 'lookup_hash', search_term: hash }]);
});

test('Look Up tells an unknown file from one that is still queued', async () => {
	const hash = hashOf('md5', 'later');
	expect(await run('file.lookUp', { hash })).toEqual([{ found: false, hash }]);
	sandbox.yaraify.scanMs = Infinity;
	sandbox.yaraify.scan('later');
	expect(await run('file.lookUp', { hash })).toMatchObject([
		{ found: true, task_status: 'queued', matched: null },
	]);
});

test('an identifier is created, and lists its tasks', async () => {
	const [{ identifier }] = await run('identifier.create');
	expect(await run('task.getAll', { identifier })).toEqual([]);
	sandbox.yaraify.scan('one', 'one.txt', { identifier });
	sandbox.yaraify.scanMs = Infinity;
	sandbox.yaraify.scan('two', 'two.txt', { identifier });
	expect(pluck(await run('task.getAll', { identifier }), 'task_status')).toEqual([
		'queued',
		'processed',
	]);
	expect(await run('task.getAll', { identifier, options: { taskStatus: 'processed' } })).toEqual([
		{
			task_id: uuidOf(2, 1),
			task_status: 'processed',
			file_name: 'one.txt',
			sha256_hash: hashOf('sha256', 'one'),
			md5_hash: hashOf('md5', 'one'),
		},
	]);
	expect([sandbox.bodies[0], sandbox.bodies[3]]).toEqual([
		{ query: 'generate_identifier' },
		{ query: 'list_tasks', identifier: 'sandbox-identifier-1', task_status: 'processed' },
	]);
});

test('an identifier may come under data', async () => {
	sandbox.alwaysAnswer(ok({ identifier: 'nested' }));
	expect(await run('identifier.create')).toEqual([{ identifier: 'nested' }]);
});
