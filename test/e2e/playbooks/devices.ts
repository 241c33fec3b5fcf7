import assert from 'node:assert/strict';
import { test, type TestContext } from 'node:test';

import { builtIn } from '../../support/host/workflows';
import { MicrosoftSandbox } from '../../support/sandbox/microsoft';
import { html } from '../../support/sandbox/replies';
import { valuesAt, type Stage } from '../stage';
import { assertFailed, failing, Playbook, REFUSED, UNREADABLE } from './playbook';

const READ = 'Placeholder: Read the Group';

/** Stands for a firewall's node that gives the group's members. */
const groupOf = (...address: string[]) => ({
	[READ]: builtIn(READ, 'set', 3.4, { mode: 'raw', jsonOutput: JSON.stringify({ address }) }),
});

/** The playbooks that keep a device in step. */
export function devices(stage: Stage) {
	async function publishDefender(context: TestContext, entries = {}) {
		const microsoft = await MicrosoftSandbox.start();
		context.after(() => microsoft.stop());
		const credentials = await stage.api.addCredential('oAuth2Api', 'Entra', microsoft.credential);
		const playbook = await Playbook.publish(stage, context, 'keep-defender-in-step', {
			'Read Defender': { credentials, parameters: { url: microsoft.urlOf('defenderList') } },
			'Send to Defender': {
				credentials,
				parameters: { url: `=${microsoft.origin}{{ $json.path }}` },
			},
			...entries,
		});
		/** The execution that compares, and the one that sends. */
		const sync = () => playbook.start().then(() => playbook.executions(2));
		return { playbook, microsoft, sync };
	}

	test('keep-defender-in-step adds and deletes, and leaves the rest alone', async (context) => {
		const { playbook, microsoft, sync } = await publishDefender(context);
		const { defender } = microsoft;
		const put = (indicatorValue: string, title: string) =>
			defender.put({ indicatorValue, indicatorType: 'DomainName', action: 'Audit', title });
		for (let at = 0; at < 10_000; at++) put(`own-${at}.example`, 'Our own');
		put('gone.example', 'abuse.ch: PaperKite');
		assert.deepEqual(
			(await sync()).map(({ status }) => status),
			['success', 'success'],
		);
		const held = ['own-0.example', 'c2.example', 'gone.example'];
		assert.deepEqual(
			held.map((value) => Boolean(defender.find(value))),
			[true, true, false],
		);

		microsoft.requests = [];
		assert.equal((await playbook.runNow()).status, 'success');
		assert.deepEqual(microsoft.requestsTo('defender'), []);
	});

	test('keep-defender-in-step names every refusal, and takes no page for success', async (context) => {
		const { playbook, microsoft, sync } = await publishDefender(context);
		const hosts = Array.from({ length: 501 }, (_, at) => `host-${at}.example`);
		for (const host of hosts) {
			playbook.sandbox.threatFox.add(host);
			microsoft.defender.refused.set(host, 'Not allowed here');
		}
		const [, sent] = await sync();
		assertFailed(sent, /Defender refused host-\d+\.example: Not allowed here/);
		assert.deepEqual(
			valuesAt([sent], 'Placeholder: Report the Refusals', 'indicator').sort(),
			hosts.sort(),
		);

		microsoft.fault = ({ method }) => (method === 'POST' ? html() : undefined);
		assertFailed((await sync())[1], /not valid JSON/);
		microsoft.fault = () => html();
		assertFailed(await playbook.runNow(), /not valid JSON/);
	});

	test('keep-defender-in-step fails when the report does', async (context) => {
		const { microsoft, sync } = await publishDefender(context, failing('Report the Refusals'));
		microsoft.defender.refused.set('c2.example', 'Not allowed here');
		assertFailed((await sync())[1], REFUSED);
	});

	test('keep-defender-in-step sends nothing in an outage', async (context) => {
		const { playbook, microsoft } = await publishDefender(context);
		playbook.sandbox.alwaysAnswer(html(), 'online.json');
		assertFailed(await playbook.runNow(), UNREADABLE);
		assert.deepEqual(microsoft.requestsTo('defender'), []);
	});

	const publishGroup = (context: TestContext, entries = {}) =>
		Playbook.publish(stage, context, 'keep-address-group-in-step', entries);

	test('keep-address-group-in-step removes and adds', async (context) => {
		const playbook = await publishGroup(context, groupOf('192.0.2.1', '203.0.113.9'));
		const execution = await playbook.runNow();
		const addressesAt = (name: string) => valuesAt([execution], `Placeholder: ${name}`, 'address');
		assert.deepEqual(['Remove from the Group', 'Add to the Group'].map(addressesAt), [
			['203.0.113.9'],
			['198.51.100.77'],
		]);
	});

	test('keep-address-group-in-step changes nothing in an outage', async (context) => {
		const entries = { ...groupOf('203.0.113.9'), ...failing('Remove from the Group') };
		const playbook = await publishGroup(context, entries);
		playbook.sandbox.alwaysAnswer(html(), 'online.json');
		assertFailed(await playbook.runNow(), UNREADABLE);
	});

	test('keep-address-group-in-step fails when the firewall does', async (context) => {
		const playbook = await publishGroup(context, { ...groupOf(), ...failing('Add to the Group') });
		assertFailed(await playbook.runNow(), REFUSED);
	});
}
