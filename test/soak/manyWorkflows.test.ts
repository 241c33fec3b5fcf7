import { setTimeout as delay } from 'node:timers/promises';

import * as transport from '../../nodes/shared/transport/exchange';
import { Gate } from '../../nodes/shared/transport/gate';
import {
	CONTINUE,
	EACH,
	itemsOf,
	pluck,
	sandbox,
	until,
	useRealSleeps,
} from '../support/engine/testBed';
import { THREATFOX_ALONE } from '../support/lookUp';
import { cutBody, html, reset, tooManyRequests } from '../support/sandbox/replies';
import { seededRandom } from '../support/seeded';
import { engine, expectNoSecret } from './faults';

const PAUSE_MS = 1000;
const isListed = (host: string) => /[05]\.example$/.test(host);
const hostsOf = (run: number, count: number) =>
	Array.from({ length: count }, (_, at) => `run-${run}-host-${at}.example`);

afterEach(() => jest.restoreAllMocks());

test('30 executions and 3 triggers under one key keep every limit, and each input gets one answer', async () => {
	useRealSleeps();
	const random = seededRandom(11);
	const sizes = Array.from({ length: 30 }, (_, run) =>
		run < 4 ? 600 : 3 + Math.floor(random() * 25),
	);
	for (const host of sizes.flatMap((size, run) => hostsOf(run, size)).filter(isListed))
		sandbox.threatFox.add(host);
	const triggers = [1, 2, 3].map(() => engine().trigger({}));
	for (const trigger of triggers) await trigger.poll();

	// A request that is on its way when a throttle arrives cannot be called back, and no count of
	// milliseconds tells it from one that ignored the pause. So this looks at when n8n is handed each.
	const realPause = Gate.prototype.pause;
	const pausedAt: number[] = [];
	jest.spyOn(Gate.prototype, 'pause').mockImplementation(function (this: Gate, ...args) {
		pausedAt.push(performance.now());
		return realPause.apply(this, args);
	});
	const handedOverAt: number[] = [];
	const realExchange = transport.exchange;
	jest.spyOn(transport, 'exchange').mockImplementation((...args) => {
		if (args[1].url.includes('/threatfox/')) handedOverAt.push(performance.now());
		return realExchange(...args);
	});

	let [open, peakOpen, throttles, requests] = [0, 0, 0, 0];
	sandbox.fault = ({ service, body }) => {
		if (service !== 'threatfox') return undefined;
		const dice = random();
		const throttled = ++requests % 400 === 0 && ++throttles;
		const fault = throttled
			? tooManyRequests('1')
			: [html(500), html(), reset, cutBody][Math.floor(dice * 60)];
		const reply = fault ?? sandbox.threatFox.answer(body);
		// A cancelled run's request counts only until it hangs up, which the next may overtake.
		const counts = !/^run-(7|14|21|28)-/.test(String(body.search_term));
		if (counts) peakOpen = Math.max(peakOpen, ++open);
		return (response) =>
			delay(30 + dice * 30).then(() => ((open -= Number(counts)), reply(response)));
	};

	const finished: number[] = [];
	const runs = sizes.map(async (size, run) => {
		// The small ones start while the large ones have every slot.
		if (run >= 4) await until(() => requests > 20 * run);
		const cancelled = run > 0 && run % 7 === 0;
		const cancelWhen = cancelled
			? until(() => sandbox.bodies.some(({ search_term }) => search_term === hostsOf(run, 1)[0]))
			: undefined;
		const result = await engine().run(
			'abuseCh.indicator.lookUp',
			{ ...THREATFOX_ALONE, value: EACH, options: { maxConcurrency: 20, maxRunLookups: size } },
			{ ...CONTINUE, items: itemsOf(hostsOf(run, size)), cancelWhen },
		);
		finished.push(run);
		return cancelled ? undefined : result;
	});

	const added: string[] = [];
	const emitted: unknown[][] = [[], [], []];
	const pollAll = () =>
		Promise.all(
			triggers.map(async (trigger, at) =>
				emitted[at].push(...(pluck(await trigger.poll().catch(() => null), 'id') ?? [])),
			),
		);
	while (finished.length < 30) {
		added.push(sandbox.threatFox.add(`new-${added.length}.test`).id);
		await pollAll();
	}
	const emittedUnderLoad = emitted.map(({ length }) => length);
	const results = await Promise.all(runs);
	sandbox.failNext();
	await pollAll();

	expect(peakOpen).toBe(20);
	expect([throttles > 4, pausedAt.length >= throttles - 1]).toEqual([true, true]);
	expect(handedOverAt.length).toBeGreaterThan(2400);
	expect(
		handedOverAt.filter((time) =>
			pausedAt.some((start) => time > start && time < start + PAUSE_MS - 1),
		),
	).toEqual([]);
	for (const [run, result] of results.entries()) {
		if (!result) continue;
		const hosts = hostsOf(run, sizes[run]);
		expect(pluck(result.items, 'pairedItem')).toEqual(hosts.map((_, item) => ({ item })));
		const wrong = result.json.filter(
			({ error, indicator, verdict }, at) =>
				!error &&
				(indicator !== hosts[at] || verdict !== (isListed(hosts[at]) ? 'listed' : 'not_listed')),
		);
		expect(wrong).toEqual([]);
	}
	expect(
		results.flatMap((result) => result?.json ?? []).filter(({ error }) => error).length,
	).toBeLessThan(100);
	expect(finished.slice(-4).sort()).toEqual([0, 1, 2, 3]);
	expect(Math.min(...emittedUnderLoad)).toBeGreaterThan(3);
	expect(emitted).toEqual([added, added, added]);
	expectNoSecret(results);
});
