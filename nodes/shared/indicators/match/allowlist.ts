import { withoutPercentEscapes } from '../../base/withoutPercentEscapes';
import type { Indicator } from '../parse/classify';
import { isReadable, readIndicator } from '../parse/typed';
import { HostSet } from './hostSet';
import { keyOf } from './iocIndex';

/** Hosts with all that is on them, and single URLs, e-mail addresses and hashes. */
export class Allowlist extends HostSet {
	private readonly values = new Set<string>();

	override add(typed: string): boolean {
		if (super.add(typed)) return true;
		const reading = readIndicator(typed);
		// A name with a port reads as the whole domain, which would cover more than it says.
		if (!isReadable(reading) || reading.type === 'domain') return false;
		this.values.add(keyOf(reading));
		return true;
	}

	override get isEmpty(): boolean {
		return super.isEmpty && this.values.size === 0;
	}

	override toJSON(): string[] {
		return [...super.toJSON(), ...this.values];
	}

	/** Whether a URL names one of its hosts anywhere, such as in an e-mail address in its query. */
	isNamedIn(url: string): boolean {
		const words = withoutPercentEscapes(url)
			.toLowerCase()
			.split(/[^a-z\d.-]+/);
		return words.some((word) => word.includes('.') && this.covers(word));
	}

	has(indicator: Indicator): boolean {
		const { host } = indicator;
		return (
			(host !== undefined && this.covers(host)) ||
			(this.values.size > 0 && this.values.has(keyOf(indicator)))
		);
	}
}
