import type { IDataObject } from 'n8n-workflow';
import { z } from 'zod';

import { sha256 } from '../shared/digest';
import { Failure } from '../shared/failure';
import type { IdCodec } from './idCodec';

const VERSION = 1;
/** Far more than any source lists, and few enough to unpack without exhausting n8n's memory. */
const MAX_IDS = 2_000_000;

const time = z.number().min(0).max(8.64e15);

const stateSchema = z.object({
	version: z.literal(VERSION),
	/** A hash of what is watched. Under another one, the ids mean nothing. */
	scope: z.string().regex(/^[\da-f]{16}$/),
	/** When the last poll that got a trustworthy answer began. */
	lastGoodPoll: time,
	buckets: z.array(z.object({ day: z.number().int().safe(), ids: z.string() })),
	// Version 0.1.0 of the package wrote neither of the next two.
	/** The searches that have a baseline. The value is its time while it is empty, and then 0. */
	baselines: z.record(time).optional(),
	checksum: z.string().optional(),
});

export type State = Omit<z.infer<typeof stateSchema>, 'version' | 'checksum'>;

/** Damage can leave ids that are well-formed but wrong, and those would repeat records. */
function checksumOf({ scope, buckets, baselines = {} }: State): string {
	// A database may reorder the keys of an object.
	const content = [
		scope,
		buckets.map(({ day, ids }) => [day, ids]),
		Object.entries(baselines).sort(),
	];
	return sha256(JSON.stringify(content), 'base64url').slice(0, 8);
}

/** `undefined` until a baseline has been taken for this scope. */
export function loadState(
	staticData: IDataObject,
	scope: string,
	codec: IdCodec,
): State | undefined {
	if (staticData.seen === undefined) return undefined;
	const { data: state } = stateSchema.safeParse(staticData.seen);
	if (state && (state.checksum === undefined || state.checksum === checksumOf(state))) {
		if (state.scope !== scope) return undefined;
		if (state.buckets.reduce((sum, { ids }) => sum + codec.count(ids), 0) <= MAX_IDS) return state;
	}
	// Starting over unasked would lose whatever came since the last poll, without a word.
	throw new Failure(
		'input',
		"The trigger's saved state cannot be read",
		'It is damaged, or a later version of this package wrote it. Update the package, or rename the node to start afresh.',
	);
}

/** n8n notices, and saves, only a new value under a top-level key. */
export function saveState(staticData: IDataObject, state: State): void {
	staticData.seen = { version: VERSION, ...state, checksum: checksumOf(state) };
}
