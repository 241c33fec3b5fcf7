import type { IExecuteFunctions, IExecuteSingleFunctions, INode } from 'n8n-workflow';

import { Client } from '../api/client';
import { asFailure, type Failure } from '../base/failure';
import { ParameterReader } from '../fields/parameters';
import { Session, type RequestOptions } from '../transport/session';
import type { InputItem } from './inputItem';
import {
	checkResultCount,
	type Context,
	type Input,
	type Operation,
	type Outcome,
} from './operation';

/** What differs between the router and the batch path. */
export interface Path {
	maxResults: number;
	requestOptions: RequestOptions;
	hint?: (message: string) => void;
}

/** Retry On Fail passes the same execute data again, so a write can be remembered under it. */
const writesSoFar = new WeakMap<object, Map<string, Promise<unknown>>>();

/** What the items of one node run share, on either path. */
export class NodeRun {
	readonly node: INode;
	readonly isTool: boolean;
	readonly continuesOnFail: boolean;
	/** In stop-on-error mode, what ends the node. */
	fatal: { failure: Failure; itemIndex: number } | undefined;
	session: Session | undefined;

	private readonly parameters: ParameterReader;
	private readonly writes: Map<string, Promise<unknown>>;
	private readonly hints = new Set<string>();
	private client: Promise<Client> | undefined;

	constructor(
		private readonly host: IExecuteFunctions | IExecuteSingleFunctions,
		private readonly path: Path,
	) {
		this.node = host.getNode();
		this.isTool = this.node.type.endsWith('Tool');
		this.continuesOnFail = host.continueOnFail();
		this.parameters = new ParameterReader(this.node.parameters);
		// An agent's tool calls share their execute data too, but each is a new request of its own.
		const mayBeRetry = this.node.retryOnFail && !this.isTool;
		const earlier = mayBeRetry ? writesSoFar.get(host.getExecuteData()) : undefined;
		this.writes = earlier ?? new Map<string, Promise<unknown>>();
		writesSoFar.set(host.getExecuteData(), this.writes);
	}

	readInput(operation: Operation, item: InputItem): Input {
		const json = this.isTool ? undefined : item.data.json;
		const input = this.parameters.read(operation.fields, item, json);
		operation.check?.(input);
		return input;
	}

	/** Never rejects: a failure is an outcome, and in stop-on-error mode also ends the run. */
	async execute(operation: Operation, item: InputItem, input: Input): Promise<Outcome[]> {
		try {
			const client = await this.connect(input);
			client.session.signal.throwIfCancelled();
			const outcomes = await operation.run(input, this.contextFor(item, client));
			checkResultCount(outcomes.length, this.path.maxResults);
			// No items would reach an agent as an empty string, which it takes for a fault.
			return outcomes.length === 0 && this.isTool ? [{ json: { found: false } }] : outcomes;
		} catch (error) {
			return [this.fail(error, item.index)];
		}
	}

	/** The item at fault takes the blame, not those that were stopped for its sake. */
	fail(error: unknown, itemIndex: number): Failure {
		const failure = asFailure(error);
		if (this.continuesOnFail) return failure;
		if (!this.fatal || (this.fatal.failure.kind === 'stopped' && failure.kind !== 'stopped'))
			this.fatal = { failure, itemIndex };
		this.session?.signal.stop(failure);
		return failure;
	}

	/** The first item to get this far sets the credential and the request settings for all. */
	private connect(input: Input): Promise<Client> {
		this.session ??= new Session({
			maxConcurrency: (input.options as { maxConcurrency: number }).maxConcurrency,
			stopOnFailure: !this.continuesOnFail,
			cancelSignal: this.host.getExecutionCancelSignal(),
			requestOptions: this.path.requestOptions,
		});
		return (this.client ??= Client.open(this.host, this.session, (message) => {
			this.host.logger.warn(message);
			this.hint(message);
		}));
	}

	private readonly hint = (message: string): void => {
		if (!this.hints.has(message)) this.path.hint?.(message);
		this.hints.add(message);
	};

	private contextFor(item: InputItem, client: Client): Context {
		const { continuesOnFail, hint } = this;
		const attempt = async <T>(work: () => T | Promise<T>): Promise<T | Failure> => {
			try {
				return await work();
			} catch (error) {
				const failure = this.fail(error, item.index);
				if (continuesOnFail) return failure;
				throw failure;
			}
		};
		return {
			client,
			item,
			helpers: this.host.helpers,
			continuesOnFail,
			maxResults: this.path.maxResults,
			attempt,
			once: (key, write) => this.once(`${item.index} ${key}`, write),
			hint,
		};
	}

	/** Forgets only a write that is known not to have been carried out. */
	private once<T>(key: string, write: () => Promise<T>): Promise<T> {
		const sent = (this.writes.get(key) as Promise<T> | undefined) ?? write();
		this.writes.set(key, sent);
		return sent.catch((error: unknown) => {
			if (asFailure(error).details.outcome !== 'unknown') this.writes.delete(key);
			throw error;
		});
	}
}
