import type { IBinaryKeyData, IDataObject, IExecuteSingleFunctions } from 'n8n-workflow';

import type { Client } from '../api/client';
import type { Failure } from '../failure';
import { DEFAULT_CONCURRENCY } from '../transport/session';
import { numberField, optionsField, type Fields, type Values } from '../fields/field';

export interface Result {
	json: IDataObject;
	binary?: IBinaryKeyData;
}

/** What an operation may use while it works on one input item. */
export interface Context {
	client: Client;
	host: IExecuteSingleFunctions;
	/** For one of several results of an item: with continue-on-fail, its failure costs only itself. */
	attempt: <T>(work: () => T | Promise<T>) => Promise<T | Failure>;
	/** For a write: one that was, or may have been, carried out is not sent again when Retry On Fail reruns the node. */
	once: <T>(key: string, write: () => Promise<T>) => Promise<T>;
	/** For work that adds up over thousands of values: it takes turns with the rest of n8n. */
	paced: <T>(work: () => T) => Promise<T>;
}

interface Described {
	value: string;
	name: string;
	action: string;
	description: string;
	/** The service's `query`, for the manual. */
	query: string;
}

export interface Operation extends Described {
	fields: Fields;
	run(input: Record<string, unknown>, context: Context): Promise<Array<Result | Failure>>;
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
		description: 'How many requests this node keeps open at once. Heavy use can get a key blocked.',
	},
	1,
	20,
);

export function defineOperation<F extends Fields, O extends Fields = Record<never, never>>({
	options,
	...definition
}: Described & {
	fields: F;
	options?: O;
	run(
		input: Values<F> & { options: Values<O> },
		context: Context,
	): Promise<Array<Result | Failure>>;
}): Operation {
	const fields = { ...definition.fields, options: optionsField({ ...options, maxConcurrency }) };
	return { ...definition, fields };
}
