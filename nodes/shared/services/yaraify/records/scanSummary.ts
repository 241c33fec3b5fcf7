import { counted } from '../../../base/limits';
import { oneLine } from '../../../report/line';
import type { Matches } from './matches';

const NAMES_SHOWN = 10;

/** A Malpedia token unmasks rules that are not public. The summary is made to be passed on. */
export const isPublic = ({ tlp }: { tlp: string | null }): boolean =>
	/^$|white|clear/i.test(tlp ?? '');

export function named(kind: string, names: string[]): string[] {
	if (names.length === 0) return [];
	const more = names.length > NAMES_SHOWN ? ` and ${names.length - NAMES_SHOWN} more` : '';
	// Real names hold no markup, so nothing is lost by making sure of it.
	const shown = names
		.slice(0, NAMES_SHOWN)
		.map((name) => oneLine(name).replace(/[^\w.:/+#-]/g, '?'));
	return [`${kind} ${shown.join(', ')}${more}`];
}

export function summarizeScan(matches: Matches, scannedAt: string | null): string {
	if (matches.matched === null) return 'The scan is still queued, so nothing is known yet.';
	const rules = matches.yara_match_details ?? [];
	const names = rules.filter(isPublic).map(({ rule_name }) => rule_name);
	const hidden = rules.length - names.length + (matches.masked_match_count ?? 0);
	const found = [
		...named('YARA', names),
		...(hidden > 0 ? [counted(hidden, 'non-public YARA rule')] : []),
		...named('ClamAV', matches.clamav_matches ?? []),
	];
	const when = scannedAt ? ` in the scan of ${scannedAt.slice(0, 10)}` : '';
	const unchecked = matches.clamav_matches === null ? ' ClamAV was not run.' : '';
	return found.length > 0
		? `Matched${when}: ${found.join('; ')}.${unchecked}`
		: `Nothing matched${when}, which does not rule out a threat.${unchecked}`;
}
