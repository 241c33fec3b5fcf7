import type { BinaryHelperFunctions, IBinaryData, INodeExecutionData } from 'n8n-workflow';

import type { Client } from '../api/client';
import type { Failure } from '../base/failure';
import { numberField, optionsField, type Fields, type Values } from '../fields/field';
import type { Result } from '../fields/output';
import type { ParameterHost } from '../fields/parameters';
import { MAX_OPEN_REQUESTS } from '../transport/gate';
import { DEFAULT_CONCURRENCY } from '../transport/session';

/** `output` is the index of the node's output that a result leaves by, if not the first. */
export type Outcome = (Result & { output?: number }) | Failure;

export interface InputItem extends ParameterHost {
	index: number;
	data: INodeExecutionData;
	assertBinaryData(path: string): IBinaryData;
	getBinaryDataBuffer(path: string): Promise<Buffer>;
}

/** What an operation may use while it works on one input item. */
export interface Context {
	client: Client;
	item: InputItem;
	/** All items of the run. */
	items: InputItem[];
	helpers: Pick<
		BinaryHelperFunctions,
		'prepareBinaryData' | 'getBinaryMetadata' | 'getBinaryStream'
	>;
	/** Set when the execution is cancelled. */
	cancelSignal: AbortSignal | undefined;
	continuesOnFail: boolean;
	/** For one of several results of an item: with continue-on-fail, its failure costs only itself. */
	attempt: <T>(work: () => T | Promise<T>) => Promise<T | Failure>;
	/** For a write: one that was, or may have been, carried out is not sent again when Retry On Fail reruns the node. */
	once: <T>(key: string, write: () => Promise<T>) => Promise<T>;
	/** Advice above the node's output in the editor. */
	hint: (message: string) => void;
}

interface Definition<Input> {
	value: string;
	name: string;
	action: string;
	description: string;
	/** The service's `query`, for the manual. */
	query: string;
	/** What an AI agent must know about the output, if not what holds for all records. A write has none. */
	caveat?: string | null;
	/** Throws for input that cannot be sent. In stop-on-error mode, no item runs unless all pass. */
	check?(input: Input): void;
	/** As `check`, for what only a service can tell. It comes after every item's `check`. */
	verify?(input: Input, context: Context): Promise<void>;
	run(input: Input, context: Context): Promise<Outcome[]>;
	/** For the error that ends a run: what the items before it have already done, by their index. */
	describeProgress?(outcomes: Outcome[][]): string;
}

export type Input = Record<string, unknown>;

export interface Operation extends Definition<Input> {
	fields: Fields;
}

export interface Resource {
	value: string;
	name: string;
	/** The first is the default. */
	operations: Operation[];
}

const maxConcurrency = numberField(
	{
		displayName: 'Max Concurrent Requests',
		default: DEFAULT_CONCURRENCY,
		description:
			'How many requests this node keeps open to a service at once. Heavy use can get a key blocked.',
	},
	1,
	MAX_OPEN_REQUESTS,
);

export function defineOperation<F extends Fields, O extends Fields = Record<never, never>>({
	options,
	...definition
}: Definition<Values<F> & { options: Values<O> }> & { fields: F; options?: O }): Operation {
	const fields = { ...definition.fields, options: optionsField({ ...options, maxConcurrency }) };
	return { ...definition, fields };
}
