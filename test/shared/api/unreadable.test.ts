import { CONTINUE, engine, pluck, sandbox, warnings } from '../../support/engine/testBed';
import { THREATFOX_ALONE } from '../../support/lookUp';
import { iocRecord, removalRecord } from '../../support/sandbox/records';
import { ok } from '../../support/sandbox/replies';

const bad = { id: '9', ioc: null };
const good = (id: number) => iocRecord(id, `host-${id}.example`);
const lookUp = async (value: string, options = {}) =>
	(
		await engine.run('abuseCh.indicator.lookUp', { ...THREATFOX_ALONE, value, options }, CONTINUE)
	).json.map((item) => item.verdict ?? item.error);

test.each([bad, null, 'text', { ...good(1), id: 'x' }])(
	'%j is left out of a list, and logged',
	async (record) => {
		sandbox.alwaysAnswer(ok([good(1), record, good(2)]));
		expect(pluck(await engine.json('threatFox.ioc.getRecent'), 'id')).toEqual(['1', '2']);
		expect(warnings()).toEqual([expect.stringContaining('1 of 3 records cannot be read')]);
	},
);

test.each(['blocklist', 'list', 'stix', 'misp'])('%s reports it', async (output) => {
	sandbox.alwaysAnswer(ok([good(1), bad, good(2)]), 'get_iocs');
	const items = await engine.json('threatFox.ioc.getRecent', { output, listFormat: 'domains' });
	expect(JSON.stringify(items)).toMatch(/The record cannot be read/);
});

test('when most records are unreadable, the answer is an error', async () => {
	sandbox.alwaysAnswer(ok([good(1), bad, bad]));
	await expect(engine.json('threatFox.ioc.getRecent')).rejects.toThrow('2 of 3 records');
});

test('a trigger goes on, and emits the record once it can be read', async () => {
	const trigger = engine.trigger({});
	await trigger.poll();
	sandbox.alwaysAnswer(ok([...sandbox.threatFox.iocs, good(1), bad]));
	expect(pluck(await trigger.poll(), 'id')).toEqual(['1']);
	sandbox.alwaysAnswer(ok([...sandbox.threatFox.iocs, good(1), good(9)]));
	expect(pluck(await trigger.poll(), 'id')).toEqual(['9']);
});

test('in a search for one indicator it is an error, unless another record lists that', async () => {
	sandbox.alwaysAnswer(ok([good(1), bad, good(2)]), 'search_ioc');
	expect(await lookUp('host-1.example other.example')).toEqual([
		'listed',
		'ThreatFox sent a record that cannot be read',
	]);
});

test('in the recent feed it costs only itself', async () => {
	sandbox.alwaysAnswer(ok([good(1), bad, good(2)]), 'get_iocs');
	expect(await lookUp('host-1.example other.example', { searchIn: 'recentFeed' })).toEqual([
		'listed',
		'not_listed',
	]);
});

test('an unreadable removal stops neither Look Up nor the trigger', async () => {
	const trigger = engine.trigger({ event: 'newFalsePositive' });
	await trigger.poll();
	sandbox.hunting.removals.push(removalRecord('a.example', { entry_value: 5 }));
	sandbox.hunting.remove('c2.example');
	expect(pluck(await trigger.poll(), 'removal_id')).toEqual(['3']);
	expect(await lookUp('c2.example 192.0.2.1')).toEqual(['false_positive', 'listed']);
});

test.each([
	['yaraify.file.searchByRule', { searchTerm: 'a' }, { sha256_hash: 'ab' }],
	['yaraify.rule.getRecent', {}, { yarahub_uuid: 'a' }],
	['yaraify.task.getAll', { identifier: 'a' }, { task_id: 'a', task_status: 'queued' }],
	['malwareBazaar.sample.getRecent', {}, { sha256_hash: 'ab'.repeat(32) }],
])('%s leaves one out too', async (operation, parameters, record) => {
	sandbox.alwaysAnswer(ok([record, {}]));
	expect(await engine.json(operation, parameters)).toMatchObject([record]);
});
