import { Failure } from '../../base/failure';
import { isZeroHash } from '../parse/classify';
import { withEmbedded } from './embedded';
import { moreTelling, type Observable } from './records/observable';

export interface Occurrence {
	indicator: Observable;
	/** The first field paths, mail parts or file names that it stood in. */
	foundIn: string[];
	/** The hash of a file that was at hand, not one that a text names. */
	isFile?: boolean;
}

export interface Extraction {
	/** Each distinct indicator once, in order of first appearance. */
	occurrences: Occurrence[];
	/** One for each link that is wrapped too deep to be read. */
	failures: Failure[];
}

export const MAX_PLACES = 20;

/** Collects the indicators of one input, with what their links lead to, up to a limit. */
export class Occurrences {
	private readonly occurrences = new Map<string, Occurrence>();
	private readonly failures = new Map<string, Failure>();

	constructor(private readonly limit: number) {}

	get isFull(): boolean {
		return this.occurrences.size >= this.limit;
	}

	add(indicator: Observable, place = ''): void {
		if (indicator.type !== 'url') return this.record(indicator, place);
		for (const [value, found] of withEmbedded(indicator)) {
			if (found instanceof Failure) this.failures.set(value, found);
			else this.record(found, place);
		}
	}

	toExtraction(): Extraction {
		return { occurrences: [...this.occurrences.values()], failures: [...this.failures.values()] };
	}

	private record(indicator: Observable, place: string): void {
		const known = this.occurrences.get(indicator.value);
		if (known) {
			const { foundIn } = known;
			known.indicator = moreTelling(known.indicator, indicator);
			if (place && foundIn.length < MAX_PLACES && !foundIn.includes(place)) foundIn.push(place);
		} else if (!this.isFull && !isZeroHash(indicator.value)) {
			this.occurrences.set(indicator.value, { indicator, foundIn: place ? [place] : [] });
		}
	}
}
