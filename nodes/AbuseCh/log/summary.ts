import type { IDataObject } from 'n8n-workflow';

import { formatCount } from '../../shared/base/limits';
import type { Table } from '../../shared/report/document';
import { quoted } from '../../shared/report/line';
import type { EvidenceSource, SearchIn } from '../verdict/evidence';
import type { Report } from '../verdict/report';
import { summaryMessages } from '../verdict/summaryMessage';
import { shown, type LineHit, type ShownHit } from './hits';
import type { LogSearch } from './logSearch';

const MAX_HITS = 1000;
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
}

const counted = (count: number, noun: string): string =>
	`${formatCount(count)} ${noun}${count === 1 ? '' : 's'}`;

function withPlace({ report, file, firstLines, count }: HitGroup): Report {
	const others = count - firstLines.length;
	const lines = `${count === 1 ? 'line' : 'lines'} ${firstLines.join(', ')}`;
	const place = `${lines}${others > 0 ? ` and ${formatCount(others)} more` : ''} of ${file}`;
	return { ...report, result: { ...report.result, found_in: [place] } };
}

/** The lines themselves, for a reply page or a mail. */
function tableOf(hits: ShownHit[]): Table {
	return {
		title: 'Lines',
		columns: [
			{ heading: 'File' },
			{ heading: 'Line', isNumber: true },
			{ heading: 'Text', breaks: true, maxLength: TABLE_CELL_LENGTH },
		],
		rows: hits.map(({ file, line_number, line }) => [
			quoted(file),
			[`${line_number}`],
			quoted(line),
		]),
		restIn: `in the output's "hits"`,
	};
}

/** Counts every hit, and keeps only the first. */
export async function summarize(
	allHits: AsyncIterable<LineHit>,
	search: LogSearch,
	{ sources, searchIn, caveat }: Searched,
): Promise<IDataObject> {
	const hits: ShownHit[] = [];
	const groups = new Map<string, HitGroup>();
	let hitCount = 0;
	for await (const hit of allHits) {
		const { report, candidate } = hit;
		if (++hitCount <= MAX_HITS) hits.push(shown(hit));
		const key = `${report.subject} ${candidate.file}`;
		const group = groups.get(key) ?? { report, file: candidate.file, firstLines: [], count: 0 };
		if (groups.size < MAX_HITS) groups.set(key, group);
		if (++group.count <= MAX_NAMED_LINES) group.firstLines.push(candidate.number);
	}
	const { unchecked, linesRead } = search;
	const withoutHit =
		unchecked.length > 0 ? 'incomplete' : linesRead > 0 ? 'not_listed' : 'no_indicators';
	const verdict = hitCount > 0 ? 'listed' : withoutHit;
	const messages = summaryMessages({
		verdict,
		tally: `${counted(hitCount, 'hit')} in ${counted(linesRead, 'line')}.`,
		hits: [...groups.values()].map(withPlace),
		unchecked,
		failures: [],
		tables: [tableOf(hits)],
		caveat,
		asked: sources.map((source) => `${source.name}, ${source.scope(searchIn)}`),
	});
	return {
		verdict,
		found: hitCount > 0,
		complete: unchecked.length === 0 && caveat === null,
		unchecked,
		lines_read: linesRead,
		hit_count: hitCount,
		...messages,
		sources: sources.map(({ key }) => key),
		caveat,
		hits,
	};
}
