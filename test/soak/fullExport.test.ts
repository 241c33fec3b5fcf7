import type { ServerResponse } from 'node:http';
import { setTimeout as delay } from 'node:timers/promises';

import { advanceClock, engine, jumpWallClock, sandbox } from '../support/engine/testBed';
import { DAY, HOUR, stamp, type IocRecord } from '../support/sandbox/records';
import { bytes, cutBody, html, stall, stalledBody, type Reply } from '../support/sandbox/replies';
import { ThreatFoxService } from '../support/sandbox/threatFox';
import { seededRandom } from '../support/seeded';

const OUTAGES = [stall, stalledBody, cutBody, html(503), html()];

const olderThan = (days: number) => (iocs: IocRecord[]) =>
	iocs.filter((ioc) => ioc.first_seen < stamp(Date.now() - days * DAY));

const BAD_EXPORTS: Array<(iocs: IocRecord[]) => object[]> = [
	(iocs) => iocs.slice(-3),
	(iocs) => iocs.filter((_, at) => at % 4 === 0),
	(iocs) => iocs.map((ioc) => ({ ...ioc, ioc_type: null })),
	(iocs) => iocs.map((ioc, at) => (at % 3 ? ioc : { ...ioc, ioc: null })),
	olderThan(3),
	olderThan(9),
];

/** The faulty answers of the current step. */
let faulty: ServerResponse[] = [];
const overdue = new Set<AbortController>();

function endOverdueWaits() {
	if (!faulty.some((response) => !response.writableEnded && !response.destroyed)) return;
	for (const wait of overdue) wait.abort(new DOMException('Timed out', 'TimeoutError'));
	overdue.clear();
}

beforeEach(() => {
	// A stall lasts real time, so the waits for answers are cut short. They end only during a
	// stall, or a busy machine would make a fault of a good answer.
	const { timeout } = AbortSignal;
	jest.spyOn(AbortSignal, 'timeout').mockImplementation((ms) => {
		if (ms > HOUR) return timeout(ms);
		const wait = new AbortController();
		void delay(Math.min(ms / 20, 500)).then(() => (overdue.add(wait), endOverdueWaits()));
		return wait.signal;
	});
});
afterEach(() => jest.restoreAllMocks());

test.each([1, 2])(
	'through 40 days of bad exports, stalls and sleep, a list is whole or says so (seed %i)',
	async (seed) => {
		const random = seededRandom(seed * 7919);
		const oneOf = <T>(values: T[]) => values[Math.floor(random() * values.length)];
		const add = (name: string, time: number) =>
			sandbox.threatFox.add(name, { first_seen: stamp(time) }).ioc;
		const pull = async () => {
			const parameters = { output: 'list', listFormat: 'domains' };
			const [{ text, caveat }] = await engine.json('threatFox.ioc.getAll', parameters);
			return { caveat, names: new Set(String(text).split('\n')) };
		};
		const old = Array.from({ length: 300 }, (_, at) =>
			add(`old-${at}.example`, Date.now() - 30 * DAY),
		);
		const [added, removed]: string[][] = [[], []];
		await pull();

		let caveats = 0;
		for (let step = 0; step < 80; step++) {
			// A pull may use an answer that was under way when this step began, so these lag by a step.
			const [mustHave, mustLack] = [[...added], [...removed]];
			added.push(add(`new-${step}.example`, Date.now()));
			removed.push(old.pop()!);
			sandbox.hunting.remove(removed[step]);
			(random() < 0.2 ? jumpWallClock : advanceClock)((1 + 22 * random()) * HOUR);
			add(`192.0.2.1:${step + 1}`, Date.now());

			const iocs = oneOf(BAD_EXPORTS)(sandbox.threatFox.iocs);
			const bad = bytes(await Object.assign(new ThreatFoxService(), { iocs }).fullExport());
			const replies: Record<string, Reply | undefined> = {
				'full.json.zip': oneOf([bad, bad, oneOf(OUTAGES), undefined, undefined, undefined]),
				get_iocs: random() < 0.15 ? oneOf(OUTAGES) : undefined,
				get_fplist: random() < 0.15 ? oneOf(OUTAGES) : undefined,
			};
			faulty = [];
			sandbox.fault = ({ query }) => {
				const reply = replies[query];
				return reply && ((response) => (faulty.push(response), reply(response), endOverdueWaits()));
			};

			const { caveat, names } = await pull();
			// The next step is hours later, and a stall that outlived many would age the copies by days.
			for (const response of faulty) if (!response.writableEnded) response.destroy();
			expect([...old, ...(caveat ? [] : mustHave)].filter((name) => !names.has(name))).toEqual([]);
			if (caveat) caveats++;
			else expect(mustLack.filter((name) => names.has(name))).toEqual([]);
		}
		expect([caveats > 15, caveats < 70]).toEqual([true, true]);
	},
);
