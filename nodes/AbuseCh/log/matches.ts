import type { UnreadReason } from '../../shared/files/reader';
import type { Observable } from '../../shared/indicators/extract/records/observable';
import type { TableHeader } from '../../shared/indicators/extract/records/tables';
import type { Indicator } from '../../shared/indicators/parse/classify';

// What n8n and a reading process tell each other about a log.

const MAX_LINE_LENGTH = 1000;

/** A value that may be listed, on its line. */
export interface LineMatch {
	file: string;
	lineNumber: number;
	line: string;
	indicator: Observable;
}

/** What the search of one block of a log hands on to that of the next. */
export interface Carry {
	headers: TableHeader[];
	/** The start of a record that may go on. */
	rest: string;
}

export const NO_CARRY: Carry = { headers: [], rest: '' };

export interface SearchRequest {
	file: string;
	carry: Carry;
	/** Whether the file ends with this input. */
	isLast: boolean;
	wordsVersion: number;
	/** The bits of a `PhraseSet`, sent only to a process that has asked for them. */
	words?: Uint8Array;
}

/** In the file of the request, lines are counted from the start of its carry. */
export type SearchOutput =
	| { kind: 'needsWords' }
	| ({ kind: 'match' } & LineMatch)
	| { kind: 'read'; lines: number; bytes: number }
	| { kind: 'unchecked'; file: string; lineNumber?: number; reason: UnreadReason }
	| { kind: 'carry'; carry: Carry; lines: number };

type Sought = Pick<Indicator, 'value' | 'host'>;

/** Where a text has an indicator, or else its host, as when a link is in two fields. */
export function placeOf({ value, host }: Sought, text: string): number {
	const lowerText = text.toLowerCase();
	const whole = lowerText.indexOf(value.toLowerCase());
	return whole < 0 && host ? lowerText.indexOf(host) : whole;
}

/** Of a long line, the part around the indicator. */
export function excerptOf(line: string, indicator: Sought, length = MAX_LINE_LENGTH): string {
	if (line.length <= length) return line;
	const place = placeOf(indicator, line);
	const start = Math.max(0, Math.min(place - length / 2, line.length - length));
	const end = start + length;
	return `${start > 0 ? '…' : ''}${line.slice(start, end)}${end < line.length ? '…' : ''}`;
}

/** Where to cut a text or its bytes so that it ends with a whole line, or 0. */
export function endOfLastLine(text: string | Buffer): number {
	// A last CR may be the first half of a line break.
	return (
		text.lastIndexOf('\n') + 1 ||
		(text.length > 1 ? text.lastIndexOf('\r', text.length - 2) + 1 : 0)
	);
}

export function countLineBreaks(text: string | Buffer): number {
	let count = 0;
	for (let at = text.indexOf('\n'); at >= 0; at = text.indexOf('\n', at + 1)) count++;
	return count;
}
