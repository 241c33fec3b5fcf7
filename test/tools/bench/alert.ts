import assert from 'node:assert/strict';

import { ours } from '../../support/host/workflows';
import { hashOf, SAMPLE } from '../../support/sandbox/records';
import { compare, target } from './measure';
import { LATENCY_MS, type Rig } from './rig';

/** A process with two hashes that called a host, and what else such an alert holds. */
const EDR_ALERT = {
	customerIDString: hashOf('md5', 'tenant'),
	device: { device_id: hashOf('md5', 'device'), hostname: 'DESKTOP-7', local_ip: '10.0.0.5' },
	user_name: 'j.green',
	command_line: 'invoice.exe /s',
	sha256: hashOf('sha256', SAMPLE),
	md5: hashOf('md5', SAMPLE),
	network: { remote_ip: '192.0.2.1', remote_port: 443, domain: 'cdn.unknown.example' },
};
const SLOW_ANSWER_MS = 700;

export async function alert(rig: Rig) {
	const { sandbox } = rig;
	const run = await rig.workflow(
		'last_seen',
		ours('Look Up', 'abuseCh.indicator.lookUp', { source: 'item' }),
	);
	const alone = await rig.workflow('executionMode');
	// Fetches the false-positive list.
	await run(EDR_ALERT, 1);
	const result = await compare('An EDR alert, with all four services and no option set', 9, {
		'n8n without a lookup': () => alone(EDR_ALERT, 1),
		'Look Up': () => run(EDR_ALERT, 1),
	});
	assert.equal(new Set(sandbox.requests.map(({ service }) => service)).size, 4);

	// With answers this slow, the time at which a request arrives tells its round.
	sandbox.latencyMs = SLOW_ANSWER_MS;
	await run(EDR_ALERT, 1);
	const [first, last] = [sandbox.requests[0].at, sandbox.requests.at(-1)!.at];
	target('Round trips', 1 + Math.round((last - first) / sandbox.latencyMs), 'under', 3);
	sandbox.latencyMs = LATENCY_MS;
	console.log(`- Requests: ${result['Look Up'].requests}`);
}
