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

/** A bar's length, from 0 to 1. Only HTML draws it. */
export type Cell<Text = Line> = Text | { bar: number };

export interface Table<Text = Line> {
	title: string;
	columns: Column[];
	rows: Array<Array<Cell<Text>>>;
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

/** How one markup lays out the blocks of a document, whose lines are written already. */
export interface Layout {
	title(text: string): string;
	opening(headline: string, lead: string[], tone: Tone): string;
	bullets(lines: string[]): string;
	table(table: Table<string>): string;
	note(text: string): string;
	join(blocks: string[]): string;
}
