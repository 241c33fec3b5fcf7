import { storedFile } from '../support/engine/engine';
import { CONTINUE, EACH, itemsOf, locator, sandbox } from '../support/engine/testBed';
import { THREATFOX_ALONE } from '../support/lookUp';
import { controlTimeouts, engine, expectNoSecret, FAULTS, injectFaults, THROTTLES } from './faults';

afterEach(() => jest.restoreAllMocks());

test('of 2,000 lookups, each ends as one right result or one error', async () => {
	const hosts = Array.from({ length: 2000 }, (_, at) => `host-${at}.example`);
	for (const host of hosts.filter((_, at) => at % 4 === 0)) sandbox.threatFox.add(host);
	const history = injectFaults([...FAULTS, controlTimeouts()], ({ body }) =>
		String(body.search_term),
	);
	const { items, resultData } = await engine().run(
		'abuseCh.indicator.lookUp',
		{
			...THREATFOX_ALONE,
			source: 'field',
			fieldName: 'value',
			options: { maxConcurrency: 20, checkFalsePositives: false, maxRunLookups: 2000 },
		},
		{ ...CONTINUE, items: itemsOf(hosts) },
	);

	expect(items.map(({ pairedItem }) => pairedItem)).toEqual(hosts.map((_, item) => ({ item })));
	const wrong = items.filter(
		({ json }, at) =>
			!json.error &&
			(json.indicator !== hosts[at] || json.verdict !== (at % 4 === 0 ? 'listed' : 'not_listed')),
	);
	expect(wrong).toEqual([]);
	const unanswered = items.filter((_, at) => !history.get(hosts[at])?.includes(undefined));
	expect(unanswered.length).toBeGreaterThan(40);
	expect(unanswered.filter(({ json }) => !json.error || 'verdict' in json)).toEqual([]);
	expect(items.filter(({ json }) => json.verdict).length).toBeGreaterThan(1800);
	expectNoSecret(resultData);
});

test.each([
	[
		'threatFox.ioc.submit',
		{ threatType: 'botnet_cc', iocType: 'domain', malware: locator('unknown'), iocs: EACH },
	],
	['yaraify.file.scan', {}],
])('%s is repeated only after a throttle', async (operation, parameters) => {
	const history = injectFaults([...FAULTS, controlTimeouts()], ({ body, parts }) =>
		String(body.iocs ?? parts[1]?.content ?? body.task_id),
	);
	const names = Array.from({ length: 150 }, (_, at) => `new-${at}.example`);
	const items = await Promise.all(
		names.map(async (value) => ({ json: { value }, binary: { data: await storedFile(value) } })),
	);
	const { json, resultData } = await engine().run(operation, parameters, { ...CONTINUE, items });

	expect(json).toHaveLength(150);
	const beforeRepeats = names.flatMap((name) => history.get(name)!.slice(0, -1));
	expect(beforeRepeats.length).toBeGreaterThan(3);
	expect(beforeRepeats.filter((reply) => !THROTTLES.includes(reply!))).toEqual([]);
	expectNoSecret(resultData);
});
