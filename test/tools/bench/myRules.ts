import assert from 'node:assert/strict';
import { monitorEventLoopDelay } from 'node:perf_hooks';

import { DAY, hashOf, ruleSource, SIMILARITY, stamp, uuidOf } from '../../support/sandbox/records';
import { bytes, type Reply } from '../../support/sandbox/replies';
import { target } from './measure';
import { ROUNDS, type Rig } from './rig';

/** Serialized beforehand, since the sandbox shares this process with the poll. */
function filesOf(rule: string): Reply {
	const data = Array.from({ length: 1000 }, (_, at) => ({
		sha256_hash: hashOf('sha256', `${rule} ${at}`),
		first_seen: stamp(Date.now() - DAY),
		...SIMILARITY,
	}));
	return bytes(Buffer.from(JSON.stringify({ query_status: 'ok', data })));
}

/** The baseline of 100 rules of 1,000 files, then polls with one new match each, in n8n-core. */
export async function myRules({ sandbox }: Pick<Rig, 'sandbox'>) {
	const replies = new Map<unknown, Reply>();
	for (let at = 0; at < 100; at++) {
		sandbox.yaraify.hub.deploy(ruleSource(`rule_${at}`, uuidOf(1000 + at), 'no-such-marker'));
		replies.set(`rule_${at}`, filesOf(`rule_${at}`));
	}
	sandbox.fault = ({ body }) => replies.get(body.search_term);
	const { Engine } = await import('../../support/engine/engine.ts');
	const trigger = new Engine(sandbox.credential).trigger({
		event: 'newFileMatch',
		searchBy: 'myRules',
	});
	const delays = monitorEventLoopDelay();
	delays.enable();
	assert.equal(await trigger.poll(), null);
	for (let round = 0; round < ROUNDS; round++) {
		sandbox.yaraify.scan(`paper-kite-marker ${round}`);
		assert.equal((await trigger.poll())?.length, 1);
	}
	delays.disable();
	console.log('\n### My Rules with 100 rules of 1,000 files\n');
	target('Longest freeze in s', delays.max / 1e9, 'under', 0.3);
}
