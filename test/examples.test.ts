import { readFileSync } from 'node:fs';
import { join } from 'node:path';

import { NodeHelpers, type INodeParameters } from 'n8n-workflow';

import { nodeTypes } from './support/engine/nodeTypes';
import { example, exampleNames, type WorkflowNode } from './support/host/workflows';

/** A field of an item, a parameter of another node, the workflow's ID or the number of a page. */
const NAMES_A_FIELD =
	/^\{\{ (\$pageCount|(\$json|\$workflow|\$\('[\w ]+'\)\.(item\.json|first\(\)\.json|params))(\.\w+)+) \}\}$/;

const ofType = (nodes: WorkflowNode[], pattern: RegExp) =>
	nodes.filter(({ type }) => pattern.test(type));

test('there are at most 15, and the README links to each', () => {
	const links = readFileSync(join(__dirname, '../README.md'), 'utf8').matchAll(
		/examples\/([\w-]+)\.json/g,
	);
	expect([...links].map(([, name]) => name).sort()).toEqual(exampleNames.toSorted());
	expect(exampleNames.length).toBeLessThanOrEqual(15);
});

describe.each(exampleNames)('%s', (name) => {
	const { nodes, connections } = example(name);
	const [note] = ofType(nodes, /\.stickyNote$/);
	// A placeholder does nothing, and Stop and Error only marks the execution as failed.
	const working = nodes.filter(({ type }) => !/\.(stickyNote|noOp|stopAndError)$/.test(type));
	const triggers = ofType(working, /(Trigger|\.webhook|\.emailReadImap)$/);
	const flowFrom = (from: string): string[] => [
		from,
		...(connections[from]?.main.flat() ?? []).flatMap(({ node }) => flowFrom(node)),
	];

	test('has at most four working nodes in each flow, with its trigger, and none outside one', () => {
		const flows = triggers.map((trigger) =>
			working.filter((node) => flowFrom(trigger.name).includes(node.name)),
		);
		expect(Math.max(...flows.map(({ length }) => length))).toBeLessThanOrEqual(4);
		expect(new Set(flows.flat())).toEqual(new Set(working));
	});

	test('has no code, and expressions that only name fields', () => {
		const expressions = JSON.stringify(nodes).match(/\{\{.*?\}\}/g) ?? [];
		expect(expressions.filter((text) => !NAMES_A_FIELD.test(text))).toEqual([]);
		expect(ofType(nodes, /\.(code|function)/)).toEqual([]);
	});

	test('has a note that says what to fill in, to publish, the address and what is left out', () => {
		const { content } = note.parameters as { content: string };
		expect(content).toMatch(/\*\*Fill in:\*\*.*\*\*publish\*\*.*\*\*The presets leave out\*\*/s);
		const captured = (text: string, pattern: RegExp) =>
			[...text.matchAll(pattern)].map(([, path]) => path);
		expect(captured(content, /`\/(?:webhook|form)\/(.*?)`/g)).toEqual(
			captured(JSON.stringify(triggers), /"path":"(.*?)"/g),
		);
	});

	test('can fail the execution wherever a node of ours continues after an error', () => {
		const stops = ofType(nodes, /\.stopAndError$/).map((node) => node.name);
		const continuing = ofType(nodes, /^n8n-nodes-abusech\./).filter(({ onError }) => onError);
		expect(
			continuing.filter((node) => !flowFrom(node.name).some((next) => stops.includes(next))),
		).toEqual([]);
	});

	test('has no preset that our nodes would drop', () => {
		for (const node of ofType(nodes, /^n8n-nodes-abusech\./)) {
			// n8n adds the poll times itself.
			const presets = { ...node.parameters } as INodeParameters;
			delete presets.pollTimes;
			const { description } = nodeTypes.getByNameAndVersion(node.type, node.typeVersion);
			const { properties } = description;
			expect(
				NodeHelpers.getNodeParameters(properties, presets, true, false, node, description),
			).toMatchObject(presets);
		}
	});
});

test.each(
	exampleNames.filter((name) =>
		/responseNode|lastNode|\.form"/.test(JSON.stringify(example(name))),
	),
)('%s keeps nobody waiting for the default timeouts', (name) => {
	for (const { parameters } of ofType(example(name).nodes, /^n8n-nodes-abusech\./)) {
		const { requestOptions } = parameters as { requestOptions: { timeout: number } };
		expect(requestOptions.timeout).toBeLessThanOrEqual(60_000);
	}
});
