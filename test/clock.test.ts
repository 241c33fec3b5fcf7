import { sleep } from 'n8n-workflow';

import { advanceClock, restartClock, stopClock, until } from './support/engine/testBed';

describe("a test's clock", () => {
	test('is moved by its own sleeps', async () => {
		stopClock();
		const start = performance.now();
		await sleep(200);
		expect(performance.now() - start).toBe(200);
	});

	describe('when an earlier test has left work running', () => {
		let slept: number | undefined;
		let isWanted = true;
		afterAll(() => void (isWanted = false));

		test('which sleeps', () => {
			void (async () => {
				for (slept = 0; isWanted; slept++) {
					await sleep(10);
					advanceClock(1000);
				}
			})();
		});

		test('stands still', async () => {
			stopClock();
			const before = [performance.now(), Date.now()];
			// The count is missing when this test is run alone.
			const enough = (slept ?? 0) + 3;
			await until(() => (slept ?? enough) >= enough);
			expect([performance.now(), Date.now()]).toEqual(before);
		});
	});

	test('never goes back', () => {
		const times = Array.from({ length: 100 }).flatMap(() =>
			[stopClock, restartClock].map((change) => (change(), performance.now())),
		);
		expect(times).toEqual(times.toSorted((a, b) => a - b));
	});

	test("goes on where the worker's last file left it", () => {
		advanceClock(60_000);
		const before = performance.now();
		const { now } = performance;
		// eslint-disable-next-line @typescript-eslint/no-require-imports -- as the next file would load it
		jest.isolateModules(() => require('./support/engine/clock'));
		const after = performance.now();
		performance.now = now;
		expect(after).toBeGreaterThanOrEqual(before);
	});
});
