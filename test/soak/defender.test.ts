import type { IDataObject } from 'n8n-workflow';

import { advanceClock, engine, pluck, sandbox } from '../support/engine/testBed';
import { MicrosoftSandbox } from '../support/sandbox/microsoft';
import { DAY, hashOf, HOUR, stamp } from '../support/sandbox/records';
import { json } from '../support/sandbox/replies';
import { seededRandom } from '../support/seeded';
import { bringInStep } from '../support/tenant';

const [NEW_IOCS, NEW_URLS] = [200, 100];
const SETTINGS = { maxAgeDays: 14, maxEntries: 4 * (NEW_IOCS + NEW_URLS) };

test.each([
	['under a cap of four times the new IOCs', SETTINGS],
	[
		'with room for all, so that entries expire and are renewed',
		{ ...SETTINGS, maxEntries: 14_000 },
	],
])('over 30 days, Defender holds exactly the list each day, %s', async (_, settings) => {
	const microsoft = await MicrosoftSandbox.start();
	const { defender } = microsoft;
	const random = seededRandom(26);
	const before = (ms: number) => stamp(Date.now() - random() * ms);
	let values = 0;
	const VALUES = [
		() => `host-${++values}.example`,
		() => `[2001:db8::${(++values).toString(16)}]:443`,
		() => `https://site-${++values}.example/gate.php`,
		() => hashOf('sha256', `${++values}`),
	];
	const report = (count: number, withinMs: number) =>
		Array.from({ length: count }, (_, at) =>
			sandbox.threatFox.add(VALUES[at % VALUES.length](), { first_seen: before(withinMs) }),
		).map(({ ioc }) => ioc.replace(/^\[(.*)\]:443$/, '$1'));
	const reportUrls = (count: number, withinMs: number) =>
		Array.from({ length: count }, () => `http://files-${++values}.example/a.sh`).map(
			(url) => sandbox.urlhaus.add(url, { date_added: before(withinMs) }).url,
		);
	report(2000, 20 * DAY);
	reportUrls(1500, 60 * DAY);

	// Some of the tenant's own are listed values, with a stronger action than ours.
	const domains = sandbox.threatFox.iocs.filter(({ ioc_type }) => ioc_type === 'domain');
	const ownValues = [...domains.slice(-20).map(({ ioc }) => ioc), 'partner.example'];
	for (const indicatorValue of ownValues)
		defender.put({
			indicatorValue,
			indicatorType: 'DomainName',
			action: 'Block',
			title: 'By hand',
		});
	const own = structuredClone(defender.indicators);
	const removed: string[] = [];
	const requests: IDataObject[] = [];

	try {
		for (let day = 1; day <= 30; day++) {
			advanceClock(DAY);
			for (const ioc of sandbox.threatFox.iocs)
				if (random() < 0.1) Object.assign(ioc, { last_seen: before(HOUR) });
			for (const { record } of sandbox.urlhaus.urls)
				if (random() < 0.05) record.url_status = 'offline';
			const wrong = defender.indicators.filter(
				({ indicatorValue: value, title }) =>
					title !== 'By hand' && value.startsWith('host-') && random() < 0.02,
			);
			for (const { indicatorValue } of wrong) sandbox.hunting.remove(indicatorValue);
			removed.push(...wrong.map(({ indicatorValue }) => indicatorValue));
			const fresh = [...report(NEW_IOCS, DAY), ...reportUrls(NEW_URLS, DAY)];
			// URLhaus has just found each of its URLs online again.
			const online = Object.entries(sandbox.urlhaus.onlineExport()).map(([id, [row]]) => [
				id,
				[{ ...row, last_online: before(60_000) }],
			]);
			sandbox.alwaysAnswer(json(Object.fromEntries(online)), 'online.json');

			requests.push(...(await bringInStep(engine, microsoft, settings)));

			const list = await engine.json('abuseCh.blocklist.get', {
				...settings,
				format: 'defender',
				filters: { allowlist: ownValues.join() },
			});
			const listed = list.flatMap(({ body }) =>
				pluck((body as IDataObject).Indicators, 'indicatorValue'),
			);
			const held = pluck(defender.indicators, 'indicatorValue')!;
			expect([day, held.toSorted()]).toEqual([day, [...listed, ...ownValues].sort()]);
			expect(defender.indicators.slice(0, own.length)).toEqual(own);
			const holds = new Set(held);
			expect(
				fresh.filter((value) => holds.has(value)).length / fresh.length,
			).toBeGreaterThanOrEqual(0.95);
			expect(removed.filter((value) => holds.has(value))).toEqual([]);
			expect(await bringInStep(engine, microsoft, settings)).toEqual([]);
		}
		expect([removed.length > 100, new Set(pluck(requests, 'change')).size]).toEqual([true, 2]);
	} finally {
		await microsoft.stop();
	}
});
