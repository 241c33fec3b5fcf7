import { digestOf } from '../../../shared/base/digest';
import { MAX_RESULTS } from '../../../shared/base/limits';
import { inSlices } from '../../../shared/base/slices';
import type { FileExtraction } from '../../../shared/files/collected';
import { extractFromFiles } from '../../../shared/files/extractFromFiles';
import type { InputFile } from '../../../shared/files/fileReading';
import { MAX_FILE_BYTES } from '../../../shared/files/limits';
import { extractFromMailFile } from '../../../shared/files/mailFile';
import type { ScanSettings } from '../../../shared/indicators/extract/scan';
import type { TextSettings } from '../../../shared/indicators/extract/text';
import {
	binaryFieldsOf,
	findFile,
	findFiles,
	inputFile,
	namedBinaryFields,
	requireContent,
} from '../../../shared/runtime/itemFiles';
import type { Context } from '../../../shared/runtime/operation';
import { extracted, merged, type Candidates } from './candidates';

async function opened(
	{ client }: Context,
	open: () => Promise<FileExtraction>,
): Promise<Candidates> {
	// n8n's signal gives no reason that a user could read.
	const extraction = await client.session
		.withFileInMemory(open)
		.finally(() => client.session.signal.throwIfCancelled());
	extraction.warnings.forEach(client.warn);
	return extracted(extraction);
}

/** Each file's hash, and the indicators in it at any depth. */
async function inFiles(
	files: InputFile[],
	{ pairs }: ScanSettings,
	context: Context,
): Promise<Candidates> {
	const settings = { limit: MAX_RESULTS, pairs, signal: context.cancelSignal };
	return await opened(context, () => extractFromFiles(files, settings));
}

export async function inNamedFiles(
	names: string[],
	settings: ScanSettings,
	context: Context,
): Promise<Candidates> {
	const files = await findFiles(context, namedBinaryFields(names, context.item));
	requireContent(files);
	return await inFiles(files, settings, context);
}

/** What `readTexts` finds, and what is in these files and in the attachments of pasted mails. */
export async function withFiles<Settings extends TextSettings>(
	readTexts: (settings: Settings) => Promise<Candidates>,
	fields: string[],
	settings: Settings,
	context: Context,
): Promise<Candidates> {
	const attachments: InputFile[] = [];
	const onAttachment = (fileName: string, content: Buffer): void => {
		const stream: InputFile['stream'] = () => Promise.resolve(inSlices([content]));
		attachments.push({ fileName, size: content.length, stream });
	};
	const texts = await readTexts({ ...settings, onAttachment });
	const files = [...(await findFiles(context, fields)), ...attachments];
	if (files.length === 0) return texts;
	return merged(texts, await inFiles(files, settings, context));
}

export async function inMailFile(field: string, context: Context): Promise<Candidates> {
	const file = await inputFile(context, field, MAX_FILE_BYTES);
	const settings = { limit: MAX_RESULTS, signal: context.cancelSignal };
	return await opened(context, () => extractFromMailFile(file, settings));
}

/** The SHA256 of each file on the item. An empty file says nothing, and is left out. */
export async function hashesOfFiles(context: Context): Promise<Candidates> {
	const hashOf = async (field: string): Promise<Candidates['entries']> => {
		const { fileName, size, stream } = await findFile(context, field);
		if (size === 0) return [];
		const { hash: value } = await context.client.session.withFileInMemory(async () =>
			digestOf(await stream()),
		);
		return [{ indicator: { type: 'sha256', value }, foundIn: [fileName] }];
	};
	const hashes = binaryFieldsOf(context.item).map((field) => context.attempt(() => hashOf(field)));
	return merged({ entries: (await Promise.all(hashes)).flat(), isList: true });
}
