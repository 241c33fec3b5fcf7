import type { IBinaryKeyData, INodeParameters } from 'n8n-workflow';

import { storedFile } from '../support/engine/engine';
import { nodeTypes } from '../support/engine/nodeTypes';
import { engine, sandbox } from '../support/engine/testBed';
import type { WorkflowNode } from '../support/host/workflows';
import { SAMPLE } from '../support/sandbox/records';
import { SELECTORS } from './everySetting';
import { addSampleRecords, INPUT, sampleOf } from './samples';
import { asOpened, isOurs, RELEASES, savedWorkflow, workflowNames } from './saved';

const opened = (node: WorkflowNode) =>
	asOpened(node, nodeTypes.getByNameAndVersion(node.type).description);

/** Such as `threatFox.ioc.get`. */
function operationOf(node: WorkflowNode) {
	const parameters = opened(node);
	const picked = SELECTORS.flatMap((selector) => parameters[selector] ?? []);
	return [node.type.split('.')[1], ...picked].join('.');
}

/** The other nodes of a playbook are not here, so samples stand in for what they would supply. */
function filledIn(parameters: INodeParameters, operation: string): INodeParameters {
	const entries = Object.entries(parameters).map(([name, value]) => {
		if (name === 'filters') return [name, filledIn(value as INodeParameters, operation)];
		const isOpen = typeof value === 'string' && /^(=|$)/.test(value);
		return [name, isOpen ? (sampleOf(name, operation) ?? value) : value];
	});
	return Object.fromEntries(entries);
}

async function errorOf(node: WorkflowNode) {
	const parameters = filledIn(opened(node), operationOf(node));
	if (node.type.endsWith('Trigger')) {
		const poll = engine.trigger(parameters).poll();
		return await poll.then(() => undefined, String);
	}
	const binary: IBinaryKeyData = {};
	const files = { [String(parameters.binaryPropertyName ?? 'data')]: SAMPLE, ...INPUT.files };
	for (const [field, content] of Object.entries(files))
		binary[field] = await storedFile(content, `${field}.txt`);
	const items = [{ json: INPUT.json, binary }];
	const { typeVersion } = node;
	const { error } = await engine.run(operationOf(node), parameters, { items, typeVersion });
	return error && `${error.message}: ${error.description}`;
}

describe.each(RELEASES)('saved with release %s', (release) => {
	test.each(workflowNames(release))('%s opens with all its settings, and runs', async (name) => {
		addSampleRecords(sandbox);
		const nodes = savedWorkflow(release, name).nodes.filter(isOurs);
		const byName = (values: unknown[]) =>
			Object.fromEntries(nodes.map((node, at) => [node.name, values[at]]));
		expect(nodes).not.toEqual([]);
		expect(byName(nodes.map(opened))).toMatchObject(byName(nodes.map((node) => node.parameters)));

		const errors = [];
		for (const node of nodes) errors.push({ node: node.name, error: await errorOf(node) });
		expect(errors.filter(({ error }) => error)).toEqual([]);
	});

	test('a node whose resource, operation or event was left out as the default still does the same', () => {
		const nodes = savedWorkflow(release, 'every-setting').nodes.filter(isOurs);
		expect(nodes.map(operationOf)).toEqual(nodes.map(({ name }) => name.split(' ')[0]));
	});
});
