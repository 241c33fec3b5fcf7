import { Failure } from '../base/failure';
import { formatCount, MAX_RESULTS } from '../base/limits';
import { forEachInTurns } from '../base/turns';
import { Collected, type FileExtraction } from './collected';
import type { Finding } from './findings';
import { FileReading, type FileSettings, type InputFile } from './fileReading';
import { MAX_DEPTH, MAX_PARTS } from './limits';

const notAMail = (): Failure =>
	new Failure(
		'input',
		'The file is not a mail',
		"It must be an .eml file or an Outlook .msg file. The abuse.ch node's Look Up reads other files too.",
	);

const tooComplex = (): Failure =>
	new Failure(
		'input',
		`The mail is too complex to read, or has mails attached more than ${MAX_DEPTH} deep`,
		`It may be damaged, or have more than ${formatCount(MAX_PARTS)} parts or ${formatCount(MAX_RESULTS)} indicators. Save the innermost mail as an .eml file, and check that.`,
	);

/**
 * Source "Mail File" of the ThreatFox node's version 1. It gives no mail's own hash, and leaves the
 * file's name out of `found_in`. Having no verdict `incomplete`, it fails on a mail that it cannot
 * read.
 */
export async function extractFromMailFile(
	file: InputFile,
	settings: FileSettings,
): Promise<FileExtraction> {
	const reading = new FileReading(settings);
	const reports: Finding[][] = [];
	for await (const findings of reading.read(file, '')) reports.push(findings);
	const [warning] = reading.warnings;
	if (warning) throw new Failure('internal', 'The mail could not be opened', warning);

	const findings = reports.flat();
	const mails = new Set(findings.flatMap((found) => (found.kind === 'mail' ? found.hash : [])));
	const collected = new Collected(settings.limit);
	await forEachInTurns(findings, (found) => {
		const isMail = 'hash' in found && mails.has(found.hash);
		if (found.kind === 'file' && found.way === '' && !isMail) throw notAMail();
		if (found.kind === 'unchecked' && isMail && ['too_large', 'damaged'].includes(found.reason))
			throw tooComplex();
		if (found.kind === 'unchecked')
			collected.addUnchecked(found.way || file.fileName, found.reason);
		else if (!isMail) collected.add(found);
	});
	if (collected.isFull) collected.addUnchecked(file.fileName, 'too_large');
	return collected.toExtraction([]);
}
