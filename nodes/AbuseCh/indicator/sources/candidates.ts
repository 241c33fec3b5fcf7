import { distinct } from '../../../shared/base/distinct';
import type { Failure } from '../../../shared/base/failure';
import type { Extraction, Occurrence } from '../../../shared/indicators/extract/occurrences';
import { moreTelling } from '../../../shared/indicators/extract/records/observable';
import type { Unchecked } from '../../verdict/report';

export type Candidate = Occurrence | Failure;

/** What there is to check in one input item. */
export interface Candidates {
	/** In the order given, with a failure in the place of each value that cannot be read. */
	entries: Candidate[];
	/** The files, and parts of them, that could not be opened. */
	unchecked?: Unchecked[];
	/** False for one value on its own. */
	isList: boolean;
	/** A list only because one text held several values or field names. */
	isSplit?: boolean;
	/** An outsider may have chosen how many there are, so the budget applies. */
	isExtracted?: boolean;
}

export function extracted({
	occurrences,
	failures,
	unchecked,
}: Extraction & Pick<Candidates, 'unchecked'>): Candidates {
	return { entries: [...occurrences, ...failures], unchecked, isList: true, isExtracted: true };
}

/** A value that stands in several places is one entry. */
export function merged(...parts: Candidates[]): Candidates {
	const byValue = new Map<string | Failure, Candidate>();
	for (const entry of parts.flatMap(({ entries }) => entries)) {
		if (!('indicator' in entry)) {
			byValue.set(entry, entry);
			continue;
		}
		const first = byValue.get(entry.indicator.value) as Occurrence | undefined;
		const foundIn = first ? distinct([...first.foundIn, ...entry.foundIn]) : entry.foundIn;
		const indicator = first ? moreTelling(first.indicator, entry.indicator) : entry.indicator;
		byValue.set(entry.indicator.value, { ...entry, ...first, indicator, foundIn });
	}
	return {
		entries: [...byValue.values()],
		unchecked: parts.flatMap(({ unchecked = [] }) => unchecked),
		isList: true,
		isExtracted: parts.some(({ isExtracted }) => isExtracted),
	};
}
