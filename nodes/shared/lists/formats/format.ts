import type { IDataObject } from 'n8n-workflow';

import type { IndicatorType } from '../../indicators/parse/classify';
import type { Policy } from '../../policy/policy';
import type { Group, ListEntry } from '../entry';
import type { Publisher } from '../feed';
import type { Reason } from '../omissions';

export interface List {
	/** How long an entry lives after its last sighting. 0 is six months. */
	maxAgeDays: number;
	/** For Defender. */
	action?: 'Audit' | 'Warn' | 'Block' | 'BlockAndRemediate';
	publishers: Publisher[];
	groups: Group[];
	policy: Policy;
	/** For MISP: the names, in lower case, that families on more than one platform have. */
	sharedNames?: ReadonlySet<string>;
	/** Keys that say what the list lacks, for formats whose items can carry keys of ours. */
	notes: IDataObject;
	/** The same as Markdown, for those that cannot. Empty when it lacks nothing. */
	report: string;
}

export interface Format {
	name: string;
	description: string;
	/** The types that it has a place for. */
	types: readonly IndicatorType[];
	/** What it would hold of an entry, where that is another indicator, or nothing. */
	convert?: (entry: ListEntry) => ListEntry | undefined;
	/** Why it cannot hold an entry as it is. */
	objection?: (entry: ListEntry, maxAgeDays: number) => Reason | undefined;
	/** Entries with the same key are written as one. */
	keyOf: (entry: ListEntry) => string;
	/** The most entries that its consumer takes, whose limit that is, and the cap unless the user sets one. */
	capacity?: { entries: number; holder: string; usualCap: number };
	write: (list: List) => Promise<IDataObject[]>;
}

export const HASH_TYPES = ['md5', 'sha1', 'sha256'] as const;
/** What security products commonly take. */
export const COMMON_TYPES = ['ip:port', 'domain', 'url', ...HASH_TYPES] as const;
export const ALL_TYPES = [...COMMON_TYPES, 'sha3_384', 'email'] as const;

/** An item for each request of at most `size` objects. */
export function requestItems<T>(
	objects: T[],
	size: number,
	bodyOf: (batch: T[]) => IDataObject,
	notes: IDataObject,
): IDataObject[] {
	return Array.from({ length: Math.ceil(objects.length / size) }, (_, at) => {
		const batch = objects.slice(at * size, (at + 1) * size);
		return { body: bodyOf(batch), count: batch.length, ...notes };
	});
}
