import { checkMeta } from '../../nodes/Yaraify/rule/requiredMeta';
import { outline } from '../../nodes/Yaraify/yara/outline';
import { CONTINUE, EACH, engine, itemsOf, pluck, sandbox } from '../support/engine/testBed';
import { ruleSource, uuidOf } from '../support/sandbox/records';
import { says } from '../support/sandbox/replies';
import { fc } from '../support/seeded';
import { BROKEN, ONLY_YARA_4, ruleEndingIn } from './yara/sources';

const DEPLOY = 'yaraify.rule.deploy';
const [first, second, third] = ['first', 'second', 'third'].map((name, at) =>
	ruleSource(name, uuidOf(11 + at)),
);
const sent = () => sandbox.requests.map(({ parts }) => String(parts[0].content));

async function refusalOf(ruleText: string) {
	const { error } = await engine.run(DEPLOY, { ruleText });
	expect(sandbox.requests).toEqual([]);
	return `${error?.message}: ${error?.description}`;
}

test.each(BROKEN)('%s is refused with its line', async (end, cause) => {
	const refusal = await refusalOf(ruleEndingIn(end));
	expect(refusal).toMatch(/^'Rule Text' has an error on line 12: .*Line 12: /s);
	expect(refusal).toContain(cause);
});

test.each(ONLY_YARA_4)('%s is sent with a warning', async (end) => {
	const ruleText = ruleEndingIn(end);
	const [{ warnings }] = await engine.json(DEPLOY, { ruleText });
	expect(warnings).toContainEqual(expect.stringMatching(/^Line 12: .*YARA 4/));
	expect(sent()).toEqual([ruleText]);
});

test.each([
	['// nothing', 'holds no rule'],
	[`include "other.yar"\n${first}`, 'Line 1: an include cannot be followed'],
	[`${first}${second.replace(/}\n$/, '')} private ${third}`, 'syntax error'],
	[first + first, 'duplicate rule `first`'],
	[first + second.replace(uuidOf(12), uuidOf(11)), 'second: yarahub_uuid is also that of first'],
	[first + second.replace(/.*date.*/, ''), 'second: date is missing'],
	[first + second.replace(/\$marker\n/, '$marker and first\n'), 'second needs first'],
	[first + second.replace(/\$marker\n/, '$marker and any of (first)\n'), 'second needs'],
	[
		`private rule helper { condition: true }\n${first.replace(/\$marker\n/, '$marker and helper\n')}`,
		'first needs helper',
	],
	[`global ${first}${second}`, 'first is global'],
])('text %# is refused whole', async (ruleText, cause) => {
	expect(await refusalOf(ruleText)).toContain(cause);
});

test('exactly the required meta keys that are missing are named', () => {
	const [{ meta }] = outline(first).rules;
	const required = meta.map(({ key }) => key.text).filter((key) => /^(date|yarahub)/.test(key));
	expect(required).toHaveLength(6);
	fc.assert(
		fc.property(fc.subarray(required), (missing) => {
			const source = missing.reduce(
				(text, key) => text.replace(`\t${key} =`, `\tn = -1 // ${key} =`),
				first,
			);
			const { problems } = checkMeta(outline(source).rules[0].meta, String);
			expect(problems.map((problem) => problem.split(' ')[0])).toEqual(missing);
		}),
	);
});

test('a text that is cut short after any word of its last rule is refused', async () => {
	const cuts = [...second.trim().matchAll(/\s+/g)].map(
		({ index }) => first + second.slice(0, index),
	);
	const results = await engine.json(
		DEPLOY,
		{ ruleText: EACH },
		{ items: itemsOf(cuts), ...CONTINUE },
	);
	expect(pluck(results, 'error')).toEqual(
		cuts.map(() => expect.stringContaining('has an error on line')),
	);
	expect(sandbox.requests).toEqual([]);
});

test('several rules go one by one, each with the imports and without what stands between them', async () => {
	const ruleText = `import "pe"\n// About the first\n${first}\nimport "math"\n${second.replace(/"paper.*"/, '/a{b/')}`;
	expect(await engine.json(DEPLOY, { ruleText })).toEqual([
		{ deployed: true, rule_name: 'first', yarahub_uuid: uuidOf(11) },
		{
			deployed: true,
			rule_name: 'second',
			yarahub_uuid: uuidOf(12),
			warnings: [expect.stringMatching(/^Line 31: /)],
		},
	]);
	expect(sent()[0]).toBe(`import "pe"\nimport "math"\n${first}`);
	expect(sandbox.requests.map(({ parts }) => parts[0].fileName)).toEqual([
		'first.yar',
		'second.yar',
	]);
});

test('a dry run shows what would be sent, and sends nothing', async () => {
	const shown = await engine.json(DEPLOY, { ruleText: first + second, options: { dryRun: true } });
	expect(shown).toMatchObject([
		{ deployed: false, dry_run: true, rule_name: 'first' },
		{ deployed: false },
	]);
	expect(sandbox.requests).toEqual([]);
	await engine.json(DEPLOY, { ruleText: first + second });
	expect(sent()).toEqual(pluck(shown, 'rule_text'));
});

test('a broken rule in a later item keeps the earlier ones from being sent', async () => {
	const { error } = await engine.run(
		DEPLOY,
		{ ruleText: EACH },
		{ items: itemsOf([first, 'rule {']) },
	);
	expect(error?.message).toContain('line 1');
	expect(sandbox.requests).toEqual([]);
});

describe('when the service refuses the second of three rules', () => {
	const ruleText = first + second + third;
	beforeEach(() => {
		sandbox.fault = ({ parts }) =>
			parts[0].fileName === 'second.yar' ? says('error', 'name taken') : undefined;
	});

	test('the error says what is deployed', async () => {
		const { error } = await engine.run(DEPLOY, { ruleText });
		expect(error?.description).toContain('Already deployed: first.');
		expect(sent()).toEqual([first, second]);
	});

	test('it costs only itself if the node continues', async () => {
		expect(await engine.json(DEPLOY, { ruleText }, CONTINUE)).toMatchObject([
			{ deployed: true },
			{ details: { rule_name: 'second' } },
			{ deployed: true },
		]);
	});

	test('Retry On Fail does not send the first again', async () => {
		await engine.run(DEPLOY, { ruleText }, { retryOnFail: true, maxTries: 2 });
		expect(sent()).toEqual([first, second, second]);
	});
});
