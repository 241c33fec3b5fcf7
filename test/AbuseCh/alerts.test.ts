import { NodeHelpers, type IDataObject, type INodeTypeDescription } from 'n8n-workflow';

import { workflowWith, type RunOptions } from '../support/engine/engine';
import { nodeTypes } from '../support/engine/nodeTypes';
import { CONTINUE, EACH, engine, itemsOf, pluck, sandbox } from '../support/engine/testBed';
import { hashOf } from '../support/sandbox/records';
import { says } from '../support/sandbox/replies';
import {
	BEACON,
	C2,
	INBOUND_ATTEMPT,
	SERVER,
	VENDOR_EVENTS,
	WORKSTATION,
} from './log/vendorEvents';

const LOOK_UP = 'abuseCh.indicator.lookUp';

const lookUp = async (body: unknown, parameters = {}) => {
	const items = [{ json: { body } as IDataObject }];
	return (await engine.json(LOOK_UP, { source: 'item', ...parameters }, { items }))[0];
};
const sent = () => JSON.stringify(pluck(sandbox.requests, 'body'));

describe('direction and asset', () => {
	test.each(Object.entries(VENDOR_EVENTS))(
		"tell %s's beacon from an inbound attempt",
		async (_, eventOf) => {
			const outbound = { verdict: 'listed', direction: 'outbound', asset: WORKSTATION };
			expect(await lookUp(eventOf(BEACON))).toMatchObject({
				...outbound,
				listed: [outbound],
				text: expect.stringContaining('outbound from 10(.)0(.)0(.)5'),
			});
			expect(await lookUp(eventOf(INBOUND_ATTEMPT))).toMatchObject({
				...{ verdict: 'listed', direction: 'inbound', asset: SERVER },
				text: expect.not.stringContaining('rewritten'),
			});
			expect(sent()).not.toMatch(/corp\.example|10\.0\.0/);
		},
	);

	test.each<[object, string, string | null]>([
		[{ EventID: 4624, IpAddress: C2, IpPort: '51234' }, 'listed', 'inbound'],
		[{ src_ip: C2, src_port: 443, dest_ip: WORKSTATION, dest_port: 51234 }, 'listed', 'outbound'],
		[{ remote_ip: C2, remote_port: 443 }, 'listed', 'outbound'],
		[{ remote_ip: C2 }, 'listed', null],
		[{ ip: C2, port: 443 }, 'listed', null],
		[{ src_ip: '192.0.2.15', src_port: 51234 }, 'related', null],
		[{ dest_ip: C2, dest_port: 22 }, 'related', null],
		[{ a: [{ src_ip: C2 }, { QueryName: 'c2.example' }] }, 'listed', 'outbound'],
		[
			{ dest_ip: '10.0.0.8', dest_port: 8080, host: 'files.example', uri: '/u/a.exe' },
			'listed',
			'outbound',
		],
	])('%j is %s and %s', async (event, verdict, direction) => {
		expect(await lookUp(event)).toMatchObject({ verdict, direction });
	});

	test('come with a field that is named, too', async () => {
		const event = { src_ip: C2, dest_ip: SERVER };
		expect(await lookUp(event, { source: 'field', fieldName: 'body.src_ip' })).toMatchObject({
			direction: 'inbound',
			asset: SERVER,
		});
	});
});

test('the summary names the values that were removed', async () => {
	sandbox.hunting.remove('cleared.example');
	expect(await lookUp('cleared.example other.example')).toMatchObject({
		false_positives: ['cleared.example'],
		not_listed: ['other.example'],
	});
});

