import type { IDataObject } from 'n8n-workflow';

import { distinct, distinctBy } from '../../shared/base/distinct';
import { toErrorJson, type Failure } from '../../shared/base/failure';
import { VERDICTS, worstOf, type Verdict } from './assessment';
import { moreUrgent, NO_CONNECTION, type Connection } from './direction';
import type { SearchIn } from './evidence';
import { caveatOf, isComplete, sightingsOf, type Report, type Unchecked } from './report';
import { scopeOf, summaryMessages, tallyOf, type VerdictCounts } from './summaryMessage';

/** The most entries in `not_listed`, in `false_positives` and in `unchecked`. */
const MAX_LISTED_VALUES = 1000;

export type Summary = IDataObject & {
	verdict: Verdict | 'no_indicators';
	found: boolean;
	complete: boolean;
};

/** One answer for an alert or a mail, of the same shape whatever it held. */
export function summarize(
	allReports: Report[],
	unanswered: Failure[],
	unopened: Unchecked[],
	searchIn: SearchIn,
): Summary & { counts: VerdictCounts } {
	const reports = distinctBy(allReports, ({ result, unchecked }) => result.indicator ?? unchecked);
	const subjectOf = ({ details, description }: Failure): unknown =>
		details.indicator ?? details.value ?? description;
	const failed = distinctBy(unanswered, subjectOf);
	const failures = [...failed, ...reports.flatMap((report) => report.failures)];
	const unchecked = distinct([...unopened, ...reports.map((report) => report.unchecked)]);
	const withVerdict = (verdict: Verdict): Report[] =>
		reports.filter(({ result }) => result.verdict === verdict);
	const valuesWith = (verdict: Verdict): Array<string | null> =>
		withVerdict(verdict)
			.slice(0, MAX_LISTED_VALUES)
			.map(({ result }) => result.indicator);
	const counts = { failed: failed.length } as VerdictCounts;
	for (const verdict of VERDICTS) counts[verdict] = withVerdict(verdict).length;
	const verdict = worstOf(VERDICTS.filter((some) => counts[some] > 0)) ?? 'no_indicators';

	const [listed, related] = [withVerdict('listed'), withVerdict('related')];
	// A rewritten link and its target are one hit, which names the target.
	const listedHits = distinctBy(listed, ({ subject }) => subject);
	const relatedHits = distinctBy(related, ({ subject }) => subject);
	const findings = reports.flatMap((report) => report.findings);
	const sources = distinct(findings.map(({ source }) => source));
	const caveat = caveatOf(reports);
	const scopes = reports.flatMap(({ findings, isPastBudget }) =>
		findings.map(({ source }) => scopeOf(source, isPastBudget ? 'fullExport' : searchIn)),
	);
	const { direction, asset } = listed
		.map(({ result }): Connection => result)
		.reduce(moreUrgent, NO_CONNECTION);
	return {
		verdict,
		found: verdict === 'listed',
		complete: failures.length + unchecked.length === 0 && reports.every(isComplete),
		direction,
		asset,
		...summaryMessages({
			verdict,
			tally: tallyOf({ ...counts, listed: listedHits.length, related: relatedHits.length }),
			hits: [...listedHits, ...relatedHits],
			unchecked,
			failures,
			caveat,
			asked: distinct(scopes),
		}),
		counts,
		...sightingsOf(listed.flatMap(({ hits }) => hits)),
		listed_by: distinct(listed.flatMap(({ result }) => result.listed_by)),
		sources: sources.map(({ key }) => key),
		listed: listed.map(({ result }) => result),
		related: related.map(({ result }) => result),
		not_listed: valuesWith('not_listed'),
		false_positives: valuesWith('false_positive'),
		unchecked: unchecked.slice(0, MAX_LISTED_VALUES),
		errors: failures.map(toErrorJson),
		caveat,
	};
}
