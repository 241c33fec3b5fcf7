import type { Line } from './line';

export type Tone = 'alarm' | 'warning' | 'neutral';

export interface Column {
	heading: string;
	/** Holds long values. HTML gives each a line of its own, so that the table fits a phone. */
	breaks?: boolean;
	isNumber?: boolean;
	/** Its share of the table's width, where several tables must line up. */
	percent?: number;
	/** How long outside text may be in it, where the usual length is too short. */
	maxLength?: number;
}

export interface Table {
	title: string;
	columns: Column[];
	rows: Line[][];
	/** Says where the rows are that do not fit. Without it, all are shown. */
	restIn?: string;
}

/** A message or a report. Outside text enters it only as a line's `quote`. */
export interface Document {
	title?: Line;
	headline?: string;
	tone?: Tone;
	/** What the reader must know, after the headline. */
	lead?: Line[];
	bullets?: Line[];
	/** How many bullets there would be, where only the first are given. */
	bulletCount?: number;
	/** Those without rows are left out. */
	tables?: Table[];
	footer?: Line[];
}

/** Writes the pieces of a line, and lays out the blocks of a document from written lines. */
export interface Markup {
	/** Gets text that is defanged and on one line. */
	quote(text: string): string;
	link(url: string, label?: string): string;
	bar?(share: number): string;
	title(text: string): string;
	opening(headline: string, lead: string[], tone: Tone): string;
	bullets(lines: string[]): string;
	table(title: string, columns: Column[], rows: string[][]): string;
	note(text: string): string;
	join(blocks: string[]): string;
}
