import type { IDataObject, IPollFunctions } from 'n8n-workflow';

import type { IdCodec } from './idCodec';
import { parseState, sealState, type SavedState, type State } from './state';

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

	constructor(
		private readonly host: IPollFunctions,
		private readonly scope: string,
		private readonly codec: IdCodec,
	) {
		this.name = host.getNode().name;
		this.backupKey = `abuseChTrigger:${this.name}`;
	}

	private newest(): SavedState | undefined {
		const { host, scope, codec } = this;
		const own = parseState(host.getWorkflowStaticData('node').seen, scope, codec);
		const backup = parseState(host.getWorkflowStaticData('global')[this.backupKey], scope, codec);
		return (backup?.revision ?? 0) > (own?.revision ?? 0) ? backup : own;
	}

	/** `undefined` until a baseline has been taken for this scope. */
	load(): State | undefined {
		const state = this.newest();
		return state?.scope === this.scope ? state : undefined;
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
