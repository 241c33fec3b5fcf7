import { asFailure, type Failure } from '../../base/failure';
import { classify, isZeroHash } from '../parse/classify';
import { moreTelling, type Observable } from './records/observable';
import { isRewritten, unwrapLink } from './rewrittenLinks';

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

/**
 * A SHA256 as a segment of the path, or any hash after a word that announces one. Other runs of
 * hexadecimal digits in a URL are mostly tokens, which are not to be sent anywhere.
 */
const HASH_IN_URL =
	/(?:\/(?=[\da-f]{64}(?![\da-f]))|(?:md5|sha-?1|sha-?256|hash|samples?|files?)[/=])([\da-f]{32,96})(?![^/?&#.])/gi;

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
		try {
			const { layers, target = indicator } = unwrapLink(indicator);
			for (const layer of layers) this.record(layer, place);
			// A gateway's own tokens are no hashes of files.
			for (const { value } of layers.filter((layer) => layer === target || !isRewritten(layer))) {
				for (const [, digits] of /\w{32}/.test(value) ? value.matchAll(HASH_IN_URL) : []) {
					const hash = classify(digits);
					if (hash) this.record(hash, place);
				}
			}
		} catch (error) {
			this.failures.set(indicator.value, asFailure(error));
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
