import { IocIndex } from '../indicators/match/iocIndex';
import type { Indicator } from '../indicators/parse/classify';

export type Removal = {
	platform: string | null;
	entry_value: string | null;
	/** ISO 8601, so text order is time order. */
	time_stamp: string | null;
};

function latest(removals: Removal[]): Removal | undefined {
	return removals.toSorted((a, b) => (a.time_stamp ?? '').localeCompare(b.time_stamp ?? '')).at(-1);
}

export class FalsePositiveIndex {
	private constructor(private readonly index: IocIndex<Removal>) {}

	static async of(removals: Removal[]): Promise<FalsePositiveIndex> {
		const index = new IocIndex<Removal>((removal) => removal.entry_value ?? '');
		return new FalsePositiveIndex(await index.addAll(removals));
	}

	entryFor(indicator: Indicator): Removal | undefined {
		return latest(this.index.itself(indicator));
	}

	/** A removal cancels only that exact value on its own platform, and not if it was reported again since. */
	cancelling(platform: string, listed: Indicator, firstSeen: string | null): Removal | undefined {
		const removal = latest(
			this.index
				.withValue(listed)
				.filter((entry) => entry.platform?.toLowerCase() === platform.toLowerCase()),
		);
		const removedAt = removal?.time_stamp;
		return removedAt && firstSeen && firstSeen < removedAt ? removal : undefined;
	}
}
