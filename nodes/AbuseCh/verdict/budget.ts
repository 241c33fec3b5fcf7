import type { Indicator } from '../../shared/indicators/parse/classify';

export const PAST_RUN_BUDGET =
	'This run has sent its Max Run Lookups, so further hosts were only matched against the downloaded lists';

/** Bounds what one input item or one run may send, whatever an outsider has put into it. */
export class LookupBudget {
	private readonly lookups = new Set<string>();
	private readonly wholeUrls = new Set<string>();

	constructor(
		private readonly maxLookups: number,
		/** That of the run, for the budget of an item. */
		readonly run?: LookupBudget,
	) {}

	/** All indicators on one host share a lookup. */
	allows({ host, value }: Indicator): boolean {
		return this.take(this.lookups, host ?? value);
	}

	/** On a host with very many records, each URL takes requests of its own. */
	allowsWholeUrl(url: Indicator): boolean {
		return this.take(this.wholeUrls, url.value) && (this.run?.allowsWholeUrl(url) ?? true);
	}

	private take(taken: Set<string>, key: string): boolean {
		return (taken.size < this.maxLookups ? taken.add(key) : taken).has(key);
	}
}
