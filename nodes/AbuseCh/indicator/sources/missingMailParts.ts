import type { IDataObject } from 'n8n-workflow';

import type { StreamedFile } from '../../../shared/files/fileReading';
import { DATA_URI_NAME, textBytesOf } from '../../../shared/indicators/extract/pastedMail';
import { valueAt } from './itemFields';

interface MissingPart {
	name: string;
	advice: string;
	isMissing: (json: IDataObject, hasFiles: boolean) => boolean;
}

const hasAny = (json: IDataObject, ...paths: string[]): boolean =>
	paths.some((path) => valueAt(json, path) !== undefined);

const anyMatches = (json: IDataObject, paths: string[], pattern: RegExp): boolean =>
	paths
		.map((path) => valueAt(json, path))
		.some((text) => typeof text === 'string' && pattern.test(text));

/** Where Gmail's and IMAP's formats have a mail's own Content-Type. */
const CONTENT_TYPES = ['payload.mimeType', 'headers.content-type', 'metadata.content-type'];
const BODIES = ['body', 'text', 'html', 'raw', 'payload.parts', 'payload.body.data'];

/** The types whose parts are all bodies, unless the mail is larger than those. */
const BODY_TYPE = /^(?:content-type:)?\s*(?:text\/(?:plain|html)|multipart\/alternative)/i;
/** The boundaries and the headers of a text part and an HTML part. */
const PART_HEADER_BYTES = 450;

/** What a body took in the mail, if it was sent in quoted-printable and if in base64. */
function encodedSizesOf(body: unknown): { quoted: number; base64: number } {
	const text = typeof body === 'string' ? body : '';
	const plain = textBytesOf(text) + text.split('\n').length;
	const escapes = 2 * Buffer.byteLength(text.replace(/[\s!-<>-~]+/g, ''));
	const pictures = (Buffer.byteLength(text) - textBytesOf(text)) * (78 / 76);
	return { quoted: (plain + escapes) * 1.02 + pictures, base64: plain * (78 / 57) + pictures };
}

/** Gmail gives no sign of an attachment that it left out, but for the mail's size. */
function isLargerThanItsBodies(json: IDataObject, size: number, type: string): boolean {
	const headers = Object.values(json.headers ?? {})
		.flat()
		.join('\r\n');
	const rest = size - Buffer.byteLength(headers) - PART_HEADER_BYTES;
	const [text, html] = [json.text, json.html].map(encodedSizesOf);
	const [quoted, base64] = [text.quoted + html.quoted, text.base64 + html.base64];
	if (BODY_TYPE.test(type)) return rest > Math.max(quoted, base64) * 1.05;
	// Under a type that is made for attachments, base64 explains only its own size.
	return rest > quoted && (rest > base64 || rest < base64 - PART_HEADER_BYTES);
}

function hasAttachments(json: IDataObject): boolean {
	const type = CONTENT_TYPES.map((path) => valueAt(json, path)).find(
		(each) => typeof each === 'string',
	);
	// A webhook's item has a Content-Type too.
	if (!type || !hasAny(json, 'threadId', 'textPlain', 'textHtml'))
		return json.hasAttachments === true;
	if (typeof json.sizeEstimate !== 'number' || !hasAny(json, 'headers'))
		return !BODY_TYPE.test(type);
	const isOnlyPart = !BODY_TYPE.test(type) && !/multipart\//i.test(type);
	return isOnlyPart || isLargerThanItsBodies(json, json.sizeEstimate, type);
}

/** With their default settings, n8n's mail nodes hand on only a part of a mail. */
const MISSING_PARTS: MissingPart[] = [
	{
		name: 'mail body',
		advice:
			'The mail node gave only a preview. Switch off Simplify in Gmail, or set Output to Raw in Outlook.',
		isMissing: (json) =>
			(hasAny(json, 'bodyPreview') || (hasAny(json, 'snippet') && hasAny(json, 'threadId'))) &&
			!hasAny(json, ...BODIES),
	},
	{
		name: 'mail body',
		advice:
			"IMAP's RAW format leaves out the headers that say how a mail is encoded. Set Format to Resolved.",
		isMissing: (json) =>
			anyMatches(json, ['raw'], /^.{70,75}=\r\n/m) &&
			!anyMatches(json, ['raw'], /^Content-Transfer-Encoding:/im),
	},
	{
		name: 'mail attachments',
		advice: 'A mail came without its attachments. Switch on Download Attachments in the mail node.',
		isMissing: (json, hasFiles) =>
			!hasFiles &&
			// IMAP's format Resolved always hands them on.
			!(hasAny(json, 'attributes.uid') && hasAny(json, 'headers')) &&
			hasAttachments(json),
	},
];

/** The parts of a mail that the item shows to exist, but does not hold. */
export function missingMailParts(json: IDataObject, files: StreamedFile[]): MissingPart[] {
	// An inline picture is in the HTML even when the attachments were left out.
	const hasFiles = files.some(({ fileName }) => fileName !== DATA_URI_NAME);
	return MISSING_PARTS.filter(({ isMissing }) => isMissing(json, hasFiles));
}
