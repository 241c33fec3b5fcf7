import { inspect } from 'node:util';

import type { IDataObject } from 'n8n-workflow';

import { advanceClock, jumpWallClock, pluck, sandbox } from '../support/engine/testBed';
import { DAY, HOUR, stamp } from '../support/sandbox/records';
import { says } from '../support/sandbox/replies';
import { fc, seededRandom } from '../support/seeded';
import { engine, expectNoSecret, FAULTS, injectFaults } from './faults';

const CLOCK_ERRORS = [365 * DAY, 5 * DAY, 2 * DAY, 3 * HOUR, -3 * HOUR, -2 * DAY, -365 * DAY];

// `add` gives the value that `key` must have on the record's item, and `addUnreadable` nothing.
const EVENTS = [
	{
		event: 'newIoc',
		key: 'id',
		stateBytes: 1000,
		outageHours: 120,
		// Ids run out of order, and first_seen lags by up to five hours.
		add: (n: number) =>
			sandbox.threatFox.add(`${n}.example`, {
				id: 1000 + (n ^ 5),
				first_seen: stamp(Date.now() - (n % 6) * HOUR),
			}).id,
		addUnreadable: (n: number) => sandbox.threatFox.add('a.example', { id: 50_000 + n, ioc: null }),
	},
	{
		event: 'taskProcessed',
		key: 'task_id',
		stateBytes: 2000,
		outageHours: 0,
		add(n: number) {
			sandbox.yaraify.scanMs = (n % 4) * HOUR;
			return sandbox.yaraify.scan(`${n}`, 'a', { identifier: 'mine' }).id;
		},
		addUnreadable: (n: number) =>
			(sandbox.yaraify.scan(`bad ${n}`, 'a', { identifier: 'mine' }).id = ''),
	},
	{
		event: 'newUrl',
		key: 'id',
		stateBytes: 1000,
		outageHours: 48,
		add: (n: number) => sandbox.urlhaus.add(`http://${n}.example/a`).id,
		addUnreadable: () => sandbox.urlhaus.add('http://a.example/', { url: 7 }),
	},
	{
		event: 'newFalsePositive',
		key: 'entry_value',
		stateBytes: 1000,
		outageHours: 240,
		add: (n: number) => (sandbox.hunting.remove(`${n}.example`), `${n}.example`),
		addUnreadable: () => sandbox.hunting.remove('a.example', { entry_value: 5 }),
	},
];

test.each(EVENTS)(
	'thirty days of $event with faults, unreadable records, restarts, overlaps and clock jumps lose and repeat nothing',
	async ({ event, key, stateBytes, outageHours, add, addUnreadable }) => {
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

		const emptyAnswer = says(event === 'newIoc' ? 'no_result' : 'no_results');
		injectFaults([...FAULTS, emptyAnswer], ({ query, body }) => `${query} ${body.task_id}`);
		let [clockError, jumps] = [0, 0];
		for (let hour = 0; hour < 30 * 24; hour += 2) {
			for (let count = Math.floor(random() * 5); count > 0; count--) added.push(add(added.length));
			if (random() < 0.1) addUnreadable(hour);
			advanceClock(2 * HOUR);
			if (random() < 0.1) trigger = engine().trigger(parameters, saved);
			if (hour > 240 && hour < 240 + outageHours) continue;
			// n8n's clock is wrong for a few polls at a time, and always just before the outage.
			if (clockError && random() < 0.4) clockError = 0;
			else if (random() < 0.08 || hour === 240)
				clockError = CLOCK_ERRORS[jumps++ % CLOCK_ERRORS.length];
			jumpWallClock(clockError);
			sandbox.clientClockErrorMs = clockError;
			await Promise.all(random() < 0.2 ? [poll(), poll()] : [poll()]);
			jumpWallClock(-clockError);
			sandbox.clientClockErrorMs = 0;
			expect(trigger.saved().length).toBeLessThan(stateBytes);
		}
		sandbox.failNext();
		advanceClock(4 * HOUR);
		await poll();

		expect((emitted as IDataObject[]).map((item) => item[key]).sort()).toEqual(added.sort());
		expect(Math.min(errors.length, jumps)).toBeGreaterThan(10);
		expectNoSecret(
			emitted,
			saved,
			errors.map((error) => inspect(error, { depth: 8, showHidden: true })),
		);
	},
);

test.each([
	{ event: 'newIoc' },
	{ event: 'newRule' },
	{ event: 'newFileMatch', searchBy: 'myRules' },
])('no damage to the state of $event crashes a poll or makes it repeat', async (parameters) => {
	for (let at = 0; at < 40; at++) sandbox.threatFox.add(`${at}.example`, { id: 1000 + at * 3 });
	const healthy = engine().trigger(parameters);
	await healthy.poll();
	const { seen } = JSON.parse(healthy.saved())['node:Trigger'];
	const text = JSON.stringify(seen);

	const spliced = fc
		.tuple(fc.nat(text.length), fc.nat(6), fc.stringMatching(/^[a-zA-Z0-9,"-]{0,9}$/))
		.map(([at, removed, added]) => text.slice(0, at) + added + text.slice(at + removed))
		.map((damaged) => {
			try {
				return JSON.parse(damaged);
			} catch {
				return damaged;
			}
		});
	const value = fc.oneof(fc.jsonValue(), fc.constantFrom(undefined, [], '', -1, 1e300, 'AzzzzzzZ'));
	const replaced = fc
		.tuple(fc.constantFrom(...Object.keys(seen)), value)
		.map(([key, other]) => ({ ...seen, [key]: other }));
	const inBucket = fc
		.tuple(fc.constantFrom('day', 'ids'), value)
		.map(([key, other]) => ({ ...seen, buckets: [{ ...seen.buckets[0], [key]: other }] }));

	const outcomes = new Set<unknown>();
	await fc.assert(
		fc.asyncProperty(fc.oneof(spliced, replaced, inBucket), async (damaged) => {
			const trigger = engine().trigger(
				parameters,
				JSON.stringify({ 'node:Trigger': { seen: damaged } }),
			);
			outcomes.add(
				await trigger.poll().then(
					(items) => pluck(items, 'id'),
					({ message }) => message,
				),
			);
		}),
		{ numRuns: 1000 },
	);
	expect(outcomes).toEqual(new Set([undefined, "The trigger's saved state cannot be read"]));
});
