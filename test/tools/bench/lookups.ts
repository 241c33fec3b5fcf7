import { builtIn, ours } from '../../support/host/workflows';
import { compare, target, tenfold } from './measure';
import { CONCURRENCY, LATENCY_MS, ROUNDS, type Rig } from './rig';

export const hosts = (count: number, distinct = count) =>
	Array.from({ length: count }, (_, at) => `host-${at % distinct}.example`);
export const logRows = (values: string[]) => ({
	rows: values.map((host, line) => ({ line, host, action: 'allowed' })),
});
const splitRows = builtIn('Rows', 'splitOut', 1, { fieldToSplitOut: 'body.rows' });

function lookUp(parameters: object, options = {}) {
	return ours('Look Up', 'threatFox.indicator.lookUp', {
		...parameters,
		options: { maxConcurrency: CONCURRENCY, checkFalsePositives: false, ...options },
	});
}
/** Every result has the first key, and only a hit the second. */
export const RESULTS_AND_HITS = ['verdict', 'first_seen'];
export const byField = (fieldName: string, options = {}) =>
	lookUp({ source: 'field', fieldName }, options);

export function byHand(rig: Rig) {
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

const floorOf = (requests: number) => (requests * LATENCY_MS) / CONCURRENCY / 1000;

export async function rows(rig: Rig) {
	for (const host of hosts(25)) rig.sandbox.threatFox.add(host);
	const runs = {
		'By field name': await rig.workflow('verdict', splitRows, byField('host')),
		'By a bare expression': await rig.workflow(
			'verdict',
			splitRows,
			lookUp({ value: '={{ $json.host }}' }),
		),
		'By another expression': await rig.workflow(
			'verdict',
			splitRows,
			lookUp({ value: '={{ $json.host.trim() }}' }),
		),
		'n8n without a lookup': await rig.workflow('host', splitRows),
	};
	const contenders = (count: number) => {
		const body = logRows(hosts(count, count / 20));
		return Object.fromEntries(
			Object.entries(runs).map(([name, run]) => [name, () => run(body, count)]),
		);
	};
	const http = await byHand(rig);
	const result = await compare<string>('5,000 log rows, 250 distinct', ROUNDS, {
		'HTTP Request': () => http(logRows(hosts(5000, 250)), 5000),
		...contenders(5000),
	});
	const [field, bare, other] = Object.keys(runs);
	for (const name of [field, bare])
		target(`${name}, times the floor`, result[name].seconds / floorOf(250), 'under', 1.5);
	target(
		`${other}, times faster`,
		result['HTTP Request'].seconds / result[other].seconds,
		'at least',
		1.8,
	);
	tenfold(
		[field, bare, other],
		result,
		await compare('50,000 log rows, 2,500 distinct', 1, contenders(50_000)),
	);
}

export async function distinct(rig: Rig) {
	const [http, field] = [
		await byHand(rig),
		await rig.workflow('verdict', splitRows, byField('host')),
	];
	const result = await compare('1,000 distinct indicators', ROUNDS, {
		'HTTP Request': () => http(logRows(hosts(1000)), 1000),
		'Look Up': () => field(logRows(hosts(1000)), 1000),
	});
	target('Look Up, times the floor', result['Look Up'].seconds / floorOf(1000), 'under', 1.2);
	const larger = await compare('10,000 distinct indicators', 1, {
		'Look Up': () => field(logRows(hosts(10_000)), 10_000),
	});
	tenfold(['Look Up'], result, larger);
}
