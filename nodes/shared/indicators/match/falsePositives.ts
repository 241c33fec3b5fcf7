import type { Indicator } from '../parse/classify';
import { IocIndex } from './iocIndex';

interface Removal {
	entry_value: string | null;
	/** ISO 8601, so text order is time order. */
	time_stamp: string | null;
}

function latest<T extends Removal>(removals: T[]): T | undefined {
	return removals.toSorted((a, b) => (a.time_stamp ?? '').localeCompare(b.time_stamp ?? '')).at(-1);
}

export class FalsePositiveIndex<T extends Removal> {
	private readonly index: IocIndex<T>;

	constructor(removals: T[]) {
		this.index = new IocIndex(removals, (removal) => removal.entry_value ?? '');
	}

	entryFor(indicator: Indicator): T | undefined {
		return latest(this.index.itself(indicator));
	}

	/** A removal cancels only that exact value, and not an IOC reported again after it. */
	cancelling(ioc: { ioc: string; first_seen: string | null }): T | undefined {
		const removal = latest(this.index.withValue(ioc.ioc));
		const removedAt = removal?.time_stamp;
		return removedAt && ioc.first_seen && ioc.first_seen < removedAt ? removal : undefined;
	}
}
