import type { IDataObject, IPollFunctions } from 'n8n-workflow';

import { newIoc } from '../../nodes/AbuseChTrigger/events/newIoc';
import { NUMERIC_IDS, TEXT_IDS } from '../../nodes/AbuseChTrigger/idCodec';
import { newItems } from '../../nodes/AbuseChTrigger/poll';
import { SeenSet, type Buckets, type Retention } from '../../nodes/AbuseChTrigger/seen';
import type { Client } from '../../nodes/shared/api/client';
import { filtersField } from '../../nodes/shared/services/threatFox/filters';
import { DAY, HOUR } from '../support/sandbox/records';
import { fc, seededRandom } from '../support/seeded';

afterEach(() => jest.restoreAllMocks());

const step = fc.record({
	hours: fc.oneof(
		{ weight: 4, arbitrary: fc.integer({ min: 0, max: 20 }) },
		fc.integer({ min: 21, max: 160 }),
	),
	// How long ago in the step each IOC appeared, and how far its first_seen is behind that.
	arrivals: fc.array(
		fc.record({
			share: fc.double({ min: 0, max: 1, noNaN: true }),
			lateHours: fc.integer({ min: -24, max: 5 }),
		}),
		{ maxLength: 4 },
	),
	outcome: fc.constantFrom('good', 'good', 'empty', 'failed'),
	restart: fc.boolean(),
});

test('late ids, empty answers, failures, outages under 7 days and rollbacks lose and repeat nothing', async () => {
	const watch = newIoc.watch({
		output: 'raw',
		filters: filtersField.read({}, 'filters'),
		options: { backfillDays: 0 },
	});
	await fc.assert(
		fc.asyncProperty(fc.array(step, { maxLength: 30, size: 'max' }), async (steps) => {
			let now = 20_000 * DAY;
			jest.spyOn(Date, 'now').mockImplementation(() => now);
			const listed = [{ id: '5000', ioc: 'a.example', firstSeen: now }];
			const emitted: unknown[] = [];
			let memory: IDataObject = {};
			const host = {
				getWorkflowStaticData: (type: string) => (type === 'node' ? memory : {}),
				getWorkflow: () => ({ id: 'workflow' }),
				getNode: () => ({ name: 'Trigger' }),
				logger: { info: jest.fn() },
			} as unknown as IPollFunctions;
			const poll = (outcome: string) => {
				const read = async (_: unknown, { days }: { days: number }) => {
					if (outcome === 'failed') throw new Error('failed');
					const records = listed.filter(({ firstSeen }) => firstSeen >= now - days * DAY);
					return { records: outcome === 'empty' ? [] : records, unreadable: [] };
				};
				return newItems(host, { read, warn: jest.fn() } as unknown as Client, 'newIoc', watch);
			};

			await poll('good');
			let saved = JSON.stringify(memory);
			let lastGood = now;
			for (const { hours, arrivals, outcome, restart } of [
				...steps,
				{ hours: 0, arrivals: [], outcome: 'good', restart: false },
			]) {
				// An outage stays under 7 days, counting how late an IOC may be.
				const passed = Math.min(hours * HOUR, lastGood + 162 * HOUR - now);
				now += passed;
				for (const { share, lateHours } of arrivals) {
					const id = String((listed.length * 37) % 1009);
					listed.push({ id, ioc: 'a.example', firstSeen: now - share * passed - lateHours * HOUR });
				}
				if (restart) memory = JSON.parse(saved);
				const items = await poll(outcome).catch(() => []);
				if (outcome === 'good') lastGood = now;
				// n8n saves the state only when a poll emits.
				if (items.length > 0) saved = JSON.stringify(memory);
				emitted.push(...items.map(({ id }) => id));
			}
			expect(emitted.sort()).toEqual(
				listed
					.slice(1)
					.map(({ id }) => id)
					.sort(),
			);
		}),
	);
});

test('numeric ids come back from their packed form', () => {
	const ids = fc.uniqueArray(
		fc.oneof(
			fc.nat(60),
			fc.maxSafeNat().map((id) => id % 1e15),
		),
		{ size: 'large' },
	);
	fc.assert(
		fc.property(
			ids,
			(keys) =>
				void expect(NUMERIC_IDS.unpack(NUMERIC_IDS.pack(keys))).toEqual(
					keys.toSorted((a, b) => a - b),
				),
		),
	);
});

describe('expiry', () => {
	const retention = { codec: NUMERIC_IDS, days: 8 };
	const survives = (days: number[]) =>
		days
			.reduce(
				(seen, day) => new SeenSet(seen.with([], day * DAY), retention),
				new SeenSet(new SeenSet([], retention).with(['1'], 100 * DAY), retention),
			)
			.has('1');
	const upTo = (last: number) =>
		Array.from({ length: last - 99 }, (_, at) => [100 + at, 100 + at]).flat();

	test('an id is kept for its days after it was last seen, whatever later answers hold', () => {
		expect([survives(upTo(108)), survives(upTo(109))]).toEqual([true, false]);
	});

	test('a clock that jumps neither drops an id nor keeps it for ever', () => {
		expect(survives(Array(20).fill([465, 100, 3, 100]).flat())).toBe(true);
		expect(survives([465, ...upTo(110)])).toBe(false);
	});
});

function stateAfter(days: number, retention: Retention, idsOn: (day: number) => string[]) {
	let buckets: Buckets = [];
	for (let day = 0; day < days; day++)
		buckets = new SeenSet(buckets, retention).with(idsOn(day), (20_000 + day) * DAY);
	return { seen: new SeenSet(buckets, retention), size: JSON.stringify(buckets).length };
}

test('10,000 IOCs a day, with one id in twenty missing, stay under 12 KB', () => {
	const random = seededRandom(1);
	let id = 1_900_000;
	const { size } = stateAfter(15, { codec: NUMERIC_IDS, days: 8 }, () =>
		Array.from({ length: 10_000 }, () => String((id += random() < 0.05 ? 2 : 1))),
	);
	expect(size).toBeLessThan(12_000);
});

test('text ids keep the 5,000 most recently seen', () => {
	const { seen, size } = stateAfter(20, { codec: TEXT_IDS, maxIds: 5000 }, (day) => [
		'always',
		...Array.from({ length: 999 }, (_, at) => `${day}-${at}`),
	]);
	expect(['always', '19-0', '15-998', '13-0'].map((id) => seen.has(id))).toEqual([
		true,
		true,
		true,
		false,
	]);
	expect(size).toBeLessThan(41_000);
});

test('removal ids never expire, and take a few bytes', () => {
	const { seen, size } = stateAfter(400, { codec: NUMERIC_IDS }, (day) => [String(day)]);
	expect([seen.has('0'), size < 50]).toEqual([true, true]);
});
