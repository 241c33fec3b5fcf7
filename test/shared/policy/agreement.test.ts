import type { IDataObject } from 'n8n-workflow';

import { advanceClock, engine, pluck, sandbox } from '../../support/engine/testBed';
import { DAY, hashOf, HOUR, stamp } from '../../support/sandbox/records';
import { fc } from '../../support/seeded';

// With no option set, whatever a list blocks is listed, and whatever the policy drops is not.

/** Each kind of value, on a host of its own or on a popular one. */
const VALUES: Array<(at: number) => string> = [
	(at) => `host-${at}.example`,
	(at) => `https://site-${at}.example/`,
	(at) => `http://site-${at}.example:8080/a.exe`,
	(at) => `198.51.100.${at}:443`,
	(at) => `[2001:db8::${at}]:443`,
	(at) => `http://203.0.113.${at}/`,
	(at) => `http://203.0.113.${at}:81/a.sh`,
	(at) => hashOf('md5', `${at}`),
	(at) => hashOf('sha256', `${at}`),
	(at) => `https://raw.githubusercontent.com/${at}/a.exe`,
	(at) => `140.82.112.${at}:443`,
	(at) => `http://140.82.113.${at}/a.exe`,
	(at) => `user-${at}.github.io`,
	(at) => `10.0.0.${at}:443`,
];
const ONE_OF_A_KIND = ['google.com', 'api.telegram.org', '8.8.8.8:53', 'co.uk', hashOf('md5', '')];

const facts = fc.record({
	confidence_level: fc.constantFrom(100, 100, 75, 74, 25, null),
	ageDays: fc.constantFrom(0, 0, 2, 89, 91, 170),
	seenAgain: fc.constantFrom(false, false, true),
	is_compromised: fc.constantFrom(false, false, true),
	threat_type: fc.constantFrom('botnet_cc', 'payload_delivery', 'cc_skimming'),
	isRemoved: fc.constantFrom(false, false, false, false, true),
	onUrlhaus: fc.constantFrom(false, false, true),
});
const COUNT = 240;
const POLICY =
	/^(false_positive|low_confidence|too_old|popular_host|compromised_site|public_suffix)$/;

const linesOf = ([{ text }]: IDataObject[]) => String(text).split('\n').filter(Boolean);

test.each([1, 2])(
	'Look Up and every list agree on every kind of record (seed %i)',
	async (seed) => {
		const trigger = engine.trigger({ event: 'newIoc', output: 'blocklist' });
		await trigger.poll();
		sandbox.threatFox.iocs = sandbox.threatFox.iocs.filter(({ ioc }) => ioc === 'c2.example');
		sandbox.urlhaus.urls = [];
		const values = [...ONE_OF_A_KIND];
		for (let at = 1; values.length < COUNT; at++) values.push(VALUES[at % VALUES.length](at));
		const isNew = new Set<string>();
		for (const [at, record] of fc.sample(facts, { seed, numRuns: COUNT }).entries()) {
			const { ageDays, seenAgain, isRemoved, onUrlhaus, ...rest } = record;
			const [value, first_seen] = [values[at], stamp(Date.now() - ageDays * DAY - HOUR)];
			const platform = onUrlhaus && value.includes('://') ? 'URLhaus' : 'ThreatFox';
			if (platform === 'URLhaus') sandbox.urlhaus.add(value, { date_added: first_seen });
			else
				sandbox.threatFox.add(value, {
					...rest,
					first_seen,
					last_seen: seenAgain ? stamp(Date.now()) : null,
				});
			if (platform === 'ThreatFox' && ageDays === 0) isNew.add(value);
			if (isRemoved) sandbox.hunting.remove(value, { platform });
		}
		advanceClock(HOUR / 6);

		const lookUp = (list: string[], searchIn = 'service') =>
			engine.json('abuseCh.indicator.lookUp', {
				value: list.join('\n'),
				summarize: false,
				options: { searchIn },
			});
		const listedAmong = async (list: string[], searchIn?: string) =>
			(await lookUp(list, searchIn)).flatMap(({ found }, at) => (found ? list[at] : []));
		const results = await lookUp(values);
		const listed = values.filter((_, at) => results[at].found);
		expect(await listedAmong(values, 'fullExport')).toEqual(listed);

		// Rows hold each record's own value.
		const rows = pluck(await engine.json('abuseCh.blocklist.get', { format: 'rows' }), 'value');
		expect(rows?.toSorted()).toEqual([...listed, 'c2.example'].sort());
		const [{ dropped }] = await engine.json('abuseCh.blocklist.get', { format: 'suricata' });
		const reasons = results
			.filter(({ type }) => !/^(md5|sha256)$/.test(`${type}`))
			.map(({ verdict, reason }) => `${reason ?? verdict}`);
		const counted = Object.entries(dropped!).filter(([reason]) => POLICY.test(reason));
		expect(counted.length).toBeGreaterThanOrEqual(5);
		for (const [reason, count] of counted)
			expect([reason, count]).toEqual([reason, reasons.filter((own) => own === reason).length]);

		const [ofThreatFox] = await engine.json('threatFox.ioc.getAll', { output: 'blocklist' });
		const [ofUrlhaus] = await engine.json('urlhaus.url.getAll', { output: 'blocklist' });
		const [news] = (await trigger.poll())!;
		for (const format of ['ips', 'domains', 'urls', 'hashes']) {
			const blocked = linesOf(await engine.json('abuseCh.blocklist.get', { format }));
			expect(await listedAmong(blocked)).toEqual(blocked);
			expect([ofThreatFox[format], ofUrlhaus[format]].flat().sort()).toEqual(blocked.toSorted());
			const asText = await engine.json('threatFox.ioc.getAll', {
				output: 'list',
				listFormat: format,
			});
			expect(linesOf(asText)).toEqual(ofThreatFox[format]);
			expect(blocked).toEqual(expect.arrayContaining(news[format] as string[]));
		}
		const hasPort = (value: string) => /:443$/.test(value);
		expect([news.domains, news.urls, news.hashes].flat().sort()).toEqual(
			listed.filter((value) => isNew.has(value) && !hasPort(value)).sort(),
		);

		const [{ Event: event }] = await engine.json('threatFox.ioc.getAll', { output: 'misp' });
		const attributes = ((event as IDataObject).Attribute as IDataObject[]).filter(
			({ type }) => type !== 'ip-dst|port',
		);
		expect(
			pluck(
				attributes.filter(({ to_ids }) => to_ids),
				'value',
			)?.sort(),
		).toEqual([ofThreatFox.domains, ofThreatFox.urls, ofThreatFox.hashes].flat().sort());
		expect(attributes.filter(({ to_ids }) => !to_ids).length).toBeGreaterThan(20);
	},
);
