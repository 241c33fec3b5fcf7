import { engine, engineWith, sandbox } from '../../support/engine/testBed';
import { html } from '../../support/sandbox/replies';
import { checkReadQueries, type Finding } from './check';

async function notable(using = engine) {
	const findings: Finding[] = [];
	sandbox.yaraify.scan('x', 'x', { identifier: 'mine' });
	await checkReadQueries(using, 'mine', (finding) => findings.push(finding));
	return findings.filter(({ outcome }) => outcome !== 'same' && outcome !== 'empty');
}

test('it calls each of the 54 reads once, and no write', async () => {
	expect(await notable()).toEqual([]);
	expect([
		sandbox.queries.length,
		new Set(sandbox.requests.map(({ service, query }) => service + query)).size,
	]).toEqual([54, 54]);
	expect(
		sandbox.queries.filter((query) =>
			/submit|create|generate|rescan|delete|^(yara_)?file$/.test(query),
		),
	).toEqual([]);
});

test('it reports a new field, a changed one and a failure', async () => {
	sandbox.hunting.remove('a.example', { severity: 1, time_stamp: 'yesterday' });
	sandbox.alwaysAnswer(html(), 'types');
	expect(await notable()).toEqual([
		{ query: 'types', outcome: 'failed', note: expect.stringContaining('HTML') },
		{
			query: 'get_fplist',
			outcome: 'differs',
			note: 'time_stamp has another form (string); new field severity',
		},
	]);
});

test('it stops at a refused key', async () => {
	await notable(engineWith({ authKey: 'wrong' }));
	expect(sandbox.requests).toHaveLength(1);
});
