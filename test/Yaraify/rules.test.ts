import { contentOf, storedFile } from '../support/engine/engine';
import {
	advanceClock,
	engine,
	engineWith,
	itemsOf,
	locator,
	pluck,
	sandbox,
} from '../support/engine/testBed';
import { archive } from '../support/fixtures/archives';
import { CATALOG_TOKEN, ruleSource, uuidOf } from '../support/sandbox/records';
import { bytes, html, says } from '../support/sandbox/replies';
import { zipOf } from '../support/sandbox/zip';

const run = (operation: string, parameters = {}) =>
	engine.json(`yaraify.rule.${operation}`, parameters);
const source = ruleSource('my_rule', uuidOf(9));
const fromFile = async (content: Buffer | string) =>
	engine.json(
		'yaraify.rule.deploy',
		{ source: 'binary' },
		{ items: [{ json: {}, binary: { data: await storedFile(content) } }] },
	);

test('recent rules include classified ones, without the word in every field', async () => {
	expect(await run('getRecent')).toMatchObject([
		{
			yarahub_uuid: uuidOf(2),
			classified: true,
			rule_name: null,
			date: null,
			yarahub_rule_sharing_tlp: 'TLP:AMBER',
		},
		{ yarahub_uuid: uuidOf(1), classified: false, rule_name: 'win_paperkite', date: '2026-01-15' },
	]);
	expect(sandbox.bodies).toEqual([{ query: 'recent_yararules' }]);
});

test('a rule is deployed, listed, picked, downloaded and deleted', async () => {
	expect(await run('deploy', { ruleText: source })).toEqual([
		{ deployed: true, rule_name: 'my_rule', yarahub_uuid: uuidOf(9) },
	]);
	expect(sandbox.requests[0].parts).toMatchObject([{ name: 'yara_file', fileName: 'my_rule.yar' }]);
	expect(pluck(await run('getAll'), 'rule_name')).toEqual(['win_paperkite', 'my_rule']);
	expect(await engine.dropdown('yaraify', 'searchOwnRules', {}, 'MY_')).toMatchObject({
		results: [{ name: 'my_rule', value: uuidOf(9) }],
	});

	const rule = locator(uuidOf(9), 'list');
	expect(await run('download', { rule })).toEqual([
		{ found: true, yarahub_uuid: uuidOf(9), rule_text: source.trim() },
	]);
	expect(await run('delete', { rule })).toEqual([{ deleted: true, yarahub_uuid: uuidOf(9) }]);
	expect(await run('download', { rule })).toEqual([
		{ found: false, yarahub_uuid: uuidOf(9), reason: expect.stringContaining('TLP:WHITE') },
	]);
	expect(sandbox.bodies.slice(2, 5)).toEqual([
		{ query: 'show_deployed_yara_rules' },
		{ query: 'get_yara_rule', uuid: uuidOf(9) },
		{ query: 'delete_yara_rule', yarahub_uuid: uuidOf(9) },
	]);
});

test('a file with a BOM, CRLF, an import, tags and decoys is one rule', async () => {
	const clean = `import "pe"\n// rule x {\n/* rule y { */\n${ruleSource('my_rule : one two', uuidOf(9), 'rule x {')}`;
	expect(await fromFile(`\uFEFF${clean.replaceAll('\n', '\r\n')}`)).toMatchObject([
		{ rule_name: 'my_rule' },
	]);
	expect(String(sandbox.requests[0].parts[0].content)).toBe(clean);
});

test('every missing or malformed meta key is named at once, before any request', async () => {
	const ruleText = source
		.replace('2026-01-15', '2026-02-30')
		.replace(/.*yarahub_license.*/, '')
		.replace('TLP:WHITE', 'white')
		.replace('-4000-', '-1000-');
	const { error } = await engine.run('yaraify.rule.deploy', { ruleText });
	expect(error?.message).toBe("'Rule Text' has missing or malformed meta keys");
	expect(error?.description?.match(/\w+(?= (is missing|must be))/g)).toEqual([
		'date',
		'yarahub_uuid',
		'yarahub_license',
		'yarahub_rule_matching_tlp',
	]);
	expect(sandbox.requests).toEqual([]);
});

