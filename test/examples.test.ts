import { NodeHelpers, type INodeParameters } from 'n8n-workflow';

import { nodeTypes } from './support/engine/nodeTypes';
import { example, exampleNames, type WorkflowNode } from './support/host/workflows';

const FIELD = String.raw`(\$json|\$\('[\w ]+'\)\.(item\.json|params))(\.\w+)+`;
const ARGUMENT = String.raw`(${FIELD}|'[^']*'|\d+)`;
/** A field, the date, a choice between fields and fixed values, or a JMESPath query. */
const WITHOUT_JAVASCRIPT = [
	FIELD,
	String.raw`\$now\.toISODate\(\)`,
	String.raw`\$(if|ifEmpty)\(${FIELD}(, ${ARGUMENT})+\)`,
	String.raw`\$jmespath\(\$json, ('[^']*'|\\"[^"]*\\")\)`,
].map((pattern) => new RegExp(String.raw`^\{\{ ${pattern} \}\}$`));

const ofType = (nodes: WorkflowNode[], pattern: RegExp) =>
	nodes.filter(({ type }) => pattern.test(type));

describe.each(exampleNames)('%s', (name) => {
	const { nodes, connections } = example(name);
	const [note] = ofType(nodes, /\.stickyNote$/);
	// A placeholder does nothing, and Stop and Error only marks the execution as failed.
	const working = nodes.filter(({ type }) => !/\.(stickyNote|noOp|stopAndError)$/.test(type));
	const triggers = ofType(working, /(Trigger|\.webhook|\.emailReadImap)$/);

	test('has one trigger, and at most four working nodes with it', () => {
		expect(triggers).toHaveLength(1);
		expect(working.length).toBeLessThanOrEqual(4);
	});

	test('has no JavaScript', () => {
		const expressions = JSON.stringify(nodes).match(/\{\{.*?\}\}/g) ?? [];
		const isPlain = (text: string) => WITHOUT_JAVASCRIPT.some((pattern) => pattern.test(text));
		expect(expressions.filter((text) => !isPlain(text))).toEqual([]);
		expect(ofType(nodes, /\.(code|function)/)).toEqual([]);
	});

	test('has a note that says what to fill in, to publish, the address and what is left out', () => {
		const { content } = note.parameters as { content: string };
		expect(content).toMatch(/\*\*Fill in:\*\*.*\*\*publish\*\*.*\*\*The presets leave out\*\*/s);
		const path = /"path":"(.*?)"/.exec(JSON.stringify(triggers))?.[1];
		expect(/`\/(?:webhook|form)\/(.*?)`/.exec(content)?.[1]).toBe(path);
	});

	test('fails the execution wherever it takes an error output', () => {
		const stops = ofType(nodes, /\.stopAndError$/).map((node) => node.name);
		const leadsToStop = (from: string, output = 0): boolean =>
			stops.includes(from) ||
			Boolean(connections[from]?.main[output].some(({ node }) => leadsToStop(node)));
		expect(nodes.filter((node) => node.onError && !leadsToStop(node.name, 1))).toEqual([]);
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

test('what unblocks has the filters of what blocks', () => {
	const [block, unblock] = ['block-new-iocs', 'unblock-false-positives'].map(
		(name) => (example(name).nodes[1].parameters as { filters: object }).filters,
	);
	expect(block).toEqual(unblock);
});

test.each(
	exampleNames.filter((name) => /respondToWebhook|\.form"/.test(JSON.stringify(example(name)))),
)('%s keeps nobody waiting for the default timeouts', (name) => {
	const [{ parameters }] = ofType(example(name).nodes, /^n8n-nodes-abusech\./);
	const { requestOptions } = parameters as { requestOptions: { timeout: number } };
	expect(requestOptions.timeout).toBeLessThanOrEqual(60_000);
});
