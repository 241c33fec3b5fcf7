import { excerpt } from '../base/failure';
import { forEachInTurns } from '../base/turns';
import { Occurrences, type Extraction } from '../indicators/extract/occurrences';
import type { Indicator } from '../indicators/parse/classify';
import { FileReading, type ReadingSettings, type StreamedFile } from './fileReading';
import type { IndicatorSearch } from './findIndicators';
import type { FileFinding } from './findings';
import type { UnreadReason } from './reader';

export interface FileExtraction extends Extraction {
	unchecked: Array<{ name: string; reason: UnreadReason }>;
	/** For the user, where a reason alone would mislead. */
	warnings: string[];
}

/** More names would only swell the result. */
const MAX_UNCHECKED = 1000;

/** The hash of each file, the indicators in it at any depth, and what could not be read. */
export async function extractFromFiles(
	files: StreamedFile[],
	{ limit, ...settings }: ReadingSettings & IndicatorSearch,
): Promise<FileExtraction> {
	const job = { path: require.resolve('./findIndicators'), args: { limit } };
	const reading = new FileReading<IndicatorSearch, Indicator>(job, settings);
	const collected = new Occurrences(limit);
	const hashes = new Set<string>();
	/** A part's first reason is the cause, and any others follow from it. */
	const reasons = new Map<string, UnreadReason>();
	function add(finding: FileFinding<Indicator>): void {
		if (finding.kind === 'found') collected.add(finding.found, finding.path);
		else if (finding.kind === 'file') {
			hashes.add(finding.hash);
			collected.add({ type: 'sha256', value: finding.hash }, finding.path);
		} else if (reasons.size < MAX_UNCHECKED && !reasons.has(finding.path))
			reasons.set(finding.path, finding.reason);
	}

	for (const file of files.filter(({ size }) => size > 0)) {
		const path = excerpt(file.fileName);
		for await (const findings of reading.read(file, path)) {
			await forEachInTurns(findings, add);
			if (collected.isFull) break;
		}
		if (collected.isFull) add({ kind: 'unchecked', path, reason: 'too_large' });
	}
	const { occurrences, failures } = collected.toExtraction();
	return {
		occurrences: occurrences.map((occurrence) =>
			hashes.has(occurrence.indicator.value) ? { ...occurrence, isFile: true } : occurrence,
		),
		failures,
		unchecked: [...reasons].map(([name, reason]) => ({ name, reason })),
		warnings: [...reading.warnings],
	};
}
