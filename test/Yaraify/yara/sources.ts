import { ruleSource, uuidOf } from '../../support/sandbox/records';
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

const withString = (pattern: string) => `strings: $a = ${pattern} condition: $a`;
const withCondition = (condition: string) => `strings: $a = "abcd" condition: ${condition}`;

/** The ends of rules that YARA 4 compiles and YARA-X does not. They may use the modules `pe` and `magic`. */
export const ONLY_YARA_4 = [
	...['/a{b/', '/{abc/', '/a\\Rb/', '/a\\pb/', '/[a[b]c/', '/[\\s-z]b/', '/a*/', '"ab" base64'].map(
		withString,
	),
	...[
		'$a at -1',
		'$a at entrypoint',
		'$a and "a" matches /a{/',
		'$a and pe.imports("a", "b") > 0',
		'$a and magic.type() contains "PDF"',
	].map(withCondition),
];

/** Those that neither compiles, with what we say about each. */
export const BROKEN = [
	[withString('/a(b/'), 'unclosed group'],
	[withString('/a[b/'), 'unclosed character class'],
	[withString('/(a)\\1/'), 'backreferences'],
	[withString('"C:\\Users"'), 'invalid escape sequence'],
	[withString('“abcd”'), 'syntax error'],
	[withString('"abcd'), 'syntax error'],
	[withString('{ 61 6 }'), 'syntax error'],
	[withString('"abcd" xor nocase'), 'invalid modifier combination'],
	[withCondition('$a and'), 'syntax error'],
	[withCondition('$a and $b'), 'unknown pattern `$b`'],
	[withCondition('true'), 'unused pattern `$a`'],
	[withCondition('$a and pe.nothing'), 'unknown field'],
	[withCondition('$a and filename == "a"'), 'unknown identifier `filename`'],
	[withCondition('$a /* and more'), 'syntax error'],
];

/** A rule that can be deployed but for its end, which stands on line 12. */
export function ruleEndingIn(end: string) {
	const module = end.includes('magic.') ? 'magic' : 'pe';
	return `import "${module}"\n${ruleSource('my_rule', uuidOf(9)).replace(/strings:[^]*/, () => `${end} }`)}`;
}
