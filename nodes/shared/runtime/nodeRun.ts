import type { DeclarativeRestApiSettings, IExecuteSingleFunctions, INode } from 'n8n-workflow';

import { Client } from '../api/client';
import { asFailure, type Failure } from '../failure';
import { Session } from '../transport/session';
import { Pacer } from './pacer';
import { expressionsIn, ParameterReader } from '../fields/parameters';

const runs = new WeakMap<object, NodeRun>();

/** What the items of one node run share. n8n's router calls us once for each and keeps no state. */
export class NodeRun {
	readonly node: INode;
	readonly isTool: boolean;
	readonly continuesOnFail: boolean;
	readonly parameters: ParameterReader;
	readonly pacer = new Pacer();
	/** In stop-on-error mode, the failure that ends the node. */
	failure: Failure | undefined;

	private readonly writes: Map<string, unknown>;
	private lastItemIndex = -1;
	private checkedItemIndex = -1;
	private session: Session | undefined;
	private client: Promise<Client> | undefined;

	private constructor(host: IExecuteSingleFunctions, earlier: NodeRun | undefined) {
		this.node = host.getNode();
		this.isTool = this.node.type.endsWith('Tool');
		this.continuesOnFail = host.continueOnFail();
		this.parameters = new ParameterReader(this.node.parameters);
		// An agent's tool calls share their execute data too, but each is a new request of its own.
		const isRetry = earlier && this.node.retryOnFail && !this.isTool;
		this.writes = isRetry ? earlier.writes : new Map<string, unknown>();
	}

	/** Retry On Fail passes the same execute data again, and shows by the item index starting over. */
	static of(host: IExecuteSingleFunctions): NodeRun {
		const key = host.getExecuteData();
		let run = runs.get(key);
		if (!run || host.getItemIndex() <= run.lastItemIndex) {
			run = new NodeRun(host, run);
			runs.set(key, run);
		}
		run.lastItemIndex = host.getItemIndex();
		return run;
	}

	/** The first item to get this far sets the credential and the request settings for all. */
	connect(
		host: IExecuteSingleFunctions,
		{ proxy, skipSslCertificateValidation }: DeclarativeRestApiSettings.HttpRequestOptions,
		maxConcurrency: number,
	): Promise<Client> {
		this.session ??= new Session({
			maxConcurrency,
			stopOnFailure: !this.continuesOnFail,
			cancelSignal: host.getExecutionCancelSignal(),
			requestOptions: {
				proxy,
				skipSslCertificateValidation: Boolean(skipSslCertificateValidation),
				// The router's own copy holds 300 s when the user set none.
				timeout: Number(host.getNodeParameter('requestOptions.timeout', 0)),
			},
		});
		if (this.failure) this.session.stop(this.failure);
		return (this.client ??= Client.open(host, this.session));
	}

	/**
	 * In stop-on-error mode, an expression that throws makes the router fail the node without telling
	 * the items it has already started. So the next item that has not come is tried here.
	 */
	hasFailed(host: IExecuteSingleFunctions): boolean {
		const next = this.lastItemIndex + 1;
		const expected =
			!this.continuesOnFail &&
			!this.isTool &&
			!this.node.executeOnce &&
			host.getExecuteData().data.main[0]?.[next];
		if (expected && next > this.checkedItemIndex) {
			this.checkedItemIndex = next;
			try {
				for (const expression of expressionsIn(this.node.parameters))
					host.evaluateExpression(expression, next);
			} catch (error) {
				this.fail(asFailure(error));
			}
		}
		return this.failure !== undefined;
	}

	fail(failure: Failure): void {
		this.failure = failure;
		this.session?.stop(failure);
	}

	/** Forgets only a write that is known not to have been carried out. */
	once<T>(key: string, write: () => Promise<T>): Promise<T> {
		const sent = (this.writes.get(key) as Promise<T> | undefined) ?? write();
		this.writes.set(key, sent);
		return sent.catch((error: unknown) => {
			if (asFailure(error).details.outcome !== 'unknown') this.writes.delete(key);
			throw error;
		});
	}
}