test('a file that is not UTF-8 and a bad UUID are refused before any request', async () => {
	await expect(fromFile(Buffer.from(`\uFEFF${source}`, 'utf16le'))).rejects.toThrow('not UTF-8');
	await expect(run('delete', { rule: locator('my_rule', 'id') })).rejects.toThrow(
		"'Rule' must be a UUID",
	);
	expect(sandbox.requests).toEqual([]);
});

test.each([
	html(),
	bytes('Service unavailable: rule condition'),
	says('illegal_uuid'),
	says('error', 'syntax error'),
])('answer %# is neither a rule nor done', async (reply) => {
	sandbox.alwaysAnswer(reply);
	const rule = locator(uuidOf(1), 'id');
	await expect(run('download', { rule })).rejects.toThrow('YARAify');
	await expect(run('delete', { rule })).rejects.toThrow('YARAify');
	await expect(run('deploy', { ruleText: source })).rejects.toThrow('YARAify');
});

describe('Download All', () => {
	test('gives the zip, or one item a rule, and sends neither secret', async () => {
		sandbox.alwaysAnswer(bytes(archive('rules')));
		const { items } = await engineWith({ catalogToken: CATALOG_TOKEN }).run(
			'yaraify.rule.downloadAll',
		);
		expect(await contentOf(items[0])).toEqual(archive('rules'));
		expect(await run('downloadAll', { extract: true })).toEqual([
			{ file_name: 'rules/first.yar', rule_text: 'rule first { condition: true }\n' },
			{
				file_name: 'rules/second.yar',
				rule_text: '// Größe\r\nrule second { condition: false }\r\n',
			},
		]);
		expect(sandbox.requests).toMatchObject([{ method: 'GET', service: 'rules' }]);
		expect(JSON.stringify(sandbox.requests)).not.toMatch(/auth-key|catalog-token/i);
	});

	test('fetches once in 5 minutes across runs, and tries again a minute after a failure', async () => {
		sandbox.failNext(html());
		await expect(run('downloadAll')).rejects.toThrow('HTML page');
		advanceClock(60_000);
		await Promise.all([
			run('downloadAll'),
			engine.json('yaraify.rule.downloadAll', {}, { items: itemsOf([1, 2]) }),
		]);
		advanceClock(240_000);
		await run('downloadAll');
		expect(sandbox.requests).toHaveLength(2);
		advanceClock(61_000);
		await run('downloadAll');
		expect(sandbox.requests).toHaveLength(3);
	});
});

test.each([
	[
		'meta:',
		'meta:\n\t\tversion = 1.0',
		/: version must be text in quotes, a whole number, true or false\.$/,
	],
	['meta:', 'meta:\n\t\tnote = """a\nb"""', /: note must be text in quotes/],
	['strings:', 'date = "2026-01-16"\n\tstrings:', /: date is there 2 times/],
	['date = ', 'date\u00A0= ', /Line 5 has a no-break/],
])('a rule with %j changed to %j gets a message that names the cause', async (from, to, cause) => {
	await expect(run('deploy', { ruleText: source.replace(from, to) })).rejects.toThrow(cause);
	expect(sandbox.requests).toEqual([]);
});

test('several missing keys come as a list', async () => {
	const { error } = await engine.run('yaraify.rule.deploy', {
		ruleText: 'rule a { condition: true }',
	});
	expect(error?.description?.split('<br>- ')).toHaveLength(7);
});

test('a rule that the service cannot compile gets advice that fits', async () => {
	sandbox.alwaysAnswer(says('error', 'line 12: undefined identifier "pe"'));
	await expect(run('deploy', { ruleText: source })).rejects.toThrow(
		/undefined identifier.*compiles with yara/,
	);
});

test('a damaged archive is an error and is not kept, and an odd entry name costs nothing', async () => {
	const zip = await zipOf([
		['../odd\\name.yar', source],
		['plain.yar', source],
	]);
	sandbox.failNext(bytes(Buffer.from(zip).fill(0, 70, 90)), bytes(zip));
	await expect(run('downloadAll')).rejects.toThrow('damaged');
	advanceClock(60_000);
	expect(await run('downloadAll', { extract: true })).toHaveLength(2);
});
