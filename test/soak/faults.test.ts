import { inspect } from 'node:util';

import type { IDataObject } from 'n8n-workflow';

import { logLines, storedFile } from '../support/engine/engine';
import {
	advanceClock,
	CONTINUE,
	EACH,
	engineWith,
	itemsOf,
	locator,
	sandbox,
} from '../support/engine/testBed';
import { AUTH_KEY, CATALOG_TOKEN, hashOf, HOUR, stamp } from '../support/sandbox/records';
import {
	cutBody,
	html,
	rateLimited,
	reset,
	says,
	stall,
	tooManyRequests,
	type Reply,
} from '../support/sandbox/replies';
import type { Received } from '../support/sandbox/request';
import { seededRandom } from '../support/seeded';

const THROTTLES = [tooManyRequests(), tooManyRequests('1'), rateLimited];
const FAULTS = [
	...THROTTLES,
	html(500),
	html(503),
	html(),
	reset,
	cutBody,
	says('bad', `${AUTH_KEY} ${CATALOG_TOKEN}`),
];
const engine = () => engineWith({ catalogToken: CATALOG_TOKEN });

/** A fifth of the answers are faults. Each depends on the seed, the subject and the try, not on timing. */
function injectFaults(faults: Reply[], subjectOf: (request: Received) => string) {
	const history = new Map<string, Array<Reply | undefined>>();
	sandbox.fault = (request) => {
		const subject = subjectOf(request);
		const earlier = history.get(subject) ?? [];
		const random = seededRandom(
			parseInt(hashOf('md5', `seed 7 ${subject} ${earlier.length}`).slice(0, 8), 16),
		);
		const fault = random() < 0.2 ? faults[Math.floor(random() * faults.length)] : undefined;
		history.set(subject, [...earlier, fault]);
		return fault;
	};
	return history;
}

function expectNoSecret(...outputs: unknown[]) {
	const text = JSON.stringify([outputs, logLines]);
	expect([text.includes(AUTH_KEY), text.includes(CATALOG_TOKEN)]).toEqual([false, false]);
}

test('of 2,000 lookups, each ends as one right result or one error', async () => {
	const hosts = Array.from({ length: 2000 }, (_, at) => `host-${at}.example`);
	for (const host of hosts.filter((_, at) => at % 4 === 0)) sandbox.threatFox.add(host);
	const history = injectFaults([...FAULTS, stall], ({ body }) => String(body.search_term));
	const { items, resultData } = await engine().run(
		'threatFox.indicator.lookUp',
		{
			source: 'field',
			fieldName: 'value',
			options: { maxConcurrency: 20, checkFalsePositives: false },
			requestOptions: { timeout: 1000 },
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
}, 180_000);

test.each([
	[
		'threatFox.ioc.submit',
		{ threatType: 'botnet_cc', iocType: 'domain', malware: locator('unknown'), iocs: EACH },
	],
	['yaraify.file.scan', {}],
])('%s is repeated only after a throttle', async (operation, parameters) => {
	const history = injectFaults([...FAULTS, stall], ({ body, parts }) =>
		String(body.iocs ?? parts[1]?.content ?? body.task_id),
	);
	const names = Array.from({ length: 150 }, (_, at) => `new-${at}.example`);
	const items = await Promise.all(
		names.map(async (value) => ({ json: { value }, binary: { data: await storedFile(value) } })),
	);
	const { json, resultData } = await engine().run(
		operation,
		{ ...parameters, requestOptions: { timeout: 1000 } },
		{ ...CONTINUE, items },
	);

	expect(json).toHaveLength(150);
	const beforeRepeats = names.flatMap((name) => history.get(name)!.slice(0, -1));
	expect(beforeRepeats.length).toBeGreaterThan(3);
	expect(beforeRepeats.filter((reply) => !THROTTLES.includes(reply!))).toEqual([]);
	expectNoSecret(resultData);
});

test.each([
	{
		event: 'newIoc',
		key: 'id',
		stateBytes: 1000,
		// Ids run out of order, and first_seen lags by up to five hours.
		add: (n: number) =>
			sandbox.threatFox.add(`${n}.example`, {
				id: 1000 + (n ^ 5),
				first_seen: stamp(Date.now() - (n % 6) * HOUR),
			}).id,
	},
	{
		event: 'taskProcessed',
		key: 'task_id',
		stateBytes: 2000,
		add(n: number) {
			sandbox.yaraify.scanMs = (n % 4) * HOUR;
			return sandbox.yaraify.scan(`${n}`, 'a', { identifier: 'mine' }).id;
		},
	},
])(
	'thirty days of $event with faults, restarts and overlaps lose and repeat nothing',
	async ({ event, key, stateBytes, add }) => {
		const random = seededRandom(30);
		const parameters = { event, identifier: 'mine' };
		let trigger = engine().trigger(parameters);
		await trigger.poll();
		let saved = trigger.saved();
		const [added, emitted, errors]: unknown[][] = [[], [], []];
		const poll = async () => {
			const items = await trigger.poll().catch((error) => void errors.push(error));
			// n8n saves the state only when a poll emits.
			if (items) saved = trigger.saved();
			emitted.push(...(items ?? []));
		};

		injectFaults(
			[...FAULTS, says(event === 'newIoc' ? 'no_result' : 'no_results')],
			({ query, body }) => `${query} ${body.task_id}`,
		);
		for (let hour = 0; hour < 30 * 24; hour += 2) {
			for (let count = Math.floor(random() * 5); count > 0; count--) added.push(add(added.length));
			advanceClock(2 * HOUR);
			if (random() < 0.1) trigger = engine().trigger(parameters, saved);
			// The IOC feed reaches back a week, so it also gets an outage of five days.
			if (event === 'newIoc' && hour > 240 && hour < 360) continue;
			await Promise.all(random() < 0.2 ? [poll(), poll()] : [poll()]);
			expect(trigger.saved().length).toBeLessThan(stateBytes);
		}
		sandbox.failNext();
		advanceClock(4 * HOUR);
		await poll();

		expect((emitted as IDataObject[]).map((item) => item[key]).sort()).toEqual(added.sort());
		expect(errors.length).toBeGreaterThan(10);
		expectNoSecret(
			emitted,
			saved,
			errors.map((error) => inspect(error, { depth: 8, showHidden: true })),
		);
	},
	180_000,
);
