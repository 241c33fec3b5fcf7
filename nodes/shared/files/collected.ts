import { Occurrences, type Extraction } from '../indicators/extract/occurrences';
import type { Finding } from './findings';
import type { UnreadReason } from './reader';

export interface FileExtraction extends Extraction {
	unchecked: Array<{ name: string; reason: UnreadReason }>;
	/** For the user, where a reason alone would mislead. */
	warnings: string[];
}

/** More names would only swell the result. */
const MAX_UNCHECKED = 1000;

/** Collects findings. One that is given again, as after a process ended, counts once. */
export class Collected {
	private readonly occurrences: Occurrences;
	private readonly hashes = new Set<string>();
	private readonly unchecked = new Map<string, FileExtraction['unchecked'][number]>();

	constructor(limit: number) {
		this.occurrences = new Occurrences(limit);
	}

	get isFull(): boolean {
		return this.occurrences.isFull;
	}

	add(finding: Finding): void {
		if (finding.kind === 'indicator') this.occurrences.add(finding.indicator, finding.way);
		else if (finding.kind === 'file') {
			this.hashes.add(finding.hash);
			this.occurrences.add({ type: 'sha256', value: finding.hash }, finding.way);
		} else this.addUnchecked(finding.way, finding.reason);
	}

	addUnchecked(name: string, reason: UnreadReason): void {
		if (this.unchecked.size < MAX_UNCHECKED)
			this.unchecked.set(`${reason} ${name}`, { name, reason });
	}

	toExtraction(warnings: Iterable<string>): FileExtraction {
		const { occurrences, failures } = this.occurrences.toExtraction();
		return {
			occurrences: occurrences.map((occurrence) =>
				this.hashes.has(occurrence.indicator.value) ? { ...occurrence, isFile: true } : occurrence,
			),
			failures,
			unchecked: [...this.unchecked.values()],
			warnings: [...warnings],
		};
	}
}
