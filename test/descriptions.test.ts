import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

import { NodeHelpers, type INodeProperties, type INodePropertyOptions } from 'n8n-workflow';

import manifest from '../package.json';
import { events } from '../nodes/AbuseChTrigger/AbuseChTrigger.node';
import { ACTION_NODES, operationsPage, PAGE } from './tools/docs/operationsPage';
import { credentialType, packageNodes } from './support/engine/nodeTypes';
import { removeUserFolder } from './support/engine/environment';

afterAll(removeUserFolder);

const nodes = packageNodes();
const childrenOf = (property: INodeProperties) =>
	property.type === 'collection' ? (property.options as INodeProperties[]) : [];
const sorted = (names: string[]) => names.toSorted((a, b) => a.localeCompare(b));
const TITLE_CASE = /^[A-Z\d][^ ]*( ([A-Z\d(][^ ]*|by|for|and|of))*$/;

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
			version: 1,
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
		expect([node.execute, node.customOperations, description.usableAsTool]).toEqual([
			undefined,
			undefined,
			true,
		]);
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
				/^[A-Z][a-z]+( (?!an? |the )([a-z]+|IOCs?|YARA|ClamAV|TLSH))+$/,
			);
			expect(option.description!.length).toBeGreaterThan(option.action!.length);
		}
	});
});

const forms = [
	...ACTION_NODES.flatMap(({ type, resources }) =>
		resources.flatMap((resource) =>
			resource.operations.map(({ value, fields }) => ({
				type,
				name: `${resource.value}.${value}`,
				scope: { resource: resource.value, operation: value },
				fields,
			})),
		),
	),
	...events.map(({ value, fields }) => ({
		type: 'abuseChTrigger',
		name: value,
		scope: { event: value },
		fields,
	})),
];

test.each(forms)(
	'$type $name shows its own fields, in order, after merging',
	({ type, scope, fields }) => {
		const { description } = nodes.find((node) => node.description.name === type)!;
		const values = NodeHelpers.getNodeParameters(
			description.properties,
			scope,
			true,
			false,
			null,
			description,
		)!;
		const shown = (properties: INodeProperties[]) =>
			properties.filter((property) =>
				NodeHelpers.displayParameter(values, property, null, description, values),
			);
		const own = shown(description.properties).filter(
			({ name, displayOptions }) => displayOptions && name !== 'operation',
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
		).toEqual(expected.map(([name, { children = {} }]) => [name, sorted(Object.keys(children))]));
	},
);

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

// Saved workflows hold these. A name or value may be added, but none changed or removed.
test('every released name, value and default still stands', () => {
	const describe = (
		prefix: string,
		{ default: value, options = [], type }: Omit<INodeProperties, 'name'>,
	) => [
		`${prefix} = ${JSON.stringify(value)}`,
		...(type === 'options'
			? (options as INodePropertyOptions[]).map((option) => `${prefix} can be ${option.value}`)
			: []),
	];
	const current = [
		...credentialType.properties.flatMap((property) =>
			describe(`${credentialType.name} ${property.name}`, property),
		),
		...nodes.flatMap(({ description: { name, properties } }) =>
			properties
				.filter((property) => ['resource', 'operation', 'event'].includes(property.name))
				.map(
					(property) =>
						`${name} ${property.displayOptions?.show?.resource ?? 'node'} ${property.name} = ${property.default}`,
				),
		),
		...forms.flatMap(({ type, name, fields }) =>
			Object.entries(fields).flatMap(([key, field]) =>
				Object.entries(field.children ?? { '': field })
					.filter(([, { property }]) => property.type !== 'notice')
					.flatMap(([child, { property }]) =>
						describe(`${type} ${name} ${key}${child && `.${child}`}`, property),
					),
			),
		),
	];
	const released = readFileSync(join(__dirname, 'support/fixtures/releasedNames.txt'), 'utf8')
		.trim()
		.split('\n');
	expect(released.filter((line) => !current.includes(line))).toEqual([]);
});
