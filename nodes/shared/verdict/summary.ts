import type { IDataObject } from 'n8n-workflow';

import { toErrorJson, type Failure } from '../base/failure';
import { toMessages } from './message';
import { VERDICTS, worstOf, type Verdict } from './judge';
import { distinct, highest, type Report } from './report';

export type Counts = Record<Verdict | 'failed', number>;

export type Summary = IDataObject & { found: boolean };

/** Each indicator once, with every place that it stood in. */
function distinctReports(reports: Report[]): Report[] {
	const byIndicator = new Map<string, Report>();
	for (const report of reports) {
		const first = byIndicator.get(report.result.indicator)?.result;
		if (first) first.found_in = distinct([...first.found_in, ...report.result.found_in]);
		else byIndicator.set(report.result.indicator, report);
	}
	return [...byIndicator.values()];
}

function distinctFailures(failures: Failure[]): Failure[] {
	const subjectOf = ({ details, description }: Failure): string | number =>
		details.indicator ?? details.value ?? description;
	return [...new Map(failures.map((failure) => [subjectOf(failure), failure])).values()];
}

/** One answer for an alert or a mail, of the same shape whatever it held. */
export function summarize(allReports: Report[], allFailures: Failure[], asked: string[]): Summary {
	const [reports, failures] = [distinctReports(allReports), distinctFailures(allFailures)];
	const withVerdict = (verdict: Verdict): Report[] =>
		reports.filter(({ result }) => result.verdict === verdict);
	const counts = {
		...Object.fromEntries(VERDICTS.map((verdict) => [verdict, withVerdict(verdict).length])),
		failed: failures.length,
	} as Counts;
	const verdict = worstOf(VERDICTS.filter((some) => counts[some] > 0)) ?? 'no_indicators';
	const [listed, related] = [withVerdict('listed'), withVerdict('related')];
	const results = listed.map(({ result }) => result);
	const caveats = distinct(reports.flatMap((report) => report.caveats));
	return {
		verdict,
		found: verdict === 'listed',
		...toMessages({
			verdict,
			counts,
			hits: [...listed, ...related],
			asked: [...asked, ...caveats],
		}),
		counts,
		malware: distinct(results.flatMap(({ malware }) => malware)),
		confidence_level: highest(results.map(({ confidence_level }) => confidence_level)),
		listed_by: distinct(results.flatMap(({ listed_by }) => listed_by)),
		listed: results,
		related: related.map(({ result }) => result),
		errors: failures.map(toErrorJson),
	};
}
