import assert from 'node:assert/strict';
import { test } from 'node:test';

import { DAY, stamp } from '../../support/sandbox/records';
import { html } from '../../support/sandbox/replies';
import { itemsAt, valuesAt, type Stage } from '../stage';
import {
	assertFailed,
	failing,
	placeholdersReached,
	Playbook,
	REFUSED,
	UNREADABLE,
} from './playbook';

const daysAgo = (days: number) => ({ first_seen: stamp(Date.now() - days * DAY) });

const WATCHING = {
	ThreatFox: { parameters: { filters: { watchlist: 'corp.example, 203.0.113.0/24' } } },
};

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
		const downloads = sandbox.queries.filter((query) => query === 'full.json.zip');
		assert.equal(downloads.length, 1);
	});

	test('serve-firewall-list in an outage', async (context) => {
		const playbook = await Playbook.publish(stage, context, 'serve-firewall-list');
		playbook.sandbox.alwaysAnswer(html(), 'full.json.zip');
		const { status, execution } = await playbook.request();
		assert.equal(status, 500);
		assertFailed(execution, UNREADABLE);
	});

	test('serve-firewall-list serves no empty list for a format without text', async (context) => {
		const playbook = await Playbook.publish(stage, context, 'serve-firewall-list', {
			'Get the List': { parameters: { format: 'stix' } },
		});
		const { status, execution } = await playbook.request();
		assert.equal(status, 500);
		assertFailed(execution, /gives no text list/);
	});

	test('watch-own-domains names the host of every kind of entry', async (context) => {
		const playbook = await Playbook.publish(stage, context, 'watch-own-domains', WATCHING);
		const { threatFox, urlhaus } = playbook.sandbox;
		threatFox.add('shop.corp.example', daysAgo(100));
		threatFox.add('203.0.113.5:443');
		threatFox.add('https://www.corp.example/a.js');
		threatFox.add('ceo@mail.corp.example', { ioc_type: 'envelope_from' });
		const url = urlhaus.add('http://blog.corp.example/a.exe');
		urlhaus.add('http://notcorp.example/a.exe');
		const warnings = async (schedule: number) =>
			valuesAt([await playbook.runNow(schedule)], 'Placeholder: Warn the Team', 'message');
		assert.deepEqual(
			(await warnings(0))
				.map((text) => /host (\S+) for PaperKite: h/.exec(String(text))?.[1])
				.sort(),
			['203.0.113.5', 'mail.corp.example', 'shop.corp.example', 'www.corp.example'],
		);
		assert.deepEqual(await warnings(1), [
			`abuse.ch lists our host blog.corp.example for malware_download: https://urlhaus.abuse.ch/url/${url.id}/`,
		]);
	});

	test('watch-own-domains warns of nothing while its Watchlist is blank', async (context) => {
		const playbook = await Playbook.publish(stage, context, 'watch-own-domains');
		for (const schedule of [0, 1])
			assertFailed(await playbook.runNow(schedule), /'Watchlist' lacks a value/);
	});

	test('watch-own-domains fails for an outage, and for a warning that is not sent', async (context) => {
		const entries = { ...WATCHING, ...failing('Warn the Team') };
		const playbook = await Playbook.publish(stage, context, 'watch-own-domains', entries);
		playbook.sandbox.threatFox.add('shop.corp.example');
		playbook.sandbox.alwaysAnswer(html(), 'online.json');
		assertFailed(await playbook.runNow(1), UNREADABLE);
		assertFailed(await playbook.runNow(0), REFUSED);
	});

	test('watch-own-domains is silent on a quiet day, but not when the newest IOCs are missing', async (context) => {
		const playbook = await Playbook.publish(stage, context, 'watch-own-domains', WATCHING);
		const quiet = await playbook.runNow(1);
		assert.deepEqual([quiet.status, placeholdersReached(quiet)], ['success', []]);
		playbook.sandbox.alwaysAnswer(html(), 'get_iocs');
		assertFailed(await playbook.runNow(0), /Watchlist could not be fully checked/);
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
		const bundle = (await response.json()) as {
			type: string;
			objects: Array<{ name?: string; valid_until?: string }>;
		};
		const holds = (value: string) => bundle.objects.some(({ name }) => name === value);
		assert.equal(bundle.type, 'bundle');
		assert.deepEqual(
			['c2.example', 'http://198.51.100.77:8080/bin.sh', 'stale.example'].map(holds),
			[true, true, false],
		);
		const ends = bundle.objects.flatMap(({ valid_until }) => valid_until ?? []);
		assert.ok(Math.min(...ends.map(Date.parse)) > Date.now() + 80 * DAY && ends.length > 0);
	});

	test('daily-stix-export in an outage', async (context) => {
		const playbook = await Playbook.publish(stage, context, 'daily-stix-export');
		playbook.sandbox.alwaysAnswer(html(), 'online.json');
		assertFailed(await playbook.runNow(), UNREADABLE);
	});

	test('daily-stix-export fails when the import does', async (context) => {
		const entries = failing('Import the Bundle');
		const playbook = await Playbook.publish(stage, context, 'daily-stix-export', entries);
		assertFailed(await playbook.runNow(), REFUSED);
	});
}
