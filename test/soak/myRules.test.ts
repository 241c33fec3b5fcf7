import { advanceClock, engine, pluck, sandbox } from '../support/engine/testBed';
import { DAY, HOUR, ruleSource, uuidOf } from '../support/sandbox/records';
import { html, ok, says, stall, stalledBody, type Reply } from '../support/sandbox/replies';
import { seededRandom } from '../support/seeded';

const parameters = { event: 'newFileMatch', searchBy: 'myRules' };

/** The requests time out after ten seconds, so a stall is cut short by dropping its connection. */
const briefly =
	(reply: Reply): Reply =>
	(response) => {
		reply(response);
		advanceClock(2000);
		setImmediate(() => response.destroy());
	};

const FAULTS = [html(500), html(), briefly(stall), briefly(stalledBody), says('no_results')];

test.each([1, 2, 3, 4, 5])(
	'rules that come and go across restarts, stalls and short answers lose and repeat nothing (seed %i)',
	async (seed) => {
		const random = seededRandom(seed);
		const oneOf = <T>(values: T[]) => values[Math.floor(random() * values.length)];
		const { hub } = sandbox.yaraify;
		const rules = new Map<string, string>();
		let [deployed, scanned] = [0, 0];
		const deploy = () => {
			const [name, uuid] = [`rule_${++deployed}`, uuidOf(100 + deployed)];
			hub.deploy(ruleSource(name, uuid, `<${name}>`));
			rules.set(name, uuid);
		};
		const scan = (name: string) => sandbox.yaraify.scan(`<${name}> ${++scanned}`).file.record;

		for (let count = 0; count < 4; count++) deploy();
		const old = new Map([...rules.keys()].map((name) => [name, [1, 2, 3].map(() => scan(name))]));
		advanceClock(DAY);
		// At activation one search fails, one is empty and one gives a single row.
		const first: Record<string, Reply> = {
			rule_1: html(500),
			rule_2: says('no_results'),
			rule_3: ok(old.get('rule_3')!.slice(-1)),
		};
		sandbox.fault = ({ body }) => first[String(body.search_term)];
		let trigger = engine.trigger(parameters);
		expect(await trigger.poll()).toBeNull();
		let saved = trigger.saved();

		const expected = new Map<unknown, string>();
		const [emitted, errors]: unknown[][] = [[], []];
		const poll = async () => {
			const items = await trigger.poll().catch((error) => void errors.push(error.description));
			// n8n saves the state only when a poll emits.
			if (items) saved = trigger.saved();
			emitted.push(...(pluck(items, 'sha256_hash') ?? []));
		};

		for (let step = 0; step < 150; step++) {
			advanceClock(2 * HOUR);
			if (random() < 0.15) deploy();
			if (random() < 0.15 && rules.size > 2) {
				// A deleted rule can no longer be searched, so the matches that it still owed are gone.
				const name = oneOf([...rules.keys()]);
				hub.answer({ query: 'delete_yara_rule', yarahub_uuid: rules.get(name) });
				rules.delete(name);
				for (const [hash, rule] of expected)
					if (rule === name && !emitted.includes(hash)) expected.delete(hash);
			}
			if (random() < 0.5) {
				const name = oneOf([...rules.keys()]);
				expected.set(scan(name).sha256_hash, name);
			}
			if (random() < 0.2) trigger = engine.trigger(parameters, saved);
			const faults = new Map(
				[...rules.keys()].map((name) => [name, random() < 0.15 ? oneOf(FAULTS) : undefined]),
			);
			sandbox.fault = ({ body }) => faults.get(String(body.search_term));
			await Promise.all(random() < 0.2 ? [poll(), poll()] : [poll()]);
		}
		sandbox.failNext();
		await poll();

		expect(emitted.sort()).toEqual([...expected.keys()].sort());
		expect(Math.min(emitted.length, errors.length, deployed)).toBeGreaterThan(10);
		for (const error of errors) expect(error).toMatch(/the rule rule_\d+/);
		const { baselines, pending } = JSON.parse(trigger.saved())['node:Trigger'].seen;
		expect([Object.keys(baselines).length, pending]).toEqual([rules.size + 1, {}]);
	},
);

test('a search that never answers is given up, and holds no other rule back', async () => {
	sandbox.yaraify.hub.deploy(ruleSource('tin_moth', uuidOf(9)));
	const trigger = engine.trigger(parameters);
	await trigger.poll();
	sandbox.yaraify.scan('paper-kite-marker new');
	sandbox.fault = ({ body }) => (body.search_term === 'tin_moth' ? stall : undefined);
	expect(pluck(await trigger.poll(), 'matched_rules')).toEqual([['win_paperkite']]);
});