describe("the run's budget", () => {
	const run = (values: string[], options = {}) =>
		engine.json(LOOK_UP, { value: EACH, options }, { items: itemsOf(values) });
	const PAST = expect.stringContaining('Max Run Lookups');

	test('sends 500 hosts, and matches the rest against the downloaded lists', async () => {
		const hosts = Array.from({ length: 520 }, (_, at) => `host-${at}.example`);
		const results = await run([
			...hosts,
			hosts[0],
			'c2.example',
			'http://198.51.100.77:8080/bin.sh',
		]);
		expect(new Set(sent().match(/[\w-]+\.example|198\.51/g)).size).toBe(500);
		expect(pluck(results, 'caveat')?.filter(Boolean)).toHaveLength(22);
		expect(results.slice(-4)).toMatchObject([
			{
				verdict: 'not_listed',
				complete: true,
				caveat: PAST,
				text: expect.stringContaining('online now'),
			},
			{ verdict: 'not_listed', complete: true, caveat: null },
			{ verdict: 'listed', listed_by: ['threatfox'], caveat: PAST },
			{ verdict: 'listed', listed_by: ['urlhaus'], caveat: PAST },
		]);
	});

	test('leaves a further hash unchecked unless the lists have it', async () => {
		const [known, unknown] = ['ab'.repeat(32), hashOf('sha256', 'unknown')];
		expect(await run(['a.example', known, unknown], { maxRunLookups: 1 })).toMatchObject([
			{ verdict: 'not_listed' },
			{ verdict: 'listed', caveat: PAST },
			{ verdict: 'incomplete', unchecked: [{ name: unknown, reason: 'over_budget' }] },
		]);
		expect(sent()).not.toMatch(new RegExp(`${known}|${unknown}`));
	});

	test('downloads nothing while it lasts', async () => {
		await run(['a.example', 'b.example'], { maxRunLookups: 2 });
		expect(pluck(sandbox.requests, 'query')).not.toContain('full.json.zip');
	});
});

describe('Branch by Verdict', () => {
	const VALUES = [
		'c2.example',
		'fine.example',
		`${C2}:22`,
		'https://bit.ly/a',
		'10.0.0.1',
		'no value',
	];
	/** The input items that left by each output. */
	async function outputsOf(parameters: object, settings: RunOptions, values = VALUES) {
		const items = itemsOf(values);
		const { resultData } = await engine.run(
			LOOK_UP,
			{ value: EACH, branch: true, ...parameters },
			{ items, ...settings },
		);
		return resultData.runData.Node[0].data!.main.map((output) =>
			output!.map(({ pairedItem }) => (pairedItem as { item: number }).item),
		);
	}

	test.each([{}, { summarize: false }, { summarize: false, options: { outputField: 'intel' } }])(
		'gives Review, Listed and Nothing Listed with %j',
		async (parameters) => {
			expect(await outputsOf(parameters, CONTINUE)).toEqual([[2, 3, 5], [0], [1, 4]]);
			const withErrorOutput = await outputsOf(parameters, { onError: 'continueErrorOutput' });
			expect(withErrorOutput).toEqual([[2, 3], [0], [1, 4], [5]]);
		},
	);

	test('sends an item that is only partly checked to Review', async () => {
		const parameters = { summarize: false, options: { outputField: 'intel' } };
		expect(await outputsOf(parameters, CONTINUE, ['fine.example, nonsense'])).toEqual([
			[0],
			[],
			[],
		]);
		sandbox.alwaysAnswer(says('unknown_auth_key'), 'search_ioc');
		expect(await outputsOf({}, CONTINUE, ['fine.example'])).toEqual([[0], [], []]);
	});

	test('gives an AI agent its answer all the same', async () => {
		const answer = await engine.json(
			LOOK_UP,
			{ value: 'fine.example', branch: true },
			{ asTool: true },
		);
		expect(JSON.stringify(answer)).toContain('not_listed');
	});

	test.each([
		['indicator', 'lookUp', true, ['Review', 'Listed', 'Nothing Listed']],
		['log', 'hunt', true, ['Review', 'Listed', 'Nothing Listed']],
		['indicator', 'lookUp', false, [undefined]],
		['indicator', 'extract', true, [undefined]],
	])('names the outputs of %s %s, switched to %s', (resource, operation, branch, names) => {
		const { workflow, node } = workflowWith('abuseCh', { resource, operation, branch });
		const description = nodeTypes.getByName(node.type).description as INodeTypeDescription;
		expect(pluck(NodeHelpers.getNodeOutputs(workflow, node, description), 'displayName')).toEqual(
			names,
		);
	});
});
