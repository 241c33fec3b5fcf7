import type { INode, INodeExecutionData } from 'n8n-workflow';

import { Failure, toErrorJson } from '../base/failure';
import type { Outcome } from './operation';

/** Items that shared a request get their own top-level object, which later nodes may change. */
export function outputItem(node: INode, outcome: Outcome, item: number): INodeExecutionData {
	if (!(outcome instanceof Failure))
		return { ...outcome, json: { ...outcome.json }, pairedItem: { item } };
	const errorItem = { json: toErrorJson(outcome), pairedItem: { item } };
	if (node.onError !== 'continueErrorOutput') return errorItem;
	// n8n 1.x sends an item with `details` to the success output, unless it has this property. One that
	// is still there afterwards costs the item its details, so n8n's copy must leave it behind.
	return Object.defineProperty(errorItem, 'error', { value: outcome, enumerable: false });
}
