import { example, exampleNames } from './support/host/workflows';

test('there are ten', () => expect(exampleNames).toHaveLength(10));

describe.each(exampleNames)('%s', (name) => {
	const { nodes } = example(name);
	const working = nodes.filter(({ type }) => !/\.(stickyNote|noOp)$/.test(type));

	test('has one trigger, and at most four working nodes with it', () => {
		expect(working.filter(({ type }) => /(Trigger|\.webhook)$/.test(type))).toHaveLength(1);
		expect(working.length).toBeLessThanOrEqual(4);
	});

	test('has no code, and its expressions only name a field or the date', () => {
		const expressions = JSON.stringify(nodes).match(/\{\{.*?\}\}/g) ?? [];
		expect(
			expressions.filter((text) => !/^\{\{ (\$json(\.\w+)+|\$now\.toISODate\(\)) \}\}$/.test(text)),
		).toEqual([]);
		expect(working.filter(({ type }) => /\.(code|function)/.test(type))).toEqual([]);
	});
});
