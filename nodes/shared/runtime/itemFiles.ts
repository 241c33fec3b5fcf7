import type { IBinaryData, IExecuteSingleFunctions } from 'n8n-workflow';

import { excerpt } from '../failure';
import { formatBytes } from '../limits';
import { badInput, someText, textField } from '../fields/field';

export const INPUT_FIELD = {
	displayName: 'Input Data Field Name',
	default: 'data',
	placeholder: 'e.g. data',
};

export const outputBinaryField = textField(
	{
		displayName: 'Output Data Field Name',
		default: 'data',
		description: 'The binary field to put the file in',
	},
	someText,
);

export interface InputFile {
	fileName: string;
	load: () => Promise<Buffer>;
}

function refusal(fault: string, description: string): Error {
	return badInput(INPUT_FIELD.displayName, 'binaryPropertyName', fault, description);
}

export function binaryFieldsOf(host: IExecuteSingleFunctions): string[] {
	return Object.keys(host.getInputData().binary ?? {});
}

function binaryIn(host: IExecuteSingleFunctions, field: string): IBinaryData {
	try {
		return host.helpers.assertBinaryData(field);
	} catch {
		const present = excerpt(binaryFieldsOf(host).join(', ')) || 'none';
		throw refusal(
			'names a binary field that the item does not have',
			`There is no "${excerpt(field)}". The item has: ${present}.`,
		);
	}
}

/** Checks a file of the input item by its stored size, without loading it. */
export async function inputFile(
	host: IExecuteSingleFunctions,
	field: string,
	maxBytes: number,
): Promise<InputFile> {
	const { id, data, fileName } = binaryIn(host, field);
	const size = id
		? (await host.helpers.getBinaryMetadata(id)).fileSize
		: Buffer.byteLength(data, 'base64');
	const name = fileName || field;
	if (size === 0) throw refusal('names an empty file', `"${excerpt(name)}" has no content.`);
	if (size > maxBytes) {
		throw refusal(
			`names a file over the limit of ${formatBytes(maxBytes)}`,
			`"${excerpt(name)}" has ${size} bytes.`,
		);
	}
	return { fileName: name, load: () => host.helpers.getBinaryDataBuffer(field) };
}
