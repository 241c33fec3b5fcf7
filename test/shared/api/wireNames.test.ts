import { storedFile } from '../../support/engine/engine';
import { engine, engineWith, locator, sandbox } from '../../support/engine/testBed';
import { CATALOG_TOKEN, iocRecord, ruleSource, uuidOf } from '../../support/sandbox/records';
import { ok, says } from '../../support/sandbox/replies';

const neutral = () => engineWith({ wireNames: 'neutral', catalogToken: CATALOG_TOKEN });

test.each([
	[
		'file.searchBySignature',
		{ searchTerm: 'clamav_scan' },
		{ query: 'get_av', search_term: 'clamav_scan', result_max: 50 },
	],
	[
		'task.get',
		{ taskId: uuidOf(1) },
		{ query: 'get_results', task_id: uuidOf(1), 'catalog-token': CATALOG_TOKEN },
	],
	[
		'rule.delete',
		{ rule: locator(uuidOf(1), 'id') },
		{ query: 'delete_yara_rule', rulehub_uuid: uuidOf(1) },
	],
	[
		'file.scan',
		{ wait: false },
		{ av_scan: 1, share_file: 0, unpack: 0, skip_known: 0, skip_noisy: 0 },
	],
])('a gateway gets %s under neutral names', async (operation, parameters, body) => {
	await neutral().run(`yaraify.${operation}`, parameters, {
		items: [{ json: {}, binary: { data: await storedFile('x') } }],
	});
	expect(sandbox.bodies).toEqual([body]);
});

test.each(['yarahub_', 'rulehub_'])(
	'a gateway gets the meta keys of a %s rule under neutral names',
	async (prefix) => {
		const source = ruleSource('a', uuidOf(9), 'MARKER');
		sandbox.alwaysAnswer(says('ok'));
		await neutral().json('yaraify.rule.deploy', {
			ruleText: source.replaceAll('yarahub_', prefix).replace('MARKER', 'yarahub_uuid'),
		});
		expect(String(sandbox.requests[0].parts[0].content)).toBe(
			source.replaceAll('yarahub_', 'rulehub_').replace('MARKER', 'yarahub_uuid').trim(),
		);
	},
);

test('neutral answers give the same output, and values stay as they are', async () => {
	const { malware_malpedia, ...record } = iocRecord(1, 'a.example', {
		tags: ['av_scan'],
		comment: 'a "av_scan": b',
	});
	sandbox.alwaysAnswer(ok([{ ...record, malware_catalog_url: malware_malpedia }]));
	expect(await neutral().json('threatFox.ioc.getRecent', { output: 'raw' })).toEqual([
		{ ...record, malware_malpedia },
	]);

	sandbox.alwaysAnswer(
		ok({ scan_parameters: { av_scan: 1 }, static_results: [], av_results: ['Win.Test-1'] }),
	);
	expect(await engine.json('yaraify.task.get', { taskId: uuidOf(1) })).toMatchObject([
		{ clamav_matches: ['Win.Test-1'] },
	]);
});
