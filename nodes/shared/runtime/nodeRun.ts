import type { IExecuteFunctions, IExecuteSingleFunctions } from 'n8n-workflow';

import { Client } from '../api/client';
import { asFailure, type Failure } from '../base/failure';
import { ParameterReader } from '../fields/parameters';
import { Session, type RequestOptions } from '../transport/session';
import { forAgent } from './agentOutput';
import { asEditorHtml } from './errors';
import type { Context, Input, InputItem, Operation, Outcome } from './operation';

export type RunHost = IExecuteFunctions | IExecuteSingleFunctions;

type Writes = Map<string, Promise<unknown>>;

/** Under an object that n8n passes again when Retry On Fail reruns the node. */
const writesSoFar = new WeakMap<object, Writes>();

/** What the items of one node run share. */
export class NodeRun {
	readonly continuesOnFail: boolean;
	/** In stop-on-error mode, what ends the node. */
	fatal: { failure: Failure; itemIndex: number } | undefined;

	private readonly isTool: boolean;
	private readonly parameters: ParameterReader;
	private readonly writes: Writes;
	private readonly hints = new Set<string>();
	private session: Session | undefined;
	private client: Promise<Client> | undefined;

	constructor(
		private readonly host: RunHost,
		private readonly operation: Operation,
		readonly items: InputItem[],
		private readonly requestOptions: RequestOptions,
	) {
		const { type, parameters, retryOnFail } = host.getNode();
		this.isTool = type.endsWith('Tool');
		this.continuesOnFail = host.continueOnFail();
		this.parameters = new ParameterReader(parameters);
		// All of an agent's calls share their execute data, so a call is told by its arguments.
		const call = this.isTool ? items[0].data.json : host.getExecuteData();
		this.writes = (retryOnFail && writesSoFar.get(call)) || (new Map() as Writes);
		writesSoFar.set(call, this.writes);
	}

	get isOver(): boolean {
		return this.fatal !== undefined || this.host.getExecutionCancelSignal()?.aborted === true;
	}

	readInput(item: InputItem): Input {
		const json = this.isTool ? undefined : item.data.json;
		const input = this.parameters.read(this.operation.fields, item, json);
		this.operation.check?.(input);
		return input;
	}

	/** Gives the input back, or why it cannot be sent. */
	async verify(item: InputItem, input: Input): Promise<Input | Failure> {
		try {
			await this.operation.verify?.(input, this.contextFor(item, await this.connect(input)));
			return input;
		} catch (error) {
			return this.fail(error, item.index);
		}
	}

	/** Never rejects: a failure is an outcome, and in stop-on-error mode also ends the run. */
	async execute(item: InputItem, input: Input): Promise<Outcome[]> {
		try {
			const client = await this.connect(input);
			client.session.signal.throwIfCancelled();
			const outcomes = await this.operation.run(input, this.contextFor(item, client));
			return this.isTool ? forAgent(outcomes, this.operation.caveat) : outcomes;
		} catch (error) {
			return [this.fail(error, item.index)];
		}
	}

	/** Ends early when the run stops. */
	async pause(ms: number): Promise<void> {
		await this.session?.signal.sleep(ms).catch(() => undefined);
	}

	/** The item at fault takes the blame, not those that were stopped for its sake. */
	fail(error: unknown, itemIndex: number): Failure {
		let failure = asFailure(error);
		if (failure.kind === 'internal') {
			this.host.logger.error(`${failure.message}: ${(failure.cause as Error | undefined)?.stack}`);
			const hasWritten = [...this.writes.keys()].some((key) => key.startsWith(`${itemIndex} `));
			if (hasWritten) failure = failure.amend({ outcome: 'unknown' });
		}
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
			requestOptions: this.requestOptions,
		});
		return (this.client ??= Client.open(this.host, this.session, (message) => {
			if (!this.hints.has(message)) this.host.logger.warn(message);
			this.hint(message);
		}));
	}

	private readonly hint = (message: string): void => {
		if (!this.hints.has(message) && 'addExecutionHints' in this.host)
			this.host.addExecutionHints({ message: asEditorHtml(message), location: 'outputPane' });
		this.hints.add(message);
	};

	private contextFor(item: InputItem, client: Client): Context {
		const { continuesOnFail, hint, items } = this;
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
			items,
			helpers: this.host.helpers,
			cancelSignal: this.host.getExecutionCancelSignal(),
			continuesOnFail,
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
			const { kind, details } = asFailure(error);
			if (kind !== 'internal' && details.outcome !== 'unknown') this.writes.delete(key);
			throw error;
		});
	}
}
