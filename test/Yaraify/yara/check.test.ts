import { checkRule } from '../../../nodes/Yaraify/rule/yara/check';
import { outline } from '../../../nodes/Yaraify/rule/yara/outline';
import { ruleSource, uuidOf } from '../../support/sandbox/records';
import { fc } from '../../support/seeded';
import { MALFORMED, ruleFile } from './sources';

test('it counts rules whatever their comments, strings and patterns hold', () => {
	fc.assert(
		fc.property(ruleFile, ({ source, names }) => {
			expect(outline(source)).toMatchObject({ rules: names.map((name) => ({ name })) });
		}),
	);
});

test.each(MALFORMED)('%j is refused', (source, cause) => {
	expect(outline(source)).toEqual({ problem: expect.stringContaining(cause) });
});

test('it names exactly the required keys that are missing', () => {
	const required = [
		'date',
		'yarahub_uuid',
		'yarahub_license',
		'yarahub_rule_matching_tlp',
		'yarahub_rule_sharing_tlp',
		'yarahub_reference_md5',
	];
	fc.assert(
		fc.property(fc.subarray(required), (missing) => {
			const source = missing.reduce(
				(text, key) => text.replace(`\t${key} =`, `\tn = -1 // ${key} =`),
				ruleSource('a', uuidOf(1)),
			);
			const result = checkRule(source, String);
			expect(
				'problems' in result ? result.problems.map((problem) => problem.split(' ')[0]) : [],
			).toEqual(missing);
		}),
	);
});

test('a rule cut short anywhere is refused', () => {
	const source = ruleSource('a', uuidOf(1)).trim();
	for (let end = 0; end < source.length; end++)
		expect(checkRule(source.slice(0, end), String)).toHaveProperty('fault');
});

test('any text gets an answer', () => {
	const words = fc.constantFrom('rule ', 'a ', 'meta', 'condition', 'import ', ...'{}:="/*\\\n-');
	fc.assert(
		fc.property(
			fc.string({ unit: words, size: 'medium' }),
			(source) => void expect(checkRule(source, String)).toHaveProperty('fault'),
		),
		{ numRuns: 3000 },
	);
});
