import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

import { NodeHelpers, type INodeProperties, type INodePropertyOptions } from 'n8n-workflow';

import manifest from '../package.json';
import { workflowWith } from './support/engine/engine';
import { forms } from './support/forms';
import { operationsPage, PAGE } from './tools/docs/operationsPage';
import { credentialType, packageNodes } from './support/engine/nodeTypes';
import { removeUserFolder } from './support/engine/environment';

afterAll(removeUserFolder);

const nodes = packageNodes();
const childrenOf = (property: INodeProperties) =>
	property.type === 'collection' ? (property.options as INodeProperties[]) : [];
const sorted = (names: string[]) => names.toSorted((a, b) => a.localeCompare(b));
const TITLE_CASE = /^[A-Z\d][^ ]*( ([A-Z\d(][^ ]*|by|for|and|of|per))*$/;

describe.each(
	nodes.map((node, at) => ({ ...node.description, node, path: manifest.n8n.nodes[at] })),
)('$name', (description) => {
	const { node, properties, name, path } = description;
	const everyProperty = properties.flatMap((property) => [property, ...childrenOf(property)]);
	const inputs = everyProperty.filter(({ type }) => type !== 'notice');
	const offenders = (test: (property: INodeProperties) => unknown) =>
		inputs.filter(test).map((property) => property.name);
	const source = join(__dirname, '..', path.replace('dist/', ''));

	test('has a subtitle, themed icons and a codex file', () => {
		expect(description).toMatchObject({
			version: name === 'threatFox' ? [1, 2] : 1,
			subtitle: expect.stringMatching(/^=/),
			credentials: [{ name: credentialType.name, required: true }],
		});
		const icons = Object.values(description.icon!).map((icon) =>
			existsSync(join(source, '..', icon.replace('file:', ''))),
		);
		expect(icons).toEqual([true, true]);
		expect(JSON.parse(readFileSync(`${source}on`, 'utf8'))).toMatchObject({
			node: `${manifest.name}.${name}`,
			alias: expect.arrayContaining(['threat intelligence']),
			resources: { primaryDocumentation: [{ url: expect.any(String) }] },
		});
	});

	test("words its fields in n8n's way", () => {
		expect(offenders(({ displayName }) => !TITLE_CASE.test(displayName))).toEqual([]);
		expect(
			offenders(
				({ type, description }) => type === 'boolean' && !description?.startsWith('Whether '),
			),
		).toEqual([]);
		expect(
			offenders(
				({ type, placeholder }) =>
					type === 'string' && placeholder && !placeholder.startsWith('e.g. '),
			),
		).toEqual([]);
		expect(
			offenders(
				({ type, description, noDataExpression }) =>
					type !== 'collection' && !noDataExpression && !description,
			),
		).toEqual([]);
		expect(offenders(({ name, default: value }) => name === 'limit' && value !== 50)).toEqual([]);
		expect(
			offenders(
				({ name, displayName }) =>
					name === 'binaryPropertyName' && !/^(In|Out)put Data Field Name$/.test(displayName),
			),
		).toEqual([]);
		expect(
			offenders(({ name, typeOptions }) => name === 'identifier' && !typeOptions?.password),
		).toEqual([]);
	});

	test('keeps its collections alphabetical', () => {
		const labels = properties.map((property) =>
			childrenOf(property).map(({ displayName }) => displayName),
		);
		expect(labels).toEqual(labels.map(sorted));
	});

	if (node.poll) return;

	test('is declarative, and a tool', () => {
		expect([node.execute, description.usableAsTool]).toEqual([undefined, true]);
		expect(properties[0].routing).toEqual({
			send: { paginate: true },
			operations: { pagination: expect.any(Function) },
		});
	});

	test("words its operations in n8n's way", () => {
		for (const option of properties
			.filter(({ name }) => name === 'operation')
			.flatMap(({ options }) => options as INodePropertyOptions[])) {
			expect(option.name).toMatch(TITLE_CASE);
			expect(option.action).toMatch(
				/^[A-Z][a-z]+( (?!an? |the )([a-z]+|IOCs?|URLs?|ID|YARA|ClamAV|TLSH))+$/,
			);
			expect(option.description!.toLowerCase()).not.toBe(option.action!.toLowerCase());
		}
	});
});

test.each(forms)(
	'$type $name shows its own fields, in order, after merging',
	({ type, scope, fields }) => {
		const { description } = nodes.find((node) => node.description.name === type)!;
		const values = NodeHelpers.getNodeParameters(
			description.properties,
			scope,
			true,
			false,
			{ typeVersion: 1 },
			description,
		)!;
		const shown = (properties: INodeProperties[]) =>
			properties.filter((property) =>
				NodeHelpers.displayParameter(values, property, { typeVersion: 1 }, description, values),
			);
		const own = shown(description.properties).filter(
			({ name, displayOptions }) => displayOptions && !['resource', 'operation'].includes(name),
		);
		const expected = Object.entries(fields).filter(([, { when = {} }]) =>
			Object.entries(when).every(([other, allowed]) =>
				allowed.includes(fields[other].property.default as string),
			),
		);
		expect(
			own.map((property) => [
				property.name,
				sorted(shown(childrenOf(property)).map(({ name }) => name)),
			]),
		).toEqual(
			expected.map(([name, { children = {} }]) => [
				name,
				sorted(Object.keys(children).filter((key) => !children[key].when)),
			]),
		);
	},
);

test('with the operation cleared, as on a change of resource, the editor sees the Output to reset', () => {
	const { description } = nodes.find((node) => node.description.name === 'urlhaus')!;
	const shown = description.properties.filter(
		(property) =>
			property.name === 'output' &&
			NodeHelpers.displayParameter({ resource: 'payload' }, property, null, description),
	);
	const offered = shown.flatMap(({ options }) => options as INodePropertyOptions[]);
	expect(new Set(offered.map(({ value }) => value))).toEqual(
		new Set(['simplified', 'raw', 'fields']),
	);
});

test('an expression in Look Up or a search is evaluated for one property only', () => {
	const count = (type: string, name: string) =>
		nodes
			.find((node) => node.description.name === type)!
			.description.properties.filter((property) => property.name === name).length;
	expect([
		count('threatFox', 'value'),
		count('threatFox', 'options'),
		count('yaraify', 'searchTerm'),
	]).toEqual([1, 1, 1]);
});

test('the page of operations is up to date (npm run docs)', () => {
	expect(readFileSync(PAGE, 'utf8')).toBe(operationsPage());
});

test.each([
	['threatFox', {}, 'Get Recent: IOC'],
	['urlhaus', { resource: 'url', operation: 'getByHost' }, 'Get by Host: URL'],
	['abuseChTrigger', { event: 'newIoc' }, 'New IOC'],
])('the canvas shows %s with the words that the user picked', (type, parameters, words) => {
	const { workflow, node } = workflowWith(type, parameters);
	const { subtitle } = nodes.find(({ description }) => description.name === type)!.description;
	expect(workflow.expression.getSimpleParameterValue(node, subtitle, 'internal', {})).toBe(words);
});
