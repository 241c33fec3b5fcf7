import { hostOf } from '../../../shared/indicators/match/iocValue';
import { classify, type Indicator } from '../../../shared/indicators/parse/classify';
import type { FalsePositiveIndex } from '../../../shared/policy/falsePositives';
import { isPopular } from '../../../shared/policy/popularHosts';
import { EVIDENCE_SOURCES } from '../../verdict/sources/table';

export type Exclusion = 'popular' | 'private' | 'false_positive';

/** Decides which records an investigation may show and follow. */
export class Screen {
	/** Why records were left out, by their value. */
	readonly excluded = new Map<string, Exclusion>();
	falsePositives?: FalsePositiveIndex;

	constructor(private readonly isPrivate: (indicator: Indicator) => boolean) {}

	/** For a record behind a verdict, which has passed the false-positive list. */
	admits(value: string): boolean {
		// Of a malformed value, only the host is known.
		const indicator = classify(value.trim()) ?? { type: 'url', value, host: hostOf(value) };
		if (this.isPrivate(indicator)) this.excluded.set(value, 'private');
		else if (isPopular(indicator)) this.excluded.set(value, 'popular');
		return !this.excluded.has(value);
	}

	/** For what a step has found. One service may tie a record to a file that another has removed. */
	admitsUnweighed(value: string, firstSeen: string | null): boolean {
		if (
			EVIDENCE_SOURCES.some(({ name }) => this.falsePositives?.cancelling(name, value, firstSeen))
		)
			this.excluded.set(value, 'false_positive');
		return this.admits(value);
	}
}
