import { memoized } from '../../shared/base/memoized';
import { Occurrences, type Extraction } from '../../shared/indicators/extract/occurrences';
import type { Observable } from '../../shared/indicators/extract/records/observable';
import type { RecordText } from '../../shared/indicators/extract/records/recordSplitter';
import { namedCells } from '../../shared/indicators/extract/records/tables';
import { scan } from '../../shared/indicators/extract/scan';
import type { TextReader } from '../../shared/indicators/extract/scanInTurns';
import { countLineBreaks, placeOf } from './matches';

/** The separators that a URL may hold too. Any other ends it anyway. */
const SEPARATORS = [';', ',', '|', '^'];
/** A quoted value, or else all that a URL could take from its first slash on. */
const QUOTED_OR_LINK = /"[^"]*"|(?::\/|[.\]][\w:-]{1,69})\/[^\s"]*/g;

/**
 * Without a header, a sign in a URL may open the next cell. Hunt sends nothing, so it can afford to
 * read the line as cut by each of them too.
 */
function cutsOf(line: string): string[] {
	const opensWithLink = /^[^\s/]*\//.test(line);
	return SEPARATORS.filter((sign) => opensWithLink || line.indexOf(sign) < line.lastIndexOf(sign))
		.map((sign) =>
			line.replace(QUOTED_OR_LINK, (text) =>
				text[0] === '"' ? text : text.replaceAll(sign, '\t'),
			),
		)
		.filter((cut) => cut !== line);
}

/** The lines, from 0, on which each value stands in a text. */
function linesByValue(text: string): Map<string, number[]> {
	const byValue = new Map<string, number[]>();
	for (const [at, line] of text.split('\n').entries())
		for (const { value } of scan(line, false))
			byValue.set(value, [...(byValue.get(value) ?? []), at]);
	return byValue;
}

/** What Look Up finds in a record, by the line of the record that it stands on, from 0. */
export function indicatorsByLine(record: RecordText, reader: TextReader): Map<number, Extraction> {
	const { text, headers } = record;
	const byLine = new Map<number, Occurrences>();
	const add = (indicator: Observable, line: number): void => {
		const occurrences = byLine.get(line) ?? new Occurrences(Infinity);
		byLine.set(line, occurrences);
		occurrences.add(indicator);
	};
	const linesIn = memoized(linesByValue);
	for (const [indicator, start, end] of reader.readRecords(text, [{ ...record, start: 0 }])) {
		if (!indicator) continue;
		const [first, stretch] = [countLineBreaks(text.slice(0, start)), text.slice(start, end)];
		// A pair, or a value in a notation that spans lines, stands where its host does.
		const lines = stretch.includes('\n')
			? (linesIn(stretch).get(indicator.value) ?? [
					countLineBreaks(stretch.slice(0, placeOf(indicator, stretch) + 1)),
				])
			: [0];
		for (const line of lines) add(indicator, first + line);
	}
	const cuts = text.includes('\n') || namedCells(text, headers) ? [] : cutsOf(text);
	// What the uncut line gives has been taken, or its record has ruled it out.
	const known = new Set(cuts.length > 0 ? scan(text, false).map(({ value }) => value) : []);
	for (const indicator of cuts.flatMap((cut) => scan(cut, false)))
		if (!known.has(indicator.value)) add(indicator, 0);
	const lines = [...byLine].sort(([a], [b]) => a - b);
	return new Map(lines.map(([line, occurrences]) => [line, occurrences.toExtraction()]));
}
