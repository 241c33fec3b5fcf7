import type { INode, INodeExecutionData } from 'n8n-workflow';

import { Failure, toErrorJson } from '../base/failure';
import { forEachInTurns } from '../base/turns';
import type { InputItem, Outcome } from './operation';
import { replyDetails } from './reply';

function errorItem(node: INode, failure: Failure, input: InputItem): INodeExecutionData {
	const { json, binary } = input.data;
	const error = toErrorJson(failure.amend(replyDetails(failure, json)));
	const data = { json: error, ...(binary && { binary }), pairedItem: { item: input.index } };
	if (node.onError !== 'continueErrorOutput') return data;
	// n8n 1.x sends an item with `details` to the success output, unless it has this property. One that
	// is still there afterwards costs the item its details, so n8n's copy must leave it behind.
	return Object.defineProperty(data, 'error', { value: failure, enumerable: false });
}

/** The items of each output. `outcomes` holds a list for each input item. */
export async function outputItems(
	node: INode,
	inputs: InputItem[],
	outcomes: Outcome[][],
): Promise<INodeExecutionData[][]> {
	const outputs: INodeExecutionData[][] = [[]];
	await forEachInTurns(inputs.entries(), ([at, input]) => {
		for (const outcome of outcomes[at] ?? []) {
			if (outcome instanceof Failure) {
				outputs[0].push(errorItem(node, outcome, input));
				continue;
			}
			const { json, binary, output = 0 } = outcome;
			while (outputs.length <= output) outputs.push([]);
			outputs[output].push({ pairedItem: { item: input.index }, json, ...(binary && { binary }) });
		}
	});
	return outputs;
}
