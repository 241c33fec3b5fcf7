import { contentOf } from '../support/engine/engine';
import { engine, engineWith, pluck, sandbox } from '../support/engine/testBed';
import { html, json, says } from '../support/sandbox/replies';

const LIST = 'abuseChHunting.falsePositive.getAll';
const CREATE = 'abuseChHunting.collection.create';

test('the list as JSON gives entries with their id, newest first', async () => {
	sandbox.hunting.remove('https://good.example/a', { time_stamp: '2026-03-08 02:30:00 UTC' });
	const entries = await engine.json(LIST);
	expect(sandbox.requests).toMatchObject([
		{ service: 'hunting', body: { query: 'get_fplist', format: 'json' } },
	]);
	expect(entries[0]).toEqual({
		removal_id: '2',
		time_stamp: '2026-03-08T02:30:00.000Z',
		platform: 'ThreatFox',
		entry_type: 'url',
		entry_value: 'https://good.example/a',
		host: null,
		removed_by: 'admin',
		removal_notes: null,
	});
	expect(pluck(entries, 'host')).toEqual([null, '192.0.2.7']);
	expect(await engine.json(LIST, { output: 'raw', limit: 1 })).toEqual([
		{ removal_id: '2', ...sandbox.hunting.removals[1] },
	]);
});

test("the list as CSV is the service's file", async () => {
	const { items } = await engine.run(LIST, { format: 'csv' });
	expect(sandbox.bodies).toEqual([{ query: 'get_fplist', format: 'csv' }]);
	expect(items[0].binary?.data.mimeType).toBe('text/csv');
	expect(String(await contentOf(items[0]))).toMatch(/^# Sandbox[^]*"192\.0\.2\.7:443"/);
});

describe.each(['json', 'csv'])('as %s', (format) => {
	test('a wrong key, which comes as HTTP 200, is a credential error', async () => {
		const { error } = await engineWith({ authKey: 'wrong-key-77' }).run(LIST, { format });
		expect(error?.message).toBe('Hunting refused the Auth-Key');
		expect(JSON.stringify(error)).not.toContain('wrong-key-77');
		expect(sandbox.requests).toHaveLength(1);
	});

	test.each([html(), says('ok'), says('maintenance'), json({ error: 'entry_value' })])(
		'other answer %# is an error',
		async (reply) => {
			sandbox.alwaysAnswer(reply);
			expect((await engine.run(LIST, { format })).error?.message).toMatch(
				/^Hunting (sent|refused)/,
			);
		},
	);
});

test('Create Collection', async () => {
	const options = { description: '😀'.repeat(400), anonymous: true };
	expect(await engine.json(CREATE, { collectionName: ' Q1_phish-2.0 ', options })).toEqual([
		{ created: true, collection_name: 'Q1_phish-2.0', data: null },
	]);
	expect(sandbox.bodies).toEqual([
		{
			query: 'create_collection',
			collection_name: 'Q1_phish-2.0',
			description: options.description,
			anonymous: 1,
		},
	]);
});

test('a collection is not called created unless the service says so', async () => {
	sandbox.alwaysAnswer(html());
	await expect(engine.json(CREATE, { collectionName: 'a' })).rejects.toThrow('cannot be read');
});

test.each([
	[{ collectionName: 'two words' }, "'Collection Name' may hold only"],
	[
		{ collectionName: 'a', options: { description: 'x'.repeat(401) } },
		"'Description' must be at most 400",
	],
])('bad collection %# is refused before any request', async (parameters, message) => {
	await expect(engine.json(CREATE, parameters)).rejects.toThrow(message);
	expect(sandbox.requests).toEqual([]);
});

test.each([
	['stored', 1, 'unknown'],
	['illegal_collection_name', 3, undefined],
])(
	'under Retry On Fail, a collection answered with "%s" is sent %i time(s)',
	async (status, count, outcome) => {
		sandbox.alwaysAnswer(says(status));
		const { json } = await engine.run(
			'abuseChHunting.collection.create',
			{ collectionName: 'a' },
			{ onError: 'continueRegularOutput', retryOnFail: true, waitBetweenTries: 1 },
		);
		expect([sandbox.requests.length, pluck(pluck(json, 'details'), 'outcome')]).toEqual([
			count,
			[outcome],
		]);
	},
);
