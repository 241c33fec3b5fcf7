import { jsonParse, type IDataObject } from 'n8n-workflow';

import { MAX_TEXT_BYTES } from '../../../shared/base/limits';
import { isRecord } from '../../../shared/base/records';
import { headerStart } from '../../../shared/files/readers/mailStart';
import { hasSignature, isPlainText, SIGNATURE_REACH } from '../../../shared/files/signatures';
import { binaryFieldsOf, findFile } from '../../../shared/runtime/itemFiles';
import type { Context } from '../../../shared/runtime/operation';

/** Where the Webhook node's Raw Body option puts the request's bytes. Only an upload has a name. */
const RAW_BODY = 'data';
const FORM = /^[\w.%-]+=[\w.%+*~=&-]*$/;

/** What the Webhook node adds names n8n's own host and the caller, and can hold the caller's tokens. */
const NO_DETAILS = {
	headers: undefined,
	query: undefined,
	jwtPayload: undefined,
	webhookUrl: undefined,
};

/** A raw body that is an alert, as JSON or as text. A mail, a document or an archive stays a file. */
async function rawAlert(context: Context): Promise<IDataObject[string]> {
	const { json, binary } = context.item.data;
	if (!binary?.[RAW_BODY] || binary[RAW_BODY].fileName) return undefined;
	const { size, load } = await findFile(context, RAW_BODY);
	if (size > MAX_TEXT_BYTES) return undefined;
	const content = await load();
	const head = content.subarray(0, SIGNATURE_REACH);
	if (!isPlainText(head) || hasSignature(head) || headerStart(head) !== undefined) return undefined;
	const text = new TextDecoder().decode(content);
	// n8n has read a real form well.
	if (FORM.test(text) && isRecord(json.body)) return json.body;
	return jsonParse<IDataObject[string]>(text, { fallbackValue: text });
}

/**
 * The item's fields and files. A raw alert takes the place of `body`, which n8n garbles or leaves
 * empty unless the caller has named the right content type. It is no file, and so has no hash.
 */
export async function withoutWebhookDetails(
	context: Context,
): Promise<{ json: IDataObject; fields: string[] }> {
	const { json } = context.item.data;
	const fields = binaryFieldsOf(context.item);
	if (!('webhookUrl' in json && 'executionMode' in json)) return { json, fields };
	const body = await rawAlert(context);
	if (body === undefined) return { json: { ...json, ...NO_DETAILS }, fields };
	return {
		json: { ...json, ...NO_DETAILS, body },
		fields: fields.filter((field) => field !== RAW_BODY),
	};
}
