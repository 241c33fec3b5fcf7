import type { IDataObject } from 'n8n-workflow';

import { sha256InTurns } from '../../shared/base/digest';
import { Failure } from '../../shared/base/failure';
import {
	badInput,
	describeValue,
	shownWhen,
	someText,
	textField,
	uncheckedField,
	type Values,
} from '../../shared/fields/field';
import { INPUT_FIELD } from '../../shared/fields/fileFields';
import { checkIndicatorCount, checkTextSize } from '../../shared/fields/indicatorFields';
import { extractFromItem } from '../../shared/indicators/extract/item';
import { extractFromMail, MAX_MAIL_BYTES } from '../../shared/indicators/extract/mail';
import type { Extraction, Occurrence } from '../../shared/indicators/extract/occurrences';
import { extractFromText } from '../../shared/indicators/extract/text';
import { MAX_RESULTS } from '../../shared/base/limits';
import { binaryFieldsOf, findFile, inputFile } from '../../shared/runtime/itemFiles';
import type { Context } from '../../shared/runtime/operation';

// The sources that Look Up and Extract search through for indicators.

const TEXT = { label: 'Text', name: 'text' };
/** One more than is allowed, so that the excess shows. */
const LIMIT = MAX_RESULTS + 1;

export const CONTENT_SOURCES = [
	{ name: 'Text', value: 'text', description: 'Free text, such as a report or a mail body' },
	{
		name: 'Whole Item',
		value: 'item',
		description: 'Every text value of the input item, such as an alert from a webhook',
	},
	{
		name: 'Mail File',
		value: 'mail',
		description:
			"An .eml file: its sender, subject, links and attachments' hashes. Nothing is uploaded.",
	},
] as const;

export const contentFields = {
	text: shownWhen(
		{ source: ['text'] },
		uncheckedField({
			displayName: TEXT.label,
			typeOptions: { rows: 6 },
			placeholder: 'e.g. Beacon to hxxps://bad[.]example/gate from 192.0.2.7',
			description:
				'A report, mail body, HTML page or log of up to 10 MB. Of an object, all text values are read.',
		}),
	),
	binaryPropertyName: shownWhen(
		{ source: ['mail'] },
		textField(
			{ ...INPUT_FIELD, description: 'The binary field that holds the .eml file' },
			someText,
		),
	),
};

type Input = Values<typeof contentFields> & { source: string };

/** Empty text has no indicators, but no value at all is a mistake. */
async function inText(text: unknown): Promise<Extraction> {
	if (text === undefined || text === null)
		throw badInput(TEXT.label, TEXT.name, 'has no value', describeValue(text));
	if (typeof text === 'string') {
		checkTextSize([text], TEXT);
		return await extractFromText(text, LIMIT);
	}
	const { occurrences, failures } = await extractFromItem(text, LIMIT);
	return {
		occurrences: occurrences.map(({ indicator }) => ({ indicator, foundIn: [] })),
		failures,
	};
}

/** What the Webhook node adds names n8n's own host and the caller, and can hold the caller's token. */
function withoutWebhookDetails(json: IDataObject): IDataObject {
	const isFromWebhook = 'webhookUrl' in json && 'executionMode' in json;
	return isFromWebhook ? { ...json, headers: undefined, webhookUrl: undefined } : json;
}

async function inMail(field: string, context: Context): Promise<Extraction> {
	const { load } = await inputFile(context, field, MAX_MAIL_BYTES);
	return await context.client.session.withFileInMemory(async () =>
		extractFromMail(await load(), LIMIT),
	);
}

export async function extractContent(
	{ source, text, binaryPropertyName = '' }: Input,
	context: Context,
): Promise<Array<Occurrence | Failure>> {
	const extractions: Record<string, () => Promise<Extraction>> = {
		text: () => inText(text),
		item: () => extractFromItem(withoutWebhookDetails(context.item.data.json), LIMIT),
		mail: () => inMail(binaryPropertyName, context),
	};
	const { occurrences, failures } = await extractions[source]();
	checkIndicatorCount(
		occurrences.length,
		source === 'text' ? TEXT : { label: 'Source', name: 'source' },
	);
	return [...occurrences, ...failures];
}

/** The SHA256 of each file on the item. An empty file says nothing, and is left out. */
export async function hashesOfFiles(context: Context): Promise<Array<Occurrence | Failure>> {
	const hashOf = async (field: string): Promise<Occurrence[]> => {
		const { fileName, size, load } = await findFile(context, field);
		if (size === 0) return [];
		const value = await context.client.session.withFileInMemory(async () =>
			sha256InTurns(await load()),
		);
		return [{ indicator: { type: 'sha256', value }, foundIn: [fileName] }];
	};
	const hashes = binaryFieldsOf(context.item).map((field) => context.attempt(() => hashOf(field)));
	return (await Promise.all(hashes)).flat();
}

/** In stop-on-error mode, one bad value stops the item before any request. */
export function throwFirstFailure(entries: Array<Occurrence | Failure>, context: Context): void {
	const failure = context.continuesOnFail
		? undefined
		: entries.find((entry) => entry instanceof Failure);
	if (failure) throw failure;
}
