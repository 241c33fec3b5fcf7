import { builtIn, ours, type WorkflowNode } from '../../support/host/workflows';
import { THREATFOX_ALONE } from '../../support/lookUp';
import { hashOf } from '../../support/sandbox/records';
import { compare, target, tenfold } from './measure';
import { CONCURRENCY, LATENCY_MS, ROUNDS, type Rig } from './rig';

export const hosts = (count: number, distinct = count) =>
	Array.from({ length: count }, (_, at) => `host-${at % distinct}.example`);
export const logRows = (values: string[]) => ({
	rows: values.map((host, line) => ({
		line,
		host,
		hash: hashOf('sha256', host),
		action: 'allowed',
	})),
});
const splitRows = builtIn('Rows', 'splitOut', 1, { fieldToSplitOut: 'body.rows' });

const LOOK_UP_OPTIONS = {
	maxConcurrency: CONCURRENCY,
	checkFalsePositives: false,
	maxRunLookups: 100_000,
};

function lookUp(parameters: object, options = {}) {
	return ours('Look Up', 'abuseCh.indicator.lookUp', {
		...THREATFOX_ALONE,
		...parameters,
		options: { ...LOOK_UP_OPTIONS, ...options },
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
	const { threatFox, urlhaus, bazaar } = rig.sandbox;
	for (const host of hosts(25)) {
		threatFox.add(host);
		urlhaus.add(`http://${host}/a.exe`);
		bazaar.add(host);
	}
	// Of the 5,000 rows, 500 hit.
	const through = async (node: WorkflowNode, counts: Record<string, number>) => {
		const run = await rig.workflow(Object.keys(counts), splitRows, node);
		const body = logRows(hosts(5000, 250));
		return () => run(body, ...Object.values(counts));
	};
	const [HOST, verdicts] = ['={{ $json.host }}', { verdict: 5000, first_seen: 500 }];
	const asking = (operation: string, parameters: object) =>
		ours('Ask', operation, { ...parameters, options: { maxConcurrency: CONCURRENCY } });
	const result = await compare('5,000 log rows, 250 distinct', ROUNDS, {
		'Look Up, by field name': await through(byField('host'), verdicts),
		'Look Up, with One Result per Item': await through(
			lookUp({ source: 'field', fieldName: 'host', summarize: true }),
			{ verdict: 5000, last_seen: 500 },
		),
		'Look Up, by a bare expression': await through(lookUp({ value: HOST }), verdicts),
		"ThreatFox's Search": await through(asking('threatFox.ioc.search', { searchTerm: HOST }), {
			ioc: 500,
		}),
		"URLhaus's Get by Host": await through(asking('urlhaus.url.getByHost', { host: HOST }), {
			url: 500,
		}),
		"MalwareBazaar's Get": await through(
			asking('malwareBazaar.sample.get', { hash: '={{ $json.hash }}' }),
			{ found: 5000, sha256_hash: 500 },
		),
	});
	for (const [name, { seconds, freezeSeconds }] of Object.entries(result)) {
		target(`${name}, times the floor`, seconds / floorOf(250), 'under', 1.4);
		target(`${name}, freeze in s`, freezeSeconds!, 'under', 0.15);
	}

	const http = await byHand(rig);
	const slow = await compare('The same rows, with an expression that n8n must evaluate', 1, {
		'HTTP Request': () => http(logRows(hosts(5000, 250)), 5000),
		'Look Up': await through(lookUp({ value: '={{ $json.host.trim() }}' }), verdicts),
	});
	target(
		'Look Up, times faster',
		slow['HTTP Request'].seconds / slow['Look Up'].seconds,
		'at least',
		1.8,
	);

	const field = await rig.workflow(RESULTS_AND_HITS, splitRows, byField('host'));
	const larger = await compare('50,000 log rows, 2,500 distinct', 1, {
		'Look Up, by field name': () => field(logRows(hosts(50_000, 2500)), 50_000, 500),
	});
	tenfold(Object.keys(larger), result, larger);
}

export async function distinct(rig: Rig) {
	const run = await rig.workflow('verdict', splitRows, byField('host'));
	const measure = (count: number) =>
		compare(`${count.toLocaleString('en-US')} distinct indicators`, 1, {
			'Look Up': () => run(logRows(hosts(count)), count),
		});
	const result = await measure(1000);
	target('Look Up, times the floor', result['Look Up'].seconds / floorOf(1000), 'under', 1.2);
	tenfold(['Look Up'], result, await measure(10_000));
}
