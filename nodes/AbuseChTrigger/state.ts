import type { IDataObject } from 'n8n-workflow';
import { z } from 'zod';

import { Failure } from '../shared/failure';

const VERSION = 1;

const stateSchema = z.object({
	version: z.literal(VERSION),
	/** A hash of what is watched. Under another one, the ids mean nothing. */
	scope: z.string(),
	/** When the last poll that got a trustworthy answer began. */
	lastGoodPoll: z.number(),
	buckets: z.array(z.object({ day: z.number(), ids: z.string() })),
});

export type State = z.infer<typeof stateSchema>;

/** `undefined` until a baseline has been taken for this scope. */
export function loadState(staticData: IDataObject, scope: string): State | undefined {
	if (staticData.seen === undefined) return undefined;
	const { data: state } = stateSchema.safeParse(staticData.seen);
	if (state) return state.scope === scope ? state : undefined;
	// Starting over unasked would lose whatever came since the last poll, without a word.
	throw new Failure(
		'input',
		"The trigger's saved state cannot be read",
		'A later version of this package may have written it. Update the package, or replace the node with a renamed one to start afresh.',
	);
}

/** n8n notices, and saves, only a new value under a top-level key. */
export function saveState(staticData: IDataObject, state: Omit<State, 'version'>): void {
	staticData.seen = { version: VERSION, ...state };
}
