import { jsonParse, type IDataObject } from 'n8n-workflow';

import { MAX_TEXT_BYTES } from '../../../shared/base/limits';
import { binaryFieldsOf, findFile } from '../../../shared/runtime/itemFiles';
import type { Context } from '../../../shared/runtime/operation';

/** Where the Webhook node's Raw Body option puts the request's bytes. Only an upload has a name. */
const RAW_BODY = 'data';

function isFromWebhook(json: IDataObject): boolean {
	return 'webhookUrl' in json && 'executionMode' in json;
}

/** What the Webhook node adds names n8n's own host and the caller, and can hold the caller's token. */
export function withoutWebhookDetails(json: IDataObject): IDataObject {
	return isFromWebhook(json) ? { ...json, headers: undefined, webhookUrl: undefined } : json;
}

async function rawBodyAsJson(context: Context): Promise<IDataObject | null> {
	const raw = context.item.data.binary?.[RAW_BODY];
	if (!raw || raw.fileName) return null;
	const { size, load } = await findFile(context, RAW_BODY);
	if (size > MAX_TEXT_BYTES) return null;
	const text = new TextDecoder().decode(await load());
	return jsonParse<IDataObject | null>(text, { fallbackValue: null });
}

/**
 * The item's fields and files. A raw body that is JSON takes the place of `body`, which n8n garbles
 * or leaves empty unless the caller has named the right content type.
 */
export async function withParsedRawBody(
	context: Context,
): Promise<{ json: IDataObject; fields: string[] }> {
	const { json } = context.item.data;
	const fields = binaryFieldsOf(context.item);
	const body = isFromWebhook(json) ? await rawBodyAsJson(context) : null;
	if (body === null) return { json, fields };
	return { json: { ...json, body }, fields: fields.filter((field) => field !== RAW_BODY) };
}
