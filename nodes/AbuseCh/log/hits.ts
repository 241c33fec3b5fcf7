import { memoized } from '../../shared/base/memoized';
import { nextTurn, turnIsOver } from '../../shared/base/turns';
import type { Observable } from '../../shared/indicators/extract/records/observable';
import type { InputFile } from '../../shared/runtime/itemFiles';
import type { Checker } from '../verdict/checker';
import type { Connection } from '../verdict/direction';
import { sightingsOf, type Report } from '../verdict/report';
import type { LogSearch } from './logSearch';
import type { LineMatch } from './matches';

/** A log holds the same few listed values again and again. */
const MAX_REMEMBERED = 1000;
/** These are about another value, and a shared host would make a great many lines related. */
const ABOUT_NEIGHBOURS = ['same_host', 'parent_domain', 'subdomain'];

/** One value on one line that is listed, or whose own record only makes it related. */
export interface LineHit extends Connection {
	match: LineMatch;
	report: Report;
}

export type ShownHit = Connection & {
	file: string;
	line_number: number;
	line: string;
	indicator: string;
	reason?: string;
	malware: string[];
	confidence_level: number | null;
	link: string | null;
};

export function shown({ match, report, direction, asset }: LineHit): ShownHit {
	const { malware, confidence_level } = sightingsOf(report.hits);
	const { reason } = report.result;
	return {
		file: match.file,
		line_number: match.lineNumber,
		line: match.line,
		indicator: report.subject,
		...(reason && { reason }),
		direction,
		asset,
		malware,
		confidence_level,
		link: report.hits.find(({ link }) => link)?.link ?? null,
	};
}

function isWanted({ result: { verdict, reason } }: Report): boolean {
	return verdict === 'listed' || (verdict === 'related' && !ABOUT_NEIGHBOURS.includes(`${reason}`));
}

/** Gives `take` the hits in the order of the files and their lines. */
export async function forEachHit(
	files: InputFile[],
	search: LogSearch,
	checker: Checker,
	take: (hit: LineHit) => void,
): Promise<void> {
	const check = memoized(
		(indicator: string) =>
			checker.check({ indicator: JSON.parse(indicator) as Observable, foundIn: [] }),
		MAX_REMEMBERED,
	);
	for (const file of files) {
		// A link, its target and its domain may all be listed by one record, and are then one hit.
		const recordsOnLine = new Set<string>();
		let last: LineMatch | undefined;
		for await (const matches of search.matchesIn(file.fileName, await file.stream())) {
			for (const match of matches) {
				if (turnIsOver()) await nextTurn();
				if (match.lineNumber !== last?.lineNumber || match.file !== last.file)
					recordsOnLine.clear();
				last = match;
				// Many assets call one host, and the verdict is the same for all.
				const { asset = null, ...indicator } = match.indicator;
				const report = await check(JSON.stringify(indicator));
				if (!isWanted(report)) continue;
				const { verdict, direction } = report.result;
				const known = recordsOnLine.size;
				for (const { link, id } of report.hits) recordsOnLine.add(`${verdict} ${link ?? id}`);
				if (recordsOnLine.size > known) take({ match, report, direction, asset });
			}
		}
	}
}
