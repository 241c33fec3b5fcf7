import { outline } from '../../../nodes/Yaraify/yara/outline';
import { fc } from '../../support/seeded';
import { ruleFile } from './sources';

test('it finds the rules whatever their comments, strings and patterns hold', () => {
	fc.assert(
		fc.property(ruleFile, ({ source, names }) => {
			const { imports, rules } = outline(source);
			expect(imports).toEqual(source.startsWith('import') ? ['import "pe"'] : []);
			expect(rules).toMatchObject(names.map((name) => ({ name, meta: [{ key: { text: 'n' } }] })));
			for (const { name, text } of rules)
				expect(outline(text).rules).toMatchObject([{ name, text }]);
		}),
	);
});

test('of any text, it gives only rules that stand in it', () => {
	const words = fc.constantFrom('rule ', 'a ', 'meta', 'condition', 'import ', ...'{}:="/*\\\n-');
	fc.assert(
		fc.property(fc.string({ unit: words, size: 'medium' }), (source) => {
			for (const { text } of outline(source).rules) expect(source).toContain(text);
		}),
		{ numRuns: 3000 },
	);
});
