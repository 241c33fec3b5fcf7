import type { Indicator } from '../../shared/indicators/parse/classify';

/** Bounds what one input item may send, whatever an outsider has put into it. */
export class LookupBudget {
	private readonly lookups = new Set<string>();
	private readonly wholeUrls = new Set<string>();

	constructor(private readonly maxLookups: number) {}

	/** All indicators on one host share a lookup. */
	allows({ host, value }: Indicator): boolean {
		return this.take(this.lookups, host ?? value);
	}

	/** On a host with very many records, each URL takes requests of its own. */
	allowsWholeUrl({ value }: Indicator): boolean {
		return this.take(this.wholeUrls, value);
	}

	private take(taken: Set<string>, key: string): boolean {
		return (taken.size < this.maxLookups ? taken.add(key) : taken).has(key);
	}
}
