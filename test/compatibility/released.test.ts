import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

import { Credential } from '../../nodes/shared/api/credential';
import { MALWARE_BAZAAR } from '../../nodes/shared/services/malwareBazaar/service';
import { URLHAUS } from '../../nodes/shared/services/urlhaus/service';
import { engine, engineWith, jumpWallClock, sandbox } from '../support/engine/testBed';
import { HOUR, ruleSource, SAMPLE_SHA256, stamp, uuidOf } from '../support/sandbox/records';
import { offeredNames } from './names';
import { outputKeys } from './outputKeys';
import { addOldRecords, TRIGGERS } from './states';

// Each folder was written by that release, through record.ts. None may be changed.
const releases = readdirSync(__dirname).filter((name) => /^\d/.test(name));

describe.each(releases)('of release %s', (release) => {
	const pathOf = (file: string) => join(__dirname, release, file);
	const read = (file: string) => readFileSync(pathOf(file), 'utf8').trim();
	const missingFrom = (current: string[], file: string) =>
		read(file)
			.split('\n')
			.filter((line) => !current.includes(line));

	test('every name, value, default and script still stands', () => {
		expect(missingFrom(offeredNames(), 'names.txt')).toEqual([]);
	});

	test('every output key is still given', async () => {
		expect(missingFrom(await outputKeys(engine, sandbox), 'keys.txt')).toEqual([]);
	});

	test.each(Object.entries(JSON.parse(read('states.json'))))(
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
	expect(
		await older.json('threatFox.indicator.lookUp', { value: SAMPLE_SHA256, options }),
	).toMatchObject([{ listed_by: ['threatfox', 'urlhaus', 'malwarebazaar'] }]);
	for (const replaced of defaults) replaced.restore();
	expect([URLHAUS, MALWARE_BAZAAR].map((service) => new Credential({}).addressOf(service))).toEqual(
		['https://urlhaus-api.abuse.ch', 'https://mb-api.abuse.ch'],
	);
});
