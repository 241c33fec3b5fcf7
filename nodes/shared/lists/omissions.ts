import { formatCount } from '../base/limits';
import { codeSpan } from '../report/escape';

/** Why a record is not in a list. The keys are those of `dropped`. */
export const REASONS = {
	unreadable: 'The record cannot be read',
	malformed: 'The value is not well-formed',
	other_type: 'The format has no place for its type',
	filtered: 'It does not pass the filters',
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
	over_cap: 'Newer entries fill the list',
};

export type Reason = keyof typeof REASONS;

export type Skipped = { id: string | null; ioc: string; ioc_type: string | null; reason: string };

export type Dropped = Partial<Record<Reason, number>>;

/** Markdown that names each record. */
export function reportOnSkipped(skipped: Skipped[]): string[] {
	return skipped.map(
		({ id, ioc, reason }) =>
			`- ${id ? `IOC ${id}` : 'A record'} was skipped. ${reason}: ${codeSpan(ioc)}`,
	);
}

/** Markdown with a count for each reason. */
export function reportOnDropped(dropped: Dropped): string[] {
	return Object.entries(dropped).map(
		([reason, count]) => `- ${formatCount(count)} left out: ${REASONS[reason as Reason]}.`,
	);
}
