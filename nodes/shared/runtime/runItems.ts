import { ExpressionError, type INodeExecutionData } from 'n8n-workflow';

import { asFailure, Failure } from '../base/failure';
import { mapConcurrently, nextTurn, turnIsOver } from '../base/turns';
import { toNodeError } from './errors';
import { NodeRun, type RunHost } from './nodeRun';
import type { Input, InputItem, Operation, Outcome } from './operation';
import { outputItems } from './outputItems';
import { ownCopies } from './ownCopies';
import { readRequestOptions, type Batching } from './requestOptions';

interface ItemInput {
	item: InputItem;
	input: Input | Failure;
}

/** Every item's parameters, each evaluated once and all before anything is sent. */
async function readRows(run: NodeRun): Promise<ItemInput[]> {
	const rows: ItemInput[] = [];
	for (const item of run.items) {
		if (turnIsOver()) await nextTurn();
		if (run.isOver) break;
		try {
			rows.push({ item, input: run.readInput(item) });
		} catch (error) {
			// The editor explains n8n's own error better than we could.
			// eslint-disable-next-line @n8n/community-nodes/require-node-api-error -- it is n8n's error already
			if (error instanceof ExpressionError && !run.continuesOnFail) throw error;
			rows.push({ item, input: run.fail(error, item.index) });
		}
	}
	return rows;
}

async function verifyRows(run: NodeRun, rows: ItemInput[]): Promise<ItemInput[]> {
	return await mapConcurrently(rows, async ({ item, input }) => ({
		item,
		input: input instanceof Failure || run.fatal ? input : await run.verify(item, input),
	}));
}

/** As in n8n's own nodes, a batch starts after the interval whether or not the one before has ended. */
async function runRows(run: NodeRun, rows: ItemInput[], batching: Batching): Promise<Outcome[][]> {
	const runRow = async ({ item, input }: ItemInput): Promise<Outcome[]> => {
		if (input instanceof Failure) return [input];
		// Copied row by row, since the other rows are mostly waiting for their answers.
		return run.fatal ? [] : await ownCopies(await run.execute(item, input), item.data.json);
	};
	const batches: Array<Promise<Outcome[][]>> = [];
	for (let start = 0; start < rows.length; start += batching.size) {
		if (start > 0) await nextTurn().then(() => run.pause(batching.intervalMs));
		batches.push(mapConcurrently(rows.slice(start, start + batching.size), runRow));
	}
	return (await Promise.all(batches)).flat();
}

/** The one path of every operation: reads all items, runs them, and links each result to its input. */
export async function runItems(
	host: RunHost,
	operation: Operation,
	items: InputItem[],
): Promise<INodeExecutionData[][]> {
	const node = host.getNode();
	const settings = await Promise.resolve(items[0]).then(readRequestOptions).catch(asFailure);
	if (settings instanceof Failure) {
		if (!host.continueOnFail()) throw toNodeError(node, settings);
		// Were the node to throw, n8n would pass the items on unchecked, as if all were well.
		return await outputItems(
			node,
			items,
			items.map(() => [settings]),
		);
	}
	const run = new NodeRun(host, operation, items, settings.requestOptions);
	const read = await readRows(run);
	const rows = operation.verify ? await verifyRows(run, read) : read;
	const outcomes = await runRows(run, rows, settings.batching);
	if (!run.fatal) return await outputItems(node, items, outcomes);
	const { failure, itemIndex } = run.fatal;
	throw toNodeError(node, failure.amend({}, operation.describeProgress?.(outcomes)), itemIndex);
}
