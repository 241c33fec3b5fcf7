import { distinct } from '../../../shared/base/distinct';
import { MAX_RESULTS } from '../../../shared/base/limits';
import { inSlices } from '../../../shared/base/slices';
import { extractFromFiles } from '../../../shared/files/extractFromFiles';
import type { StreamedFile } from '../../../shared/files/fileReading';
import { passwordsInItem } from '../../../shared/files/passwordsInItem';
import {
	binaryFieldsOf,
	findFiles,
	namedBinaryFields,
	requireContent,
} from '../../../shared/runtime/itemFiles';
import type { Context } from '../../../shared/runtime/operation';
import { extracted, merged, type Candidates } from './candidates';
import { inContent, inText, type SourceSettings } from './content';
import { SOURCE } from './fields';
import { missingMailParts } from './missingMailParts';
import { inFields, inValue } from './values';
import { withoutWebhookDetails } from './webhookItem';

interface SourceInput {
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

/** The indicators of a Source outside of files, and the binary fields that belong to it. */
type Reader = (
	input: SourceInput,
	settings: SourceSettings,
	context: Context,
) => Promise<{ found?: Candidates; fields?: string[] }>;

const READERS: Record<string, Reader> = {
	value: async ({ value }, settings) => ({ found: await inValue(value, settings) }),
	field: async ({ fieldName = '' }, settings, context) => ({
		found: await inFields(fieldName, settings, context),
	}),
	text: async ({ text }, settings) => ({ found: await inText(text, settings) }),
	file: ({ binaryPropertyName = [] }, _, { item }) =>
		Promise.resolve({ fields: namedBinaryFields(binaryPropertyName, item) }),
	async item(_, settings, context) {
		const { json, fields } = await withoutWebhookDetails(context);
		return { found: await inContent(json, SOURCE, settings), fields };
	},
};

/** Each file's hash, and the indicators in it at any depth. `passwords` are the user's own. */
async function inFiles(
	files: StreamedFile[],
	{ client, cancelSignal, item }: Context,
	passwords: string[] = [],
): Promise<Candidates> {
	const offered = passwordsInItem(item.data.json);
	const withOffers = files.map((file) => ({ ...file, passwords: file.passwords ?? offered }));
	const settings = { limit: MAX_RESULTS, signal: cancelSignal, passwords };
	// n8n's signal gives no reason that a user could read.
	const extraction = await client.session
		.withFileInMemory(() => extractFromFiles(withOffers, settings))
		.finally(() => client.session.signal.throwIfCancelled());
	extraction.warnings.forEach(client.warn);
	return extracted(extraction);
}

/** What the chosen Source holds for one input item. */
export async function read(input: SourceInput, context: Context): Promise<Candidates> {
	const { source, options } = input;
	const attached: StreamedFile[] = [];
	const onAttachment: SourceSettings['onAttachment'] = (fileName, content, passwords) => {
		const stream: StreamedFile['stream'] = () => Promise.resolve(inSlices([content]));
		attached.push({ fileName, size: content.length, stream, passwords });
	};
	const unseen = new Set<string>();
	const onDrawing = (path: string): unknown => unseen.add(`${path || 'text'} > drawing`);
	const settings = { ...options, onAttachment, onDrawing };
	const { found, fields = [] } = await READERS[source](input, settings, context);
	// Whole Item has all files anyway, but for a raw body that is none.
	const included = options.includeFiles && source !== 'item' ? binaryFieldsOf(context.item) : [];
	const own = await findFiles(context, distinct([...fields, ...included]));
	if (source === 'file') requireContent(own);
	const files = [...own, ...attached];
	const inThem = files.length > 0 ? await inFiles(files, context, options.passwords) : undefined;
	const candidates = found && !inThem ? found : merged(...distinct([found, inThem]));
	for (const part of source === 'item' ? missingMailParts(context.item.data.json, files) : []) {
		context.hint(part.advice);
		unseen.add(part.name);
	}
	if (unseen.size === 0) return candidates;
	const missing = [...unseen].map((name) => ({ name, reason: 'unsupported' as const }));
	return { ...candidates, unchecked: [...(candidates.unchecked ?? []), ...missing] };
}
