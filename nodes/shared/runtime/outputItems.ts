import type { INode, INodeExecutionData } from 'n8n-workflow';

import { Failure, toErrorJson } from '../base/failure';
import { forEachInTurns } from '../base/turns';
import type { InputItem, Outcome } from './operation';

type Container = Record<string | number, unknown>;

/** A shallow copy, and what stands in its place in the input item. */
type Unfinished = [copy: Container, input: Container | undefined];

/**
 * Records are shared between items and kept for other executions, and a later node may change what
 * it gets. So everything is copied but what came from the input item, which n8n looks after.
 */
function copyMembers([copy, input]: Unfinished, unfinished: Unfinished[]): void {
	const copyMember = (key: string | number): void => {
		const member = copy[key];
		if (typeof member !== 'object' || member === null || member === input?.[key]) return;
		const isList = Array.isArray(member);
		copy[key] = isList ? member.slice() : { ...member };
		if (!isList || member.length > 0) unfinished.push([copy[key], input?.[key]] as Unfinished);
	};
	if (Array.isArray(copy)) for (let index = 0; index < copy.length; index++) copyMember(index);
	else for (const key in copy) copyMember(key);
}

function errorItem(node: INode, failure: Failure, item: number): INodeExecutionData {
	const data = { json: toErrorJson(failure), pairedItem: { item } };
	if (node.onError !== 'continueErrorOutput') return data;
	// n8n 1.x sends an item with `details` to the success output, unless it has this property. One that
	// is still there afterwards costs the item its details, so n8n's copy must leave it behind.
	return Object.defineProperty(data, 'error', { value: failure, enumerable: false });
}

/** `outcomes` holds a list for each input item. */
export async function outputItems(
	node: INode,
	inputs: InputItem[],
	outcomes: Outcome[][],
): Promise<INodeExecutionData[]> {
	const items: INodeExecutionData[] = [];
	const unfinished: Unfinished[] = [];
	function* steps(): Generator<Unfinished> {
		for (const [at, { index, data }] of inputs.entries()) {
			for (const outcome of outcomes[at] ?? []) {
				const item =
					outcome instanceof Failure
						? errorItem(node, outcome, index)
						: { pairedItem: { item: index }, ...outcome, json: { ...outcome.json } };
				items.push(item);
				for (
					let next: Unfinished | undefined = [item.json, data.json];
					next;
					next = unfinished.pop()
				)
					yield next;
			}
		}
	}
	await forEachInTurns(steps(), (step) => copyMembers(step, unfinished));
	return items;
}
