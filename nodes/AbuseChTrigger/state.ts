import { z } from 'zod';

import { sha256 } from '../shared/base/digest';
import { Failure } from '../shared/base/failure';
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
	/** The times of the baselines, by search. baselines.ts says what they mean. */
	baselines: z.record(time).optional(),
	pending: z.record(time).default({}),
	/** Counts the saves. */
	revision: z.number().int().safe().default(0),
	checksum: z.string().optional(),
});

type SavedState = z.infer<typeof stateSchema>;
export type State = Required<Omit<SavedState, 'version' | 'checksum'>>;

/** The key of an event's one search among the baselines. */
export const ONLY_SEARCH = 'all';
/** How a complete baseline is stored among the times of the dated ones. */
export const COMPLETE = 0;

/** Damage can leave ids that are well-formed but wrong, and those would repeat records. */
function checksumOf({ scope, buckets, baselines = {} }: Omit<SavedState, 'version'>): string {
	// A database may reorder the keys of an object.
	const content = [
		scope,
		buckets.map(({ day, ids }) => [day, ids]),
		Object.entries(baselines).sort(),
	];
	return sha256(JSON.stringify(content), 'base64url').slice(0, 8);
}

/** The ids of another scope are not checked, since that event may pack them differently. */
export function parseState(saved: unknown, scope: string, codec: IdCodec): State | undefined {
	if (saved === undefined) return undefined;
	const { data: state } = stateSchema.safeParse(saved);
	if (state && (state.checksum === undefined || state.checksum === checksumOf(state))) {
		const buckets = state.scope === scope ? state.buckets : [];
		// A state without baselines had one search, which had answered.
		if (buckets.reduce((sum, { ids }) => sum + codec.count(ids), 0) <= MAX_IDS)
			return { ...state, baselines: state.baselines ?? { [ONLY_SEARCH]: COMPLETE } };
	}
	// Starting over unasked would lose whatever came since the last poll, without a word.
	throw new Failure(
		'input',
		"The trigger's saved state cannot be read",
		'It is damaged, or a later version of this package wrote it. Update the package, or rename the node to start afresh.',
	);
}

export function sealState(state: State): SavedState {
	return { version: VERSION, ...state, checksum: checksumOf(state) };
}
