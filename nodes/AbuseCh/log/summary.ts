import { counted, formatCount } from '../../shared/base/limits';
import { classify } from '../../shared/indicators/parse/classify';
import type { Table } from '../../shared/report/document';
import { quoted } from '../../shared/report/line';
import { moreUrgent, NO_CONNECTION, type Connection } from '../verdict/direction';
import type { EvidenceSource, SearchIn } from '../verdict/evidence';
import type { Report } from '../verdict/report';
import type { Summary } from '../verdict/summary';
import { scopeOf, summaryMessages } from '../verdict/summaryMessage';
import { shown, type LineHit, type ShownHit } from './hits';
import type { LogSearch } from './logSearch';
import { excerptOf } from './matches';

const MAX_SHOWN = 1000;
const MAX_NAMED_LINES = 3;
const TABLE_CELL_LENGTH = 500;

interface Searched {
	sources: EvidenceSource[];
	searchIn: SearchIn;
	caveat: string | null;
}

/** One indicator's hits in one file, which the message gives in one line. */
interface HitGroup {
	report: Report;
	file: string;
	firstLines: number[];
	count: number;
	connection: Connection;
}

/** Counts every hit of one verdict, and keeps only the first. */
export class HitTally {
	count = 0;
	connection = NO_CONNECTION;
	readonly first: ShownHit[] = [];
	readonly groups = new Map<string, HitGroup>();

	add(hit: LineHit): void {
		const { report, match } = hit;
		if (++this.count <= MAX_SHOWN) this.first.push(shown(hit));
		this.connection = moreUrgent(this.connection, hit);
		const key = `${report.subject} ${match.file}`;
		const group = this.groups.get(key) ?? {
			report,
			file: match.file,
			firstLines: [],
			count: 0,
			connection: NO_CONNECTION,
		};
		if (this.groups.size < MAX_SHOWN) this.groups.set(key, group);
		if (++group.count <= MAX_NAMED_LINES) group.firstLines.push(match.lineNumber);
		group.connection = moreUrgent(group.connection, hit);
	}
}

function withPlace({ report, file, firstLines, count, connection }: HitGroup): Report {
	const others = count - firstLines.length;
	const lines = `${count === 1 ? 'line' : 'lines'} ${firstLines.join(', ')}`;
	const place = `${lines}${others > 0 ? ` and ${formatCount(others)} more` : ''} of ${file}`;
	return { ...report, result: { ...report.result, ...connection, found_in: [place] } };
}

/** The lines themselves, for a reply page or a mail. */
function tableOf(hits: ShownHit[], key: string): Table {
	return {
		title: 'Lines',
		columns: [
			{ heading: 'File' },
			{ heading: 'Line', isNumber: true },
			{ heading: 'Indicator', breaks: true },
			// An excerpt has an ellipsis at either end.
			{ heading: 'Text', breaks: true, maxLength: TABLE_CELL_LENGTH + 2 },
		],
		rows: hits.map(({ file, line_number, line, indicator }) => [
			quoted(file),
			[`${line_number}`],
			quoted(indicator),
			quoted(excerptOf(line, classify(indicator) ?? { value: indicator }, TABLE_CELL_LENGTH)),
		]),
		restIn: `in the output's "${key}"`,
	};
}

export function summarize(
	{ listed, related }: Record<'listed' | 'related', HitTally>,
	{ unchecked, linesRead }: LogSearch,
	{ sources, searchIn, caveat }: Searched,
): Summary {
	const withoutHit =
		unchecked.length > 0 ? 'incomplete' : linesRead > 0 ? 'not_listed' : 'no_indicators';
	const verdict = listed.count > 0 ? 'listed' : related.count > 0 ? 'related' : withoutHit;
	const others = related.count > 0 ? `, and ${formatCount(related.count)} related` : '';
	return {
		verdict,
		found: listed.count > 0,
		complete: unchecked.length === 0 && caveat === null,
		...listed.connection,
		unchecked,
		lines_read: linesRead,
		hit_count: listed.count,
		related_count: related.count,
		...summaryMessages({
			verdict,
			tally: `${counted(listed.count, 'hit')} in ${counted(linesRead, 'line')}${others}.`,
			hits: [...listed.groups.values(), ...related.groups.values()].map(withPlace),
			unchecked,
			failures: [],
			tables: [
				listed.count > 0 ? tableOf(listed.first, 'hits') : tableOf(related.first, 'related'),
			],
			caveat,
			asked: sources.map((source) => scopeOf(source, searchIn)),
		}),
		sources: sources.map(({ key }) => key),
		caveat,
		hits: listed.first,
		related: related.first,
	};
}
