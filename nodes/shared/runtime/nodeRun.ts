import type { IExecuteFunctions, IExecuteSingleFunctions } from 'n8n-workflow';

import { Client } from '../api/client';
import { asFailure, type Failure } from '../base/failure';
import { Session } from '../transport/session';
import { asEditorHtml } from './errors';
import type { Context, Input, InputItem } from './operation';
import type { RequestSettings } from './requestOptions';

export type RunHost = IExecuteFunctions | IExecuteSingleFunctions;

type Writes = Map<string, Promise<unknown>>;

/** Under an object that n8n passes again when Retry On Fail reruns the node. */
const writesSoFar = new WeakMap<object, Writes>();

/** What the items of one node run share. */
export class NodeRun {
	readonly isTool: boolean;
	readonly continuesOnFail: boolean;
	/** In stop-on-error mode, what ends the node. */
	fatal: { failure: Failure; itemIndex: number } | undefined;
	/** The first item's hold for all. */
	settings: RequestSettings | undefined;

	private readonly writes: Writes;
	private readonly hints = new Set<string>();
	private session: Session | undefined;
	private client: Promise<Client> | undefined;

	constructor(
		readonly host: RunHost,
		readonly items: InputItem[],
	) {
		const { type, retryOnFail } = host.getNode();
		this.isTool = type.endsWith('Tool');
		this.continuesOnFail = host.continueOnFail();
		// All of an agent's calls share their execute data, so a call is told by its arguments.
		const call = this.isTool ? items[0].data.json : host.getExecuteData();
		this.writes = (retryOnFail && writesSoFar.get(call)) || (new Map() as Writes);
		writesSoFar.set(call, this.writes);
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

	/** Never rejects: what `work` throws is given back, and in stop-on-error mode also ends the run. */
	async withContext<T>(
		item: InputItem,
		input: Input,
		work: (context: Context) => Promise<T>,
	): Promise<T | Failure> {
		try {
			const client = await (this.client ??= this.connect(input));
			client.session.signal.throwIfCancelled();
			return await work({
				client,
				item,
				items: this.items,
				helpers: this.host.helpers,
				cancelSignal: this.host.getExecutionCancelSignal(),
				continuesOnFail: this.continuesOnFail,
				attempt: (part) => this.attempt(part, item.index),
				once: (key, write) => this.once(`${item.index} ${key}`, write),
				hint: (message) => this.hint(message),
			});
		} catch (error) {
			return this.fail(error, item.index);
		}
	}

	/** The first item to get this far sets the credential and the number of requests for all. */
	private connect(input: Input): Promise<Client> {
		this.session = new Session({
			maxConcurrency: (input.options as { maxConcurrency: number }).maxConcurrency,
			stopOnFailure: !this.continuesOnFail,
			cancelSignal: this.host.getExecutionCancelSignal(),
			requestOptions: this.settings?.requestOptions,
		});
		return Client.open(this.host, this.session, (message) => {
			if (!this.hints.has(message)) this.host.logger.warn(message);
			this.hint(message);
		});
	}

	private hint(message: string): void {
		if (!this.hints.has(message) && 'addExecutionHints' in this.host)
			this.host.addExecutionHints({ message: asEditorHtml(message), location: 'outputPane' });
		this.hints.add(message);
	}

	private async attempt<T>(work: () => T | Promise<T>, itemIndex: number): Promise<T | Failure> {
		try {
			return await work();
		} catch (error) {
			const failure = this.fail(error, itemIndex);
			if (this.continuesOnFail) return failure;
			throw failure;
		}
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
