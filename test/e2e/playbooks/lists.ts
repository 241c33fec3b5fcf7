import assert from 'node:assert/strict';
import { test } from 'node:test';

import { DAY, stamp } from '../../support/sandbox/records';
import { html } from '../../support/sandbox/replies';
import { itemsAt, valuesAt, type Stage } from '../stage';
import { assertFailed, assertRefused, Playbook, UNREADABLE } from './playbook';

const daysAgo = (days: number) => ({ first_seen: stamp(Date.now() - days * DAY) });

export function lists(stage: Stage) {
	test('serve-firewall-list holds and leaves out what its note says', async (context) => {
		const playbook = await Playbook.publish(stage, context, 'serve-firewall-list');
		const { sandbox } = playbook;
		sandbox.threatFox.add('203.0.113.1:443', { ...daysAgo(80), is_compromised: true });
		sandbox.threatFox.add('203.0.113.2:443', daysAgo(100));
		sandbox.threatFox.add('8.8.8.8:53');
		for (let pull = 0; pull < 3; pull++) {
			const { status, headers, text, execution } = await playbook.request();
			assert.match(headers.get('content-type')!, /^text\/plain/);
			assert.deepEqual(
				[status, execution.status, text.split('\n').sort()],
				[200, 'success', ['', '192.0.2.1', '198.51.100.77', '203.0.113.1']],
			);
		}
		// Each worker has a copy of its own.
		const downloads = sandbox.queries.filter((query) => query === 'full.json.zip');
		assert.ok(downloads.length <= (stage.queue ? 2 : 1));
	});

	test('serve-firewall-list in an outage', async (context) => {
		const playbook = await Playbook.publish(stage, context, 'serve-firewall-list');
		playbook.sandbox.alwaysAnswer(html(), 'full.json.zip');
		assertRefused(await playbook.request(), 503, UNREADABLE);
	});

	test('watch-own-domains names each host, also one listed long ago', async (context) => {
		const playbook = await Playbook.publish(stage, context, 'watch-own-domains');
		const { threatFox, urlhaus } = playbook.sandbox;
		const old = threatFox.add('shop.corp.example', daysAgo(100));
		const address = threatFox.add('203.0.113.5:443');
		const url = urlhaus.add('http://blog.corp.example/a.exe');
		urlhaus.add('http://notcorp.example/a.exe');
		const warnings = valuesAt([await playbook.runNow()], 'Placeholder: Warn the Team', 'message');
		assert.deepEqual(warnings.sort(), [
			`abuse.ch lists our host 203.0.113.5 for PaperKite: https://threatfox.abuse.ch/ioc/${address.id}/`,
			`abuse.ch lists our host blog.corp.example for malware_download: https://urlhaus.abuse.ch/url/${url.id}/`,
			`abuse.ch lists our host shop.corp.example for PaperKite: https://threatfox.abuse.ch/ioc/${old.id}/`,
		]);
	});

	test('watch-own-domains is silent on a quiet day', async (context) => {
		const playbook = await Playbook.publish(stage, context, 'watch-own-domains');
		const execution = await playbook.runNow();
		assert.equal(execution.status, 'success');
		assert.ok(playbook.sandbox.queries.includes('online.json'));
		assert.deepEqual(valuesAt([execution], 'Placeholder: Warn the Team', 'message'), []);
	});

	test('daily-stix-export', async (context) => {
		const { api } = stage;
		const playbook = await Playbook.publish(stage, context, 'daily-stix-export');
		playbook.sandbox.threatFox.add('stale.example', daysAgo(3));
		const [file] = itemsAt([await playbook.runNow()], 'Placeholder: Import the Bundle');
		const query = new URLSearchParams({ id: file.binary!.data.id!, action: 'download' });
		const response = await fetch(`${api.url}/rest/binary-data?${query}`, {
			headers: { Cookie: api.cookie },
		});
		const bundle = (await response.json()) as { type: string; objects: Array<{ name?: string }> };
		const holds = (value: string) => bundle.objects.some(({ name }) => name === value);
		assert.equal(bundle.type, 'bundle');
		assert.deepEqual(
			['c2.example', 'http://198.51.100.77:8080/bin.sh', 'stale.example'].map(holds),
			[true, true, false],
		);
	});

	for (const name of ['watch-own-domains', 'daily-stix-export']) {
		test(`${name} in an outage`, async (context) => {
			const playbook = await Playbook.publish(stage, context, name);
			playbook.sandbox.alwaysAnswer(html(), 'online.json');
			assertFailed(await playbook.runNow(), UNREADABLE);
		});
	}
}
