import { Credential } from '../../nodes/shared/api/credential';
import { MALWARE_BAZAAR } from '../../nodes/shared/services/malwareBazaar/service';
import { URLHAUS } from '../../nodes/shared/services/urlhaus/service';
import { engine, engineWith, jumpWallClock, pluck, sandbox } from '../support/engine/testBed';
import { HOUR, ruleSource, SAMPLE_SHA256, stamp, uuidOf } from '../support/sandbox/records';
import { offeredNames } from './names';
import { outputKeys } from './outputKeys';
import { RELEASES, savedLines, savedText } from './saved';
import { addOldRecords, TRIGGERS } from './states';

describe('what a release has documented', () => {
	const missingFrom = (current: string[], file: string) =>
		savedLines(file).filter((line) => !current.includes(line));

	test('every script, setting and choice keeps its name', () => {
		expect(missingFrom(offeredNames(), 'names.txt')).toEqual([]);
	});

	test('every output key is still given', async () => {
		expect(missingFrom(await outputKeys(engine, sandbox), 'keys.txt')).toEqual([]);
	});
});

describe.each(RELEASES)('of release %s', (release) => {
	test.each(Object.entries(JSON.parse(savedText(release, 'states.json'))))(
		'the state of %s opens, and only what is new comes',
		async (name, state) => {
			const [saved, parameters] = [JSON.stringify(state), TRIGGERS[name] ?? TRIGGERS.newIoc];
			jumpWallClock(Number(/"lastGoodPoll":(\d+)/.exec(saved)![1]) + HOUR - Date.now());
			for (const ioc of sandbox.threatFox.iocs) ioc.first_seen = stamp(Date.now() - 2 * HOUR);
			addOldRecords(sandbox);
			const trigger = engine.trigger(parameters, saved);

			sandbox.threatFox.add('new.example');
			sandbox.hunting.remove('new.example');
			sandbox.urlhaus.add('http://new.example/a');
			sandbox.bazaar.add('new', { tags: ['exe', 'rare'] });
			sandbox.yaraify.scan('paper-kite-marker new', 'new', { identifier: 'mine' });
			sandbox.yaraify.hub.deploy(ruleSource('new_rule', uuidOf(9)));
			expect(await trigger.poll()).toEqual([expect.not.objectContaining({ possible_gap: true })]);
			expect(await engine.trigger(parameters, trigger.saved()).poll()).toBeNull();
		},
	);
});

test('a credential of 0.1.0 asks URLhaus and MalwareBazaar at their default addresses', async () => {
	const defaults = [
		jest.replaceProperty(URLHAUS.address, 'default', sandbox.credential.urlhausBaseUrl),
		jest.replaceProperty(MALWARE_BAZAAR.address, 'default', sandbox.credential.bazaarBaseUrl),
	];
	const older = engineWith({ urlhausBaseUrl: undefined, bazaarBaseUrl: undefined });
	const options = { includeUrlhaus: true, includeMalwareBazaar: true };
	await older.json('threatFox.indicator.lookUp', { value: SAMPLE_SHA256, options });
	expect(pluck(sandbox.requests, 'service')).toEqual(expect.arrayContaining(['urlhaus', 'bazaar']));
	for (const replaced of defaults) replaced.restore();
	expect([URLHAUS, MALWARE_BAZAAR].map((service) => new Credential({}).addressOf(service))).toEqual(
		['https://urlhaus-api.abuse.ch', 'https://mb-api.abuse.ch'],
	);
});
