import type { IDataObject, IPollFunctions } from 'n8n-workflow';

import { sha256 } from '../shared/base/digest';
import { memoized } from '../shared/base/memoized';
import { SeenSet, type Retention } from './seen';
import { parseState, sealState, type State } from './state';

/** The saved state at one moment. An overlapping poll may change it whenever this one waits. */
export interface Memory {
	/** Absent until the first good poll of what is watched. */
	state?: State;
	seen: SeenSet;
	/** Absent too when the saved time lies in the future. */
	lastGoodPoll?: number;
}

/** Each trigger's copy of its workflow's global static data, by workflow and node. */
const copies = new Map<string | undefined, Map<string, WeakRef<IDataObject>>>();

/**
 * Where a trigger's state is kept. n8n saves a workflow's static data whole, and once one of several
 * triggers was edited, each holds a copy of its own. Each would then save its stale view of the
 * others. So a trigger also writes its state into their copies, and reads whichever is newer.
 */
export class StateStore {
	private readonly name: string;
	private readonly backupKey: string;
	private readonly scope: string;
	private readonly retention: Retention;
	private latest?: Memory;

	constructor(
		private readonly host: IPollFunctions,
		watched: string,
		{ codec, ...retention }: Retention,
	) {
		this.scope = sha256(watched).slice(0, 16);
		// Hashing 100,000 ids takes a while, so a poll hashes each only once.
		this.retention = { ...retention, codec: { ...codec, keyOf: memoized(codec.keyOf) } };
		this.name = host.getNode().name;
		this.backupKey = `abuseChTrigger:${this.name}`;
	}

	private newest(): State | undefined {
		const { host, scope } = this;
		const { codec } = this.retention;
		const own = parseState(host.getWorkflowStaticData('node').seen, scope, codec);
		const backup = parseState(host.getWorkflowStaticData('global')[this.backupKey], scope, codec);
		return (backup?.revision ?? 0) > (own?.revision ?? 0) ? backup : own;
	}

	load(): Memory {
		const newest = this.newest();
		const state = newest?.scope === this.scope ? newest : undefined;
		if (this.latest && this.latest.state?.revision === state?.revision) return this.latest;
		const lastGoodPoll = state && state.lastGoodPoll <= Date.now() ? state.lastGoodPoll : undefined;
		const seen = new SeenSet(state?.buckets ?? [], this.retention);
		return (this.latest = { state, seen, lastGoodPoll });
	}

	save(state: Omit<State, 'scope' | 'revision'>): void {
		const revision = (this.newest()?.revision ?? 0) + 1;
		const saved = sealState({ ...state, scope: this.scope, revision });
		// n8n notices, and saves, only a new value under a top-level key.
		this.host.getWorkflowStaticData('node').seen = saved;

		const own = this.host.getWorkflowStaticData('global');
		delete own[this.backupKey];
		const { id } = this.host.getWorkflow();
		const triggers = copies.get(id) ?? new Map<string, WeakRef<IDataObject>>();
		copies.set(id, triggers.set(this.name, new WeakRef(own)));
		for (const [name, reference] of triggers) {
			const other = reference.deref();
			if (!other) triggers.delete(name);
			else if (other !== own) other[this.backupKey] = structuredClone(saved);
		}
	}
}
