import { excerpt } from '../base/failure';
import { forEachInTurns } from '../base/turns';
import { Collected, type FileExtraction } from './collected';
import { FileReading, type FileSettings, type InputFile } from './fileReading';

/** The hash of each file, the indicators in it at any depth, and what could not be read. */
export async function extractFromFiles(
	files: InputFile[],
	settings: FileSettings,
): Promise<FileExtraction> {
	const reading = new FileReading(settings);
	const collected = new Collected(settings.limit);
	for (const file of files.filter(({ size }) => size > 0)) {
		const name = excerpt(file.fileName);
		for await (const findings of reading.read(file, name)) {
			await forEachInTurns(findings, (finding) => collected.add(finding));
			if (collected.isFull) break;
		}
		if (collected.isFull) collected.addUnchecked(name, 'too_large');
	}
	return collected.toExtraction(reading.warnings);
}
