import { distinct } from '../../../shared/base/distinct';
import type { StreamedFile } from '../../../shared/files/fileReading';
import type { TextSettings } from '../../../shared/indicators/extract/text';
import {
	binaryFieldsOf,
	findFiles,
	namedBinaryFields,
	requireContent,
} from '../../../shared/runtime/itemFiles';
import type { Context } from '../../../shared/runtime/operation';
import { merged, type Candidates } from './candidates';
import { inJson, inText } from './content';
import { attachedFile, inFiles } from './files';
import { missingMailParts } from './missingMailParts';
import { inFields, inValue } from './values';
import { withParsedRawBody } from './webhookItem';

export interface SourceInput {
	source: string;
	value?: unknown;
	fieldName?: string;
	text?: unknown;
	binaryPropertyName?: string[];
	options: {
		skipFields?: string[];
		skipInvalid?: boolean;
		includeFiles?: boolean;
		passwords?: string[];
	};
}

/** The indicators of a Source, and the item's files that belong to it. */
type Reader = (
	input: SourceInput,
	settings: TextSettings & SourceInput['options'],
	context: Context,
) => Promise<{ found?: Candidates; files?: StreamedFile[] }>;

const READERS: Record<string, Reader> = {
	value: async ({ value }, settings) => ({ found: await inValue(value, settings) }),
	field: async ({ fieldName = '' }, settings, context) => ({
		found: await inFields(fieldName, settings, context),
	}),
	text: async ({ text }, settings) => ({ found: await inText(text, settings) }),
	async item(_, settings, context) {
		const { json, fields } = await withParsedRawBody(context);
		return { found: await inJson(json, settings), files: await findFiles(context, fields) };
	},
	async file({ binaryPropertyName = [] }, { includeFiles }, context) {
		const named = namedBinaryFields(binaryPropertyName, context.item);
		const others = includeFiles ? binaryFieldsOf(context.item) : [];
		const files = await findFiles(context, distinct([...named, ...others]));
		requireContent(files);
		return { files };
	},
};

/** What the chosen Source holds for one input item. */
export async function read(input: SourceInput, context: Context): Promise<Candidates> {
	const { source, options } = input;
	const attached: StreamedFile[] = [];
	const settings = {
		...options,
		onAttachment: (...file: Parameters<typeof attachedFile>) =>
			attached.push(attachedFile(...file)),
	};
	const { found, files: ofSource } = await READERS[source](input, settings, context);
	const included = options.includeFiles ? binaryFieldsOf(context.item) : [];
	const files = [...(ofSource ?? (await findFiles(context, included))), ...attached];
	const inThem = files.length > 0 ? await inFiles(files, context, options.passwords) : undefined;
	const candidates = found && !inThem ? found : merged(...distinct([found, inThem]));
	if (source !== 'item') return candidates;
	const missing = missingMailParts(context.item.data.json, files).map(({ name, advice }) => {
		context.hint(advice);
		return { name, reason: 'unsupported' as const };
	});
	return { ...candidates, unchecked: [...(candidates.unchecked ?? []), ...missing] };
}
