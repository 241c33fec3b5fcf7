import {
	sleep,
	type DeclarativeRestApiSettings,
	type IExecuteSingleFunctions,
	type INodeExecutionData,
} from 'n8n-workflow';

import { badInput } from '../fields/field';
import { expressionsIn } from '../fields/parameters';
import { MAX_RESULTS } from '../base/limits';
import { mapInTurns, nextTurn } from '../base/turns';
import { toNodeError } from './errors';
import { routedItem } from './inputItem';
import { NodeRun } from './nodeRun';
import { outputItem } from './outputItem';
import type { Operation, Outcome, Resource } from './operation';

type RequestData = DeclarativeRestApiSettings.ResultOptions;
type Route = (this: IExecuteSingleFunctions, request: RequestData) => Promise<INodeExecutionData[]>;

const runs = new WeakMap<object, RoutedRun>();

/** n8n's router calls us once for each item and keeps no state, so the run is pieced together here. */
class RoutedRun extends NodeRun {
	private lastItemIndex = -1;
	private checkedItemIndex = -1;
	private readonly itemCount: number;
	private onLastItem: Array<() => void> = [];

	private constructor(host: IExecuteSingleFunctions, { options }: RequestData) {
		const { proxy, skipSslCertificateValidation } = options;
		// The router's own copy holds 300 s when the user set none.
		const timeout = Number(host.getNodeParameter('requestOptions.timeout', 0));
		super(host, {
			maxResults: MAX_RESULTS,
			requestOptions: {
				proxy,
				skipSslCertificateValidation: Boolean(skipSslCertificateValidation),
				timeout,
			},
		});
		const single = this.isTool || this.node.executeOnce;
		this.itemCount = single ? 1 : (host.getExecuteData().data.main[0]?.length ?? 1);
	}

	/** Retry On Fail passes the same execute data again, and shows by the item index starting over. */
	static of(host: IExecuteSingleFunctions, request: RequestData): RoutedRun {
		const key = host.getExecuteData();
		let run = runs.get(key);
		if (!run || host.getItemIndex() <= run.lastItemIndex) {
			run = new RoutedRun(host, request);
			runs.set(key, run);
		}
		run.lastItemIndex = host.getItemIndex();
		if (run.hasAllItems) for (const resume of run.onLastItem.splice(0)) resume();
		return run;
	}

	private get hasAllItems(): boolean {
		return this.lastItemIndex + 1 >= this.itemCount;
	}

	/** Under Batching the router handles no rejection until it has started its last item. */
	async allItemsStarted(): Promise<void> {
		if (!this.hasAllItems) await new Promise<void>((resume) => this.onLastItem.push(resume));
	}

	/**
	 * In stop-on-error mode, an expression that throws makes the router fail the node without telling
	 * the items it has already started. So the next item that has not come is tried here.
	 */
	checkNextItem(host: IExecuteSingleFunctions): void {
		const next = this.lastItemIndex + 1;
		if (this.continuesOnFail || this.hasAllItems || next <= this.checkedItemIndex) return;
		this.checkedItemIndex = next;
		try {
			for (const expression of expressionsIn(this.node.parameters))
				host.evaluateExpression(expression, next);
		} catch (error) {
			this.fail(error, next);
		}
	}
}

function chosenOperation(resources: Resource[], { node: { parameters } }: NodeRun): Operation {
	const operation = resources
		.find((resource) => resource.value === parameters.resource)
		?.operations.find(({ value }) => value === parameters.operation);
	if (operation) return operation;
	const fault = 'is not one that this node has';
	throw badInput('Operation', 'operation', fault, 'Pick one from the list.');
}

async function outcomesOf(
	host: IExecuteSingleFunctions,
	run: RoutedRun,
	resources: Resource[],
): Promise<Outcome[]> {
	const item = routedItem(host);
	// The router starts all items in one loop. Nothing of ours should lengthen it.
	await nextTurn();
	run.checkNextItem(host);
	if (run.fatal) return [];
	try {
		const operation = chosenOperation(resources, run);
		const input = run.readInput(operation, item);
		// To the back of the queue, so that every item is checked before any is sent.
		await nextTurn();
		return run.fatal ? [] : await run.execute(operation, item, input);
	} catch (error) {
		return [run.fail(error, item.index)];
	}
}

/**
 * The function that an item passes through on the routing path. It sits in n8n's pagination hook,
 * the one place in declarative routing that wraps the request and also runs as an AI tool.
 */
export function routeThrough(resources: Resource[]): Route {
	return async function (request) {
		const run = RoutedRun.of(this, request);
		const index = this.getItemIndex();
		const outcomes = await outcomesOf(this, run, resources);
		if (!run.fatal)
			return await mapInTurns(outcomes, (outcome) => outputItem(run.node, outcome, index));
		// n8n blames the first item that throws, so the one at fault gets a moment to come forward.
		if (run.fatal.failure.kind === 'stopped') await sleep(0);
		if (run.fatal.itemIndex !== index) return [];
		const error = toNodeError(run.node, run.fatal.failure, index);
		await run.allItemsStarted();
		throw error;
	};
}
