import assert from 'node:assert/strict';
import { test } from 'node:test';

import { BEACON, INBOUND_ATTEMPT, VENDOR_EVENTS, WORKSTATION } from '../AbuseCh/log/vendorEvents';
import { builtIn, chain, ours, webhook, type WorkflowFile } from '../support/host/workflows';
import { says } from '../support/sandbox/replies';
import type { Stage } from './stage';

const IS_OUTBOUND = builtIn('Is Outbound', 'if', 2.2, {
	conditions: {
		combinator: 'and',
		options: { version: 2, typeValidation: 'loose' },
		conditions: [
			{
				leftValue: '={{ $json.direction }}',
				rightValue: 'outbound',
				operator: { type: 'string', operation: 'equals' },
			},
		],
	},
});

/** Gives each output of the last node a node that answers with its name, the verdict and the asset. */
function withEnds(workflow: WorkflowFile, ...names: string[]) {
	const last = workflow.nodes.at(-1)!.name;
	for (const [at, name] of names.entries()) {
		const jsonOutput = `={{ { end: '${name}', verdict: $json.verdict ?? null, asset: $json.asset ?? null } }}`;
		const end = builtIn(name, 'set', 3.4, { mode: 'raw', jsonOutput });
		workflow.nodes.push({ ...end, position: [900, at * 160] });
	}
	workflow.connections[last] = { main: names.map((node) => [{ node, type: 'main', index: 0 }]) };
	return workflow;
}

export function containment(stage: Stage) {
	const post = async (path: string, event: object | string) => {
		const isText = typeof event === 'string';
		const response = await stage.api.get(`/webhook/${path}`, {
			method: 'POST',
			body: isText ? event : JSON.stringify(event),
			headers: { 'Content-Type': isText ? 'text/plain' : 'application/json' },
		});
		return (await response.json()) as Record<string, unknown>;
	};

	test('Webhook, Look Up and one IF isolate the asset of a beacon, and none for an inbound attempt', async () => {
		const lookUp = ours('Look Up', 'abuseCh.indicator.lookUp', { source: 'item' });
		const workflow = chain('Containment', webhook('contain'), lookUp, IS_OUTBOUND);
		await stage.api.activate(withEnds(workflow, 'Isolate', 'Only Note'));
		const before = stage.sandbox.requests.length;
		for (const [vendor, eventOf] of Object.entries(VENDOR_EVENTS)) {
			const isolated = { end: 'Isolate', verdict: 'listed', asset: WORKSTATION };
			assert.deepEqual(await post('contain', eventOf(BEACON)), isolated, vendor);
			const { end, verdict } = await post('contain', eventOf(INBOUND_ATTEMPT));
			assert.deepEqual([end, verdict], ['Only Note', 'listed'], vendor);
		}
		const sent = JSON.stringify(stage.sandbox.requests.slice(before).map(({ body }) => body));
		assert.doesNotMatch(sent, /corp\.example|10\.0\.0/);
	});

	test('Branch by Verdict sends each alert to its output, and a failure to the error output', async () => {
		const lookUp = ours('Look Up', 'abuseCh.indicator.lookUp', { source: 'item', branch: true });
		const workflow = chain('Branches', webhook('branch'), {
			...lookUp,
			onError: 'continueErrorOutput',
		});
		await stage.api.activate(withEnds(workflow, 'Review', 'Listed', 'Nothing Listed', 'Error'));
		const endOf = async (dst: string) => (await post('branch', { dst })).end;
		assert.equal(await endOf('192.0.2.1:22'), 'Review');
		assert.equal(await endOf('192.0.2.1:443'), 'Listed');
		assert.equal(await endOf('unknown.example'), 'Nothing Listed');
		stage.sandbox.fault = ({ query }) =>
			query === 'search_ioc' ? says('illegal_search_term') : undefined;
		assert.equal(await endOf('unknown.example'), 'Error');
	});
}
