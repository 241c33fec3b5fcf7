import {
	ExpressionError,
	type IExecuteFunctions,
	type INodeExecutionData,
	type INodeType,
} from 'n8n-workflow';

import { asFailure, Failure } from '../base/failure';
import { mapConcurrently, mapInTurns, nextTurn, turnIsOver } from '../base/turns';
import { asEditorHtml, toNodeError } from './errors';
import { batchItem, type InputItem } from './inputItem';
import { NodeRun } from './nodeRun';
import { outputItem } from './outputItem';
import type { Input, Operation, Outcome, Resource } from './operation';
import { readRequestOptions, type Batching } from './requestOptions';

interface Row {
	item: InputItem;
	input: Input | Failure;
}

/** Every item's parameters, each evaluated once and all before anything is sent. */
async function readRows(
	host: IExecuteFunctions,
	run: NodeRun,
	operation: Operation,
): Promise<Row[]> {
	const rows: Row[] = [];
	for (const [index, data] of host.getInputData().entries()) {
		if (turnIsOver()) await nextTurn();
		if (run.fatal || host.getExecutionCancelSignal()?.aborted) break;
		const item = batchItem(host, data, index);
		try {
			rows.push({ item, input: run.readInput(operation, item) });
		} catch (error) {
			// The editor explains n8n's own error better than we could.
			// eslint-disable-next-line @n8n/community-nodes/require-node-api-error -- it is n8n's error already
			if (error instanceof ExpressionError && !run.continuesOnFail) throw error;
			rows.push({ item, input: run.fail(error, index) });
		}
	}
	return rows;
}

/** As the router does, a batch starts after the interval whether or not the one before has ended. */
async function runRows(
	run: NodeRun,
	operation: Operation,
	rows: Row[],
	batching: Batching | undefined,
): Promise<Outcome[][]> {
	const runRow = async ({ item, input }: Row): Promise<Outcome[]> => {
		if (input instanceof Failure) return [input];
		return run.fatal ? [] : await run.execute(operation, item, input);
	};
	if (!batching) return await mapConcurrently(rows, runRow);
	const batches: Array<Promise<Outcome[][]>> = [];
	for (let start = 0; start < rows.length; start += batching.size) {
		// A run that has stopped waits no longer: its remaining rows end at once.
		if (start > 0)
			await nextTurn().then(() =>
				run.session?.signal.sleep(batching.intervalMs).catch(() => undefined),
			);
		batches.push(mapConcurrently(rows.slice(start, start + batching.size), runRow));
	}
	return (await Promise.all(batches)).flat();
}

async function runBatch(
	host: IExecuteFunctions,
	operation: Operation,
): Promise<INodeExecutionData[]> {
	const settings = await Promise.resolve(host).then(readRequestOptions).catch(asFailure);
	if (settings instanceof Failure) {
		if (!host.continueOnFail()) throw toNodeError(host.getNode(), settings);
		// Were the node to throw, n8n would pass the items on unchecked, as if all were well.
		return host.getInputData().map((_, item) => outputItem(host.getNode(), settings, item));
	}
	const { requestOptions, batching } = settings;
	const run = new NodeRun(host, {
		maxResults: Infinity,
		requestOptions,
		hint: (message) =>
			host.addExecutionHints({ message: asEditorHtml(message), location: 'outputPane' }),
	});
	const outcomes = await runRows(run, operation, await readRows(host, run, operation), batching);
	if (run.fatal) {
		const { failure, itemIndex } = run.fatal;
		const progress = operation.describeProgress?.(outcomes);
		throw toNodeError(run.node, failure.amend({}, progress), itemIndex);
	}
	function* items(): Generator<INodeExecutionData> {
		for (const [index, ofItem] of outcomes.entries())
			for (const outcome of ofItem) yield outputItem(run.node, outcome, index);
	}
	return await mapInTurns(items(), (item) => item);
}

/** n8n's `customOperations`: called once with all items, in place of the router and its long loop. */
export function batchOperations(resources: Resource[]): INodeType['customOperations'] {
	const entryFor = (
		operation: Operation,
	): [string, (this: IExecuteFunctions) => Promise<INodeExecutionData[][]>] => [
		operation.value,
		async function () {
			return [await runBatch(this, operation)];
		},
	];
	return Object.fromEntries(
		resources
			.map(({ value, operations }) => [value, operations.filter(({ batch }) => batch)] as const)
			.filter(([, operations]) => operations.length > 0)
			.map(([value, operations]) => [value, Object.fromEntries(operations.map(entryFor))]),
	);
}
