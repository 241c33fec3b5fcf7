import { fc } from '../../support/seeded';

const decoy = fc.constantFrom(
	'rule x {',
	'}',
	'{',
	'condition:',
	'rule y { condition: true }',
	"'",
);
const gap = fc.oneof(
	fc.constantFrom(' ', '\n', '\r\n\t'),
	decoy.map((text) => ` // ${text} " /*\n`),
	decoy.map((text) => ` /* ${text} " //\n */ `),
);
const pattern = fc.oneof(
	decoy.map((text) => `"${text} \\" // /* \\\\" ascii`),
	fc.constantFrom('/rule x \\{"/', '/a{1,2}\\/\\/[}]/is', '{ 4D 5A [1-2] ?? /* } */ ( 00 | 01 ) }'),
);
const rule = fc.record({
	modifier: fc.constantFrom('', 'private', 'global private'),
	tags: fc.constantFrom('', ': one two'),
	condition: fc.constantFrom(
		'$a',
		'#a \\ 2 > 0',
		'for any i in (1..#a) : (@a[i] > 0)',
		'$a and "}" matches /\\}/',
	),
	pattern,
	gap,
});

/** Source that the YARA compiler accepts, with the names of its rules. */
export const ruleFile = fc
	.tuple(fc.constantFrom('', 'import "pe"\n'), fc.array(rule, { maxLength: 3 }))
	.map(([head, rules]) => ({
		names: rules.map((_, at) => `rule_${at}`),
		source:
			head +
			rules
				.map((parts, at) =>
					[
						parts.modifier,
						'rule',
						`rule_${at}`,
						parts.tags,
						// The compiler misreads some comments right after this brace as a hex string.
						'{ meta:',
						'n = -1',
						'strings:',
						'$a =',
						parts.pattern,
						'condition:',
						parts.condition,
						'}',
						'',
					].join(parts.gap),
				)
				.join(''),
	}));

/** Source that the compiler refuses too, with what we say about it. */
export const MALFORMED = [
	['rule a { condition: true', 'no closing brace'],
	['rule a { condition: true } }', 'Expected a rule, but line 1 has }'],
	['rule a { strings: $a = "x" }', 'no condition'],
	['rule a { condition: }', 'no condition'],
	['rule 1a { condition: true }', 'the name of the rule'],
	['rule a : { condition: true }', 'a tag'],
	['Rule a { condition: true }', 'Expected a rule'],
	['rule a {\nstrings: $a = "x\ncondition: $a }', 'A string on line 2'],
	['rule a { condition: true /* end }', 'no closing brace'],
	['import pe rule a { condition: true }', 'a module name'],
	['include "other.yar" rule a { condition: true }', 'include'],
];
