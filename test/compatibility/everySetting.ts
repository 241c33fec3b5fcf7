import {
	NodeHelpers,
	type INodeParameters,
	type INodeProperties,
	type INodePropertyOptions,
	type INodeTypeDescription,
} from 'n8n-workflow';

import { builtIn, type WorkflowFile, type WorkflowNode } from '../support/host/workflows';
import { sampleOf } from './samples';

/** The parameters that pick what a node does. */
export const SELECTORS = ['resource', 'operation', 'event'];

const choicesOf = ({ type, options = [] }: INodeProperties) =>
	type === 'boolean'
		? [true, false]
		: (options as INodePropertyOptions[]).map(({ value }) => value);

function otherThanDefault(property: INodeProperties, operation: string) {
	const { name, type, default: usual } = property;
	if (type === 'multiOptions') return choicesOf(property).slice(0, 1);
	const sample = sampleOf(name, operation);
	if (type === 'number') return sample ?? Number(usual) + 1;
	// A filter takes as text what an operation takes from a list.
	if (type === 'string' && typeof sample === 'object') return (sample as INodeParameters).value;
	const value = sample ?? choicesOf(property).find((choice) => choice !== usual);
	if (value === undefined) throw new Error(`samples.ts has no value for ${name}`);
	return value;
}

/** One version of a node, as the editor shows it. */
class NodePanel {
	constructor(
		private readonly description: INodeTypeDescription,
		private readonly typeVersion: number,
	) {}

	private shows(property: INodeProperties, values: INodeParameters, root = values) {
		const node = { typeVersion: this.typeVersion };
		return (
			property.type !== 'notice' &&
			NodeHelpers.displayParameter(values, property, node, this.description, root)
		);
	}

	/** Every operation or event, as the parameters that pick it. */
	selections(picked: INodeParameters = {}): INodeParameters[] {
		const next = this.description.properties.find(
			(one) => SELECTORS.includes(one.name) && !(one.name in picked) && this.shows(one, picked),
		);
		if (!next) return [picked];
		return choicesOf(next).flatMap((value) => this.selections({ ...picked, [next.name]: value }));
	}

	/** Changes every setting that is shown, except those in `fixed`. */
	private fill(fixed: INodeParameters, operation: string) {
		const values = { ...fixed };
		const fillIn = (properties: INodeProperties[], target: INodeParameters) => {
			for (const property of properties) {
				const { name, type, options } = property;
				if (name in target || !this.shows(property, target, values)) continue;
				target[name] =
					type === 'collection' && !sampleOf(name)
						? fillIn(options as INodeProperties[], {})
						: otherThanDefault(property, operation);
			}
			return target;
		};
		return fillIn(this.description.properties, values);
	}

	/** One set of parameters, and another for each Source and each choice that shows more settings. */
	variants(selection: INodeParameters, operation: string) {
		const first = this.fill(selection, operation);
		const variants = [first];
		for (const property of this.description.properties) {
			const { name, type } = property;
			if (name in selection || !['options', 'boolean'].includes(type)) continue;
			if (!this.shows(property, first)) continue;
			for (const choice of choicesOf(property).filter((one) => one !== first[name])) {
				// The first variant has the filters and options, so the others go without.
				const fixed = { ...selection, filters: {}, options: {}, requestOptions: {} };
				const variant = this.fill({ ...fixed, [name]: choice }, operation);
				const isNew = (key: string) => !(key in fixed) && !variants.some((one) => key in one);
				if (name === 'source' || Object.keys(variant).some(isNew)) variants.push(variant);
			}
		}
		return variants;
	}
}

/** Each node's name begins with what it was set to do, such as `threatFox.ioc.get`. */
function nodesOf(description: INodeTypeDescription): WorkflowNode[] {
	return [description.version].flat().flatMap((typeVersion) => {
		const panel = new NodePanel(description, typeVersion);
		return panel.selections().flatMap((selection) => {
			const operation = [description.name, ...Object.values(selection)].join('.');
			return panel.variants(selection, operation).map((parameters, at) => ({
				name: `${operation} v${typeVersion} ${at + 1}`,
				type: `n8n-nodes-abusech.${description.name}`,
				typeVersion,
				parameters,
			}));
		});
	});
}

/** Every operation and event of every version, with every setting at a value other than its default. */
export function everySetting(descriptions: INodeTypeDescription[]): WorkflowFile {
	const nodes = descriptions.flatMap(nodesOf);
	const start = builtIn('Webhook', 'webhook', 2, { httpMethod: 'POST', path: 'every-setting' });
	const links = nodes
		.filter(({ type }) => !type.endsWith('Trigger'))
		.map(({ name }) => ({ node: name, type: 'main', index: 0 }));
	return {
		name: 'Every setting',
		nodes: [start, ...nodes].map((node, at) => ({ ...node, position: [at && 240, at * 160] })),
		connections: { Webhook: { main: [links] } },
		settings: { executionOrder: 'v1' },
	};
}
