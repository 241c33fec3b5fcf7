import { memoized } from '../../shared/base/memoized';
import { classify, type Indicator } from '../../shared/indicators/parse/classify';
import type { InputFile } from '../../shared/runtime/itemFiles';
import type { Checker } from '../verdict/checker';
import type { Report } from '../verdict/report';
import type { Candidate, LogSearch } from './logSearch';

const MAX_LINE_LENGTH = 1000;
/** A log holds the same few listed values again and again. */
const MAX_REMEMBERED = 1000;

/** One listed value on one line. */
export interface LineHit {
	candidate: Candidate;
	report: Report;
}

export type ShownHit = {
	file: string;
	line_number: number;
	line: string;
	indicator: string;
	malware: string[];
	confidence_level: number | null;
	link: string | null;
};

/** Of a long line, the part around the indicator. */
function excerptOf(line: string, indicator: string): string {
	if (line.length <= MAX_LINE_LENGTH) return line;
	// A link may be written with escapes or in separate fields, where only its host stands whole.
	const host = classify(indicator)?.host ?? indicator;
	const lowerLine = line.toLowerCase();
	const whole = lowerLine.indexOf(indicator.toLowerCase());
	const place = whole < 0 ? lowerLine.indexOf(host) : whole;
	const start = Math.max(0, Math.min(place - MAX_LINE_LENGTH / 2, line.length - MAX_LINE_LENGTH));
	const end = start + MAX_LINE_LENGTH;
	return `${start > 0 ? '…' : ''}${line.slice(start, end)}${end < line.length ? '…' : ''}`;
}

export function shown({ candidate, report: { result, hits, subject } }: LineHit): ShownHit {
	return {
		file: candidate.file,
		line_number: candidate.number,
		// A slice would keep its whole block of the log alive.
		line: structuredClone(excerptOf(candidate.text, subject)),
		indicator: subject,
		malware: result.malware,
		confidence_level: result.confidence_level,
		link: hits.find(({ link }) => link)?.link ?? null,
	};
}

/** The hits in the order of the files and their lines. */
export async function* hitsIn(
	files: InputFile[],
	search: LogSearch,
	checker: Checker,
): AsyncGenerator<LineHit> {
	const check = memoized(async (indicator: string) => {
		const report = await checker.check({
			indicator: JSON.parse(indicator) as Indicator,
			foundIn: [],
		});
		return report.result.found ? report : undefined;
	}, MAX_REMEMBERED);
	for (const file of files) {
		// A link, its target and its domain may all be listed by one record, and are then one hit.
		const recordsOnLine = new Set<string>();
		let last: Candidate | undefined;
		for await (const candidate of search.candidatesIn(file.fileName, await file.stream())) {
			if (candidate.number !== last?.number || candidate.file !== last.file) recordsOnLine.clear();
			last = candidate;
			for (const { indicator } of candidate.occurrences) {
				const report = await check(JSON.stringify(indicator));
				const known = recordsOnLine.size;
				for (const { link, id } of report?.hits ?? []) recordsOnLine.add(link ?? id);
				if (report && recordsOnLine.size > known) yield { candidate, report };
			}
		}
	}
}
