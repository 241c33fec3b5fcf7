import type { ItemSettings } from '../../../shared/indicators/extract/item';
import type { Context } from '../../../shared/runtime/operation';
import type { Candidates } from './candidates';
import { inJson, inText } from './content';
import { inNamedFiles, withFiles } from './files';
import { inFields, inValue } from './values';
import { withParsedRawBody } from './webhookItem';

export interface SourceInput {
	source: string;
	value?: unknown;
	fieldName?: string;
	text?: unknown;
	binaryPropertyName?: string[];
}

export type ReadSettings = ItemSettings & { skipInvalid?: boolean };

type Read = (input: SourceInput, settings: ReadSettings, context: Context) => Promise<Candidates>;

const READERS: Record<string, Read> = {
	value: ({ value }, settings) => inValue(value, settings),
	field: ({ fieldName = '' }, settings, context) => inFields(fieldName, settings, context),
	text: ({ text }, settings, context) =>
		withFiles((all) => inText(text, all), [], settings, context),
	async item(_, settings, context) {
		const { json, fields } = await withParsedRawBody(context);
		return await withFiles((all) => inJson(json, all), fields, settings, context);
	},
	file: ({ binaryPropertyName = [] }, settings, context) =>
		inNamedFiles(binaryPropertyName, settings, context),
};

/** What the chosen Source holds for one input item. */
export const readSource: Read = (input, settings, context) =>
	READERS[input.source](input, settings, context);
