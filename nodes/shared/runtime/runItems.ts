import { ExpressionError, type INodeExecutionData } from 'n8n-workflow';

import { Failure } from '../base/failure';
import { mapConcurrently, nextTurn, turnIsOver } from '../base/turns';
import { ParameterReader } from '../fields/parameters';
import { forAgent } from './agentOutput';
import { toNodeError } from './errors';
import { NodeRun, type RunHost } from './nodeRun';
import type { Input, InputItem, Operation, Outcome } from './operation';
import { outputItems } from './outputItems';
import { ownCopies } from './ownCopies';
import { readRequestOptions } from './requestOptions';

interface Row {
	item: InputItem;
	input: Input | Failure;
}

/** Every item's parameters, each evaluated once and all before anything is sent. */
async function readRows(run: NodeRun, operation: Operation): Promise<Row[]> {
	const parameters = new ParameterReader(run.host.getNode().parameters);
	const rows: Row[] = [];
	for (const item of run.items) {
		if (turnIsOver()) await nextTurn();
		if (run.fatal || run.host.getExecutionCancelSignal()?.aborted) break;
		try {
			run.settings ??= readRequestOptions(run.items[0]);
			const json = run.isTool ? undefined : item.data.json;
			const input = parameters.read(operation.fields, item, json);
			operation.check?.(input);
			rows.push({ item, input });
		} catch (error) {
			// The editor explains n8n's own error better than we could.
			// eslint-disable-next-line @n8n/community-nodes/require-node-api-error -- it is n8n's error already
			if (error instanceof ExpressionError && !run.continuesOnFail) throw error;
			rows.push({ item, input: run.fail(error, item.index) });
		}
	}
	return rows;
}

async function verifyRow(run: NodeRun, operation: Operation, row: Row): Promise<Row> {
	const { item, input } = row;
	if (input instanceof Failure || run.fatal) return row;
	const failure = await run.withContext(item, input, async (context) =>
		operation.verify?.(input, context),
	);
	return { item, input: failure ?? input };
}

async function runRow(
	run: NodeRun,
	operation: Operation,
	{ item, input }: Row,
): Promise<Outcome[]> {
	if (input instanceof Failure) return [input];
	if (run.fatal) return [];
	const result = await run.withContext(item, input, async (context) => {
		const outcomes = await operation.run(input, context);
		return run.isTool ? forAgent(outcomes, operation.caveat) : outcomes;
	});
	// Copied row by row, since the other rows are mostly waiting for their answers.
	return result instanceof Failure ? [result] : await ownCopies(result, item.data.json);
}

/** The one path of every operation: reads all items, runs them, and links each result to its input. */
export async function runItems(
	host: RunHost,
	operation: Operation,
	items: InputItem[],
): Promise<INodeExecutionData[][]> {
	const run = new NodeRun(host, items);
	let rows = await readRows(run, operation);
	if (operation.verify) rows = await mapConcurrently(rows, (row) => verifyRow(run, operation, row));

	// As in n8n's own nodes, a batch starts after the interval whether or not the one before has ended.
	const { size, intervalMs } = run.settings?.batching ?? { size: Infinity, intervalMs: 0 };
	const batches: Array<Promise<Outcome[][]>> = [];
	for (let start = 0; start < rows.length; start += size) {
		if (start > 0) await nextTurn().then(() => run.pause(intervalMs));
		const batch = rows.slice(start, start + size);
		batches.push(mapConcurrently(batch, (row) => runRow(run, operation, row)));
	}
	const outcomes = (await Promise.all(batches)).flat();

	const node = host.getNode();
	if (!run.fatal) return await outputItems(node, items, outcomes);
	const { failure, itemIndex } = run.fatal;
	throw toNodeError(node, failure.amend({}, operation.describeProgress?.(outcomes)), itemIndex);
}
