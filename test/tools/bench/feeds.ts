import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';

import { ours } from '../../support/host/workflows';
import { manyIocs } from '../../support/sandbox/bulk';
import { bytes, ok } from '../../support/sandbox/replies';
import { ThreatFoxService } from '../../support/sandbox/threatFox';
import { byField, byHand, hosts, logRows, RESULTS_AND_HITS } from './lookups';
import { compare, target, tenfold, timed, type Sample } from './measure';
import { ROUNDS, type Rig } from './rig';

const WEEK = 13_000;
/** The most items that one input may give. */
const MAX_ITEMS = 100_000;

/** Each output, and a key that its items have. */
const OUTPUTS: Record<string, [parameters: object, key: string, oneItem?: true]> = {
	'Limit 1': [{ limit: 1 }, 'ioc', true],
	Simplified: [{ limit: MAX_ITEMS }, 'ioc'],
	Raw: [{ output: 'raw', limit: MAX_ITEMS }, 'ioc'],
	'Selected Fields': [{ output: 'fields', fields: ['ioc'], limit: MAX_ITEMS }, 'ioc'],
	Blocklist: [{ output: 'blocklist' }, 'ips', true],
	'Text List': [{ output: 'list', listFormat: 'rpz' }, 'text', true],
	STIX: [{ output: 'stix' }, 'type', true],
	MISP: [{ output: 'misp' }, 'Event', true],
};

export async function week(rig: Rig) {
	const measure = async (count: number, rounds: number) => {
		rig.sandbox.alwaysAnswer(ok(manyIocs(count, 7).reverse()), 'get_iocs');
		const contenders: Record<string, () => Promise<Sample>> = {};
		for (const [name, [parameters, key, oneItem]] of Object.entries(OUTPUTS)) {
			const run = await rig.workflow(key, ours('Recent', 'threatFox.ioc.getRecent', parameters));
			contenders[name] = () => run({}, oneItem ? 1 : Math.min(count, MAX_ITEMS));
		}
		return await compare(
			`${count.toLocaleString('en-US')} IOCs in every output`,
			rounds,
			contenders,
		);
	};
	tenfold(Object.keys(OUTPUTS), await measure(WEEK, ROUNDS), await measure(10 * WEEK, 1));
}

export async function fullExport(rig: Rig) {
	const { sandbox, n8n } = rig;
	// None is too old to act on, so every one counts.
	const service = Object.assign(new ThreatFoxService(), { iocs: manyIocs(115_000, 85) });
	const zip = bytes(await service.fullExport());
	const recent = [1, 7].map((days) => ok(service.iocs.slice((-days * WEEK) / 7)));
	sandbox.fault = ({ query, body }) =>
		({ 'full.json.zip': zip, get_iocs: recent[body.days === 1 ? 0 : 1] })[query];

	// n8n keeps a copy for each address, so a first run needs a new one.
	let addresses = 100;
	const newAddress = () =>
		n8n.api.useCredential({
			...sandbox.credential,
			iocBaseUrl: `${sandbox.url}/threatfox/sandbox-${++addresses}`,
		});
	const lookUpIn = (searchIn: string) =>
		rig.workflow(RESULTS_AND_HITS, byField('body.hosts', { searchIn }));
	const list = ours('List', 'threatFox.ioc.getAll', {
		output: 'list',
		listFormat: 'domains',
		minEntries: 46_000,
	});
	// From the last week's IOCs on, so that the export and the recent feed list the same 2,600.
	const body = { hosts: hosts(115_000 - WEEK + 100_000).slice(-100_000) };
	const http = await byHand(rig);
	const inFeed = await lookUpIn('recentFeed');
	let run = inFeed;
	await inFeed({ hosts: hosts(1) }, 1, 0);

	const result = await compare('An export of 115,000 IOCs', ROUNDS, {
		'HTTP Request, 1,000 indicators': () => http(logRows(hosts(1000)), 1000),
		'100,000 indicators, first run': async () =>
			(await newAddress(), (run = await lookUpIn('fullExport')))(body, 100_000, 2600),
		'The same again': () => run(body, 100_000, 2600),
		'With 20,000 hits': () => run({ hosts: hosts(100_000) }, 100_000, 20_000),
		'With 2,600 hits, against the recent feed': () => inFeed(body, 100_000, 2600),
		'A domain list, first pull': async () =>
			(await newAddress(), (run = await rig.workflow('text', list)))({}, 1),
		'Pulled again': () => run({}, 1),
	});
	await n8n.api.useCredential(sandbox.credential);

	const [byHttp, first, again, manyHits, recentFeed, pull, pullAgain] = Object.values(result);
	target(
		'First run, times faster for each indicator',
		(byHttp.seconds * 100) / first.seconds,
		'at least',
		30,
	);
	target('First run, requests (the export and one top-up)', first.requests, 'exactly', 2);
	target('Again, times the recent feed', again.seconds / recentFeed.seconds, 'under', 1.3);
	target('Again, and pulled again, requests', again.requests + pullAgain.requests, 'exactly', 0);
	target('Pulled again, share of the first pull', pullAgain.seconds / pull.seconds, 'under', 0.2);
	target(
		'Longest freeze in s',
		Math.max(...[first, again, manyHits, pull, pullAgain].map((sample) => sample.freezeSeconds!)),
		'under',
		1,
	);
	const script = ['--expose-gc', '--import', 'tsx', require.resolve('../../soak/exportMemory')];
	const { heldMb } = JSON.parse(execFileSync(process.execPath, script, { encoding: 'utf8' }));
	target('Memory held between runs, in MB', heldMb, 'under', 100);
}

/** n8n's server does not say when a silent poll ends, so this one runs in n8n-core, in this process. */
export async function poll({ sandbox }: Rig) {
	sandbox.alwaysAnswer(ok(manyIocs(WEEK, 7).reverse()), 'get_iocs');
	const { Engine } = await import('../../support/engine/engine.ts');
	const trigger = new Engine(sandbox.credential).trigger({ event: 'newIoc' });
	await trigger.poll();
	const request = { method: 'POST', body: '{"query":"get_iocs"}' };
	const fetchAlone = async () =>
		(await fetch(`${sandbox.credential.iocBaseUrl}/api/v1/`, request)).json();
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
