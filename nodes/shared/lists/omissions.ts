import { formatCount } from '../base/limits';
import type { Line } from '../report/line';

/** Why a record is not in a list. The keys are those of `dropped`. */
export const REASONS = {
	unreadable: 'The record cannot be read',
	malformed: 'The value is not well-formed',
	other_type: 'The format has no place for its type',
	filtered: 'It does not pass the filters',
	own_network: 'It is one of your own domains or networks',
	allowlisted: 'It is on the allowlist',
	too_old: 'Its last sighting is too long ago',
	low_confidence: 'Its confidence level is too low',
	false_positive: 'It was removed as a false positive',
	popular_host: 'Blocking a popular host would hit ordinary traffic',
	compromised_site: 'It is a legitimate site that was broken into',
	private: 'Blocking a private host would hit your own network',
	public_suffix: 'Blocking a public suffix would hit every site under it',
	reverse_zone: 'Blocking a reverse zone would break the look-up of addresses',
	placeholder: 'It is a placeholder or the empty file',
	email: 'A blocklist has no place for an e-mail address',
	undated: 'It has no readable first_seen',
	too_long: 'It is too long for the format',
	unsupported_value: 'The format would refuse it, or read it as something else',
	held_by_others: 'Someone else has put it on the device',
	over_cap: 'Newer entries fill the list',
};

export type Reason = keyof typeof REASONS;

/** These leave out thousands of sound records, so they are counted and not named. */
const ONLY_COUNTED: Reason[] = [
	...(['other_type', 'filtered', 'allowlisted', 'over_cap'] as const),
	...(['too_old', 'low_confidence', 'false_positive', 'compromised_site'] as const),
];
const MAX_SKIPPED = 100;

type Skipped = { id: string | null; ioc: string; ioc_type: string | null; reason: string };

/** What a list leaves out. */
export class Omissions {
	readonly dropped: Partial<Record<Reason, number>> = {};
	/** The first records that were faulty, or would have done harm. */
	readonly skipped: Skipped[] = [];

	/** `detail` says more than the reason's own sentence. */
	add(reason: Reason, record?: Omit<Skipped, 'reason'>, detail = REASONS[reason]): void {
		this.dropped[reason] = (this.dropped[reason] ?? 0) + 1;
		if (!record || ONLY_COUNTED.includes(reason) || this.skipped.length === MAX_SKIPPED) return;
		const { id, ioc, ioc_type } = record;
		this.skipped.push({ id, ioc, ioc_type, reason: detail });
	}

	toString(): string {
		const counts = Object.entries(this.dropped).map(
			([reason, count]) => `${reason} ${formatCount(count)}`,
		);
		return `Left out: ${counts.join(', ') || 'nothing'}.`;
	}

	/** For a report inside an export. */
	toLines(): Line[] {
		const counts = Object.entries(this.dropped).map(([reason, count]) => [
			`${formatCount(count)} left out: ${REASONS[reason as Reason]}.`,
		]);
		const named = this.skipped.map(({ id, ioc, reason }): Line => [
			`${id ? `IOC ${id}` : 'A record'} was skipped. ${reason}: `,
			{ quote: ioc },
		]);
		return [...counts, ...named];
	}
}
