import {
	sleep,
	type DeclarativeRestApiSettings,
	type IExecuteSingleFunctions,
	type INodeExecutionData,
} from 'n8n-workflow';

import { asFailure, Failure } from '../failure';
import { formatCount, MAX_RESULTS } from '../limits';
import { toErrorJson, toNodeError } from './errors';
import { badInput } from '../fields/field';
import { NodeRun } from './nodeRun';
import type { Context, Operation, Resource, Result } from './operation';

type RequestData = DeclarativeRestApiSettings.ResultOptions;
type Route = (this: IExecuteSingleFunctions, request: RequestData) => Promise<INodeExecutionData[]>;

function chosenOperation(resources: Resource[], { node: { parameters } }: NodeRun): Operation {
	const operation = resources
		.find((resource) => resource.value === parameters.resource)
		?.operations.find(({ value }) => value === parameters.operation);
	if (operation) return operation;
	throw badInput(
		'Operation',
		'operation',
		'is not one that this node has',
		'Pick one from the list.',
	);
}

async function resultsOf(
	host: IExecuteSingleFunctions,
	run: NodeRun,
	operation: Operation,
	{ options }: RequestData,
): Promise<Array<Result | Failure>> {
	const item = run.isTool ? undefined : host.getInputData().json;
	const input = await run.pacer.run(() =>
		run.hasFailed(host) ? undefined : run.parameters.read(operation.fields, host, item),
	);
	if (!input) return [];
	const { maxConcurrency } = input.options as { maxConcurrency: number };
	const context: Context = {
		client: await run.connect(host, options, maxConcurrency),
		host,
		attempt: async (work) => {
			if (!run.continuesOnFail) return await work();
			try {
				return await work();
			} catch (error) {
				return asFailure(error);
			}
		},
		once: (key, write) => run.once(`${host.getItemIndex()} ${key}`, write),
		paced: (work) => run.pacer.run(work),
	};
	const results = await operation.run(input, context);
	if (results.length > MAX_RESULTS) {
		const message = `One input item gives more than the limit of ${formatCount(MAX_RESULTS)} results`;
		throw new Failure('input', message, 'Narrow the request, or set a Limit.');
	}
	// No items would reach an agent as an empty string, which it takes for a fault.
	return results.length === 0 && run.isTool ? [{ json: { found: false } }] : results;
}

/** Stop-on-error mode. n8n blames the first item that throws, so only the one at fault does. */
async function endRun(run: NodeRun, failure: Failure, itemIndex: number): Promise<never[]> {
	if (failure.kind === 'stopped') await sleep(0);
	if (run.failure) return [];
	run.fail(failure);
	throw toNodeError(run.node, failure, itemIndex);
}

/**
 * The function that every item of every action node passes through. It sits in n8n's pagination
 * hook, the one place in declarative routing that wraps the request and also runs as an AI tool.
 */
export function routeThrough(resources: Resource[]): Route {
	return async function (request) {
		const run = NodeRun.of(this);
		const item = this.getItemIndex();
		let results: Array<Result | Failure>;
		try {
			results = await resultsOf(this, run, chosenOperation(resources, run), request);
		} catch (error) {
			const failure = asFailure(error);
			results = run.continuesOnFail ? [failure] : await endRun(run, failure, item);
		}
		// Items that shared a request get their own top-level object, which later nodes may change.
		return results.map((result) =>
			result instanceof Failure
				? { json: toErrorJson(result), pairedItem: { item } }
				: { ...result, json: { ...result.json }, pairedItem: { item } },
		);
	};
}
