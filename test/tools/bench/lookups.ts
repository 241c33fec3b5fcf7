import assert from 'node:assert/strict';

import { builtIn, ours } from '../../support/host/workflows';
import { iocRecord } from '../../support/sandbox/records';
import { ok } from '../../support/sandbox/replies';
import { compare, target, timed } from './measure';
import { CONCURRENCY, LATENCY_MS, ROUNDS, type Rig } from './rig';

const hosts = (count: number, distinct = count) =>
	Array.from({ length: count }, (_, at) => `host-${at % distinct}.example`);
const logRows = (values: string[]) => ({
	rows: values.map((host, line) => ({ line, host, action: 'allowed' })),
});
const splitRows = builtIn('Rows', 'splitOut', 1, { fieldToSplitOut: 'body.rows' });

function lookUp(parameters: object, options = {}) {
	return ours('Look Up', 'threatFox.indicator.lookUp', {
		...parameters,
		options: { maxConcurrency: CONCURRENCY, checkFalsePositives: false, ...options },
	});
}
const byField = (fieldName: string, options = {}) =>
	lookUp({ source: 'field', fieldName }, options);

function byHand(rig: Rig) {
	const parameters = [
		{ name: 'query', value: 'search_ioc' },
		{ name: 'search_term', value: '={{ $json.host }}' },
	];
	return rig.workflow(
		'query_status',
		splitRows,
		rig.httpRequest(rig.sandbox.credential.iocBaseUrl, { bodyParameters: { parameters } }),
	);
}

export async function rows(rig: Rig) {
	for (const host of hosts(25)) rig.sandbox.threatFox.add(host);
	const values = hosts(5000, 250);
	const http = await byHand(rig);
	const field = await rig.workflow('verdict', splitRows, byField('host'));
	const list = await rig.workflow('verdict', byField('body.hosts'));
	const expression = await rig.workflow(
		'verdict',
		splitRows,
		lookUp({ value: '={{ $json.host }}' }),
	);
	const result = await compare('5,000 log rows, 250 distinct', ROUNDS, {
		'HTTP Request': () => http(logRows(values), 5000),
		'By field name': () => field(logRows(values), 5000),
		'As one list': () => list({ hosts: values }, 5000),
		'By expression': () => expression(logRows(values), 5000),
	});
	for (const [name, times] of [
		['By field name', 8],
		['As one list', 12],
		['By expression', 1.5],
	] as const) {
		target(
			`${name}, times faster`,
			result['HTTP Request'].seconds / result[name].seconds,
			'at least',
			times,
		);
	}
	target('By field name, requests', result['By field name'].requests, 'exactly', 250);
	target('By field name, freeze in s', result['By field name'].freezeSeconds!, 'under', 1);
}

export async function distinct(rig: Rig) {
	const [http, list] = [await byHand(rig), await rig.workflow('verdict', byField('body.hosts'))];
	const field = await rig.workflow('verdict', splitRows, byField('host'));
	const result = await compare('1,000 distinct indicators', ROUNDS, {
		'HTTP Request': () => http(logRows(hosts(1000)), 1000),
		'By field name': () => field(logRows(hosts(1000)), 1000),
		'As one list': () => list({ hosts: hosts(1000) }, 1000),
	});
	const floor = LATENCY_MS / CONCURRENCY;
	for (const name of ['By field name', 'As one list'] as const)
		target(`${name}, times the floor of ${floor} s`, result[name].seconds / floor, 'under', 1.15);
}

function serveWeek({ sandbox }: Rig) {
	const week = Array.from({ length: 13_000 }, (_, at) =>
		iocRecord(1_900_000 + at, at % 2 ? `host-${at * 7}.example` : `https://site-${at}.example/a`, {
			threat_type_desc: 'x'.repeat(400),
		}),
	);
	sandbox.alwaysAnswer(ok(week.reverse()), 'get_iocs');
}

export async function feed(rig: Rig) {
	serveWeek(rig);
	const run = await rig.workflow('verdict', byField('body.hosts', { searchIn: 'recentFeed' }));
	const result = await compare('Against a recent feed of 13,000 IOCs', ROUNDS, {
		'10,000 indicators': () => run({ hosts: hosts(10_000) }, 10_000),
		'100,000 indicators': () => run({ hosts: hosts(100_000) }, 100_000),
	});
	target(
		'100,000, times 10,000',
		result['100,000 indicators'].seconds / result['10,000 indicators'].seconds,
		'under',
		12,
	);
	target('100,000, requests', result['100,000 indicators'].requests, 'exactly', 1);
}

/** n8n's server does not say when a silent poll ends, so this one runs in n8n-core, in this process. */
export async function poll(rig: Rig) {
	const { sandbox } = rig;
	serveWeek(rig);
	const { Engine } = await import('../../support/engine/engine.ts');
	const trigger = new Engine(sandbox.credential).trigger({ event: 'newIoc' });
	await trigger.poll();
	const fetchAlone = async () =>
		(
			await fetch(`${sandbox.credential.iocBaseUrl}/api/v1/`, {
				method: 'POST',
				body: '{"query":"get_iocs"}',
			})
		).json();
	const result = await compare('A poll of 13,000 IOCs with none new', 9, {
		'Fetch and parse alone': () => timed(sandbox, fetchAlone),
		Poll: () => timed(sandbox, async () => assert.equal(await trigger.poll(), null)),
	});
	target(
		'Poll, times fetch and parse',
		result.Poll.seconds / result['Fetch and parse alone'].seconds,
		'under',
		2,
	);
}
