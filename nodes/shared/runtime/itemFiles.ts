import type { IBinaryData } from 'n8n-workflow';

import { excerpt, type Failure } from '../base/failure';
import { badInput } from '../fields/field';
import { INPUT_FIELD } from '../fields/fileFields';
import { COMBINED_FILES_KEY } from '../base/combinedFiles';
import { formatBytes } from '../base/limits';
import { isRecord } from '../base/records';
import { inSlices, SLICE_BYTES } from '../base/slices';
import type { Context, InputItem } from './operation';

export interface InputFile {
	fileName: string;
	size: number;
	load: () => Promise<Buffer>;
	/** From the start on each call. Only n8n's file and object stores spare loading it whole. */
	stream: () => Promise<AsyncIterable<Buffer>>;
}

function refusal(fault: string, description: string): Failure {
	return badInput(INPUT_FIELD.displayName, 'binaryPropertyName', fault, description);
}

export function binaryFieldsOf({ data: { json, binary } }: InputItem): string[] {
	const combined = json[COMBINED_FILES_KEY];
	return Object.keys({ ...binary, ...(isRecord(combined) && combined) });
}

/** The fields that a user named, where `*` stands for all. An item without any file is a mistake. */
export function namedBinaryFields(names: string[], item: InputItem): string[] {
	const fields = names.includes('*') ? binaryFieldsOf(item) : names;
	if (fields.length > 0) return fields;
	throw refusal(
		'finds no file on the item',
		'Check that the node before this one passes a file on. A form leaves out a file that is empty.',
	);
}

function fileAt(item: InputItem, path: string): IBinaryData | undefined {
	try {
		const file = item.assertBinaryData(path);
		// n8n also finds `constructor`.
		return isRecord(file) && typeof (file.id ?? file.data) === 'string' ? file : undefined;
	} catch {
		return undefined;
	}
}

/** A file of the input item with its stored size, not yet loaded. */
export async function findFile({ item, helpers }: Context, field: string): Promise<InputFile> {
	for (const path of [field, `${COMBINED_FILES_KEY}[${JSON.stringify(field)}]`]) {
		const file = fileAt(item, path);
		if (!file) continue;
		const size = file.id
			? (await helpers.getBinaryMetadata(file.id)).fileSize
			: Buffer.byteLength(file.data, 'base64');
		const load = (): Promise<Buffer> => item.getBinaryDataBuffer(path);
		const stream: InputFile['stream'] = async () =>
			inSlices(file.id ? await helpers.getBinaryStream(file.id, SLICE_BYTES) : [await load()]);
		return { fileName: file.fileName || field, size, load, stream };
	}
	throw refusal(
		'names a binary field that the item does not have',
		`There is no "${excerpt(field)}". The item has: ${excerpt(binaryFieldsOf(item).join(', ')) || 'none'}.`,
	);
}

export function findFiles(context: Context, fields: string[]): Promise<InputFile[]> {
	return Promise.all(fields.map((field) => findFile(context, field)));
}

/** A failed upload leaves an empty file, which must not pass as one that was read. */
export function requireContent(files: InputFile[]): void {
	if (files.some(({ size }) => size > 0)) return;
	throw refusal('names an empty file', `"${excerpt(files[0].fileName)}" has no content.`);
}

/** One file that must have content and fit a limit. */
export async function inputFile(
	context: Context,
	field: string,
	maxBytes: number,
): Promise<InputFile> {
	const file = await findFile(context, field);
	requireContent([file]);
	if (file.size <= maxBytes) return file;
	throw refusal(
		`names a file over the limit of ${formatBytes(maxBytes)}`,
		`"${excerpt(file.fileName)}" has ${file.size} bytes.`,
	);
}
