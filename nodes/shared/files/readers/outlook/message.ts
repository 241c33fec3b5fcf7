import { splitMime } from '../../../base/mime';
import { named, type FilePart, type ReadingContext } from '../../reader';
import { decodeCodePage } from '../codePage';
import { headerParts } from '../mailHeaders';
import { readRtf } from '../rtf';
import { readTarget } from '../target';
import { decompressRtf } from './compressedRtf';

/** By tag: the property's ID in the upper 16 bits, and its type in the lower. */
export type Properties = Map<number, Buffer>;

/** What a .msg and a winmail.dat both hold: Outlook's MAPI properties. */
export interface OutlookMessage {
	properties: Properties;
	recipients: Properties[];
	attachments: Properties[];
}

export const TYPE = { integer: 0x03, object: 0x0d, ansi: 0x1e, unicode: 0x1f, binary: 0x102 };

export const ID = {
	subject: 0x0037,
	fromAddress: 0x0065,
	transportHeaders: 0x007d,
	senderAddress: 0x0c1f,
	body: 0x1000,
	rtf: 0x1009,
	html: 0x1013,
	displayName: 0x3001,
	address: 0x3003,
	attachmentData: 0x3701,
	shortFileName: 0x3704,
	fileName: 0x3707,
	attachmentPath: 0x370d,
	mimeType: 0x370e,
	smtpAddress: 0x39fe,
	preview: 0x3fd9,
	htmlCodePage: 0x3fde,
	codePage: 0x3ffd,
	senderSmtpAddress: 0x5d01,
	fromSmtpAddress: 0x5d02,
};

export const tagOf = (id: number, type: number): number => id * 0x10000 + type;

/** The first of these properties that holds a text. */
type TextOf = (properties: Properties, ...ids: number[]) => string;

function textsIn(codePage?: number): TextOf {
	const one = (properties: Properties, id: number): string => {
		const ansi = properties.get(tagOf(id, TYPE.ansi));
		const text = ansi
			? decodeCodePage(ansi, codePage)
			: properties.get(tagOf(id, TYPE.unicode))?.toString('utf16le');
		return text?.replaceAll('\0', '') ?? '';
	};
	return (properties, ...ids) => ids.map((id) => one(properties, id)).find(Boolean) ?? '';
}

function integerOf(properties: Properties, id: number): number | undefined {
	return properties.get(tagOf(id, TYPE.integer))?.readUInt32LE();
}

function* readPeople(
	{ properties, recipients }: OutlookMessage,
	textOf: TextOf,
): Generator<FilePart> {
	// Inside Exchange an address is a directory path, which is no indicator.
	const addresses = (of: Properties, ...ids: number[]): string[] =>
		ids.map((id) => textOf(of, id)).filter((address) => address.includes('@'));
	for (const recipient of recipients)
		for (const address of addresses(recipient, ID.smtpAddress, ID.address))
			yield { kind: 'recipient', address };
	const from = addresses(properties, ID.fromSmtpAddress, ID.fromAddress);
	const senders = addresses(properties, ID.senderSmtpAddress, ID.senderAddress);
	for (const address of new Set([...from, ...senders])) {
		const name = from.length === 0 || from.includes(address) ? 'from' : 'sender';
		yield { kind: 'sender', name, address };
	}
}

function* readRtfBody(packed: Buffer, context: ReadingContext): Generator<FilePart, void, void> {
	const rtf = decompressRtf(packed, context.maxBytes);
	if (!rtf?.length)
		return yield { kind: 'unchecked', name: 'text', reason: rtf ? 'damaged' : 'too_large' };
	context.spend(rtf.length);
	for (const part of readRtf(rtf))
		yield { name: part.kind === 'html' ? 'html' : 'text', ...part } as FilePart;
}

function* readAttachment(attachment: Properties, textOf: TextOf): Generator<FilePart> {
	const name = textOf(attachment, ID.fileName, ID.shortFileName, ID.displayName) || 'attachment';
	const content =
		attachment.get(tagOf(ID.attachmentData, TYPE.object)) ??
		attachment.get(tagOf(ID.attachmentData, TYPE.binary));
	// An attachment in the cloud is only a link.
	const path = textOf(attachment, ID.attachmentPath);
	if (content) yield { kind: 'file', name, content, mimeType: textOf(attachment, ID.mimeType) };
	else if (path) yield* named(name, readTarget(path));
	else yield { kind: 'unchecked', name, reason: 'damaged' };
}

/** Only the headers that a mail came with name its Reply-To and its Return-Path. */
async function* readHeaders(headers: string): AsyncGenerator<FilePart> {
	const [top] = await splitMime(Buffer.from(`${headers.trim()}\r\n\r\n`), 1);
	yield* headerParts((name) => (name === 'subject' ? [] : top.header(name)));
}

export async function* readMessage(
	message: OutlookMessage,
	context: ReadingContext,
): AsyncGenerator<FilePart> {
	const { properties } = message;
	const htmlCodePage = integerOf(properties, ID.htmlCodePage);
	const textOf = textsIn(integerOf(properties, ID.codePage) ?? htmlCodePage);
	yield* readPeople(message, textOf);
	const headers = textOf(properties, ID.transportHeaders);
	if (headers) yield* readHeaders(headers);
	yield { kind: 'text', name: 'subject', text: textOf(properties, ID.subject) };

	// The bodies need not agree, so each one is read. A preview is cut, perhaps inside a link.
	const htmlBytes = properties.get(tagOf(ID.html, TYPE.binary));
	const html = htmlBytes ? decodeCodePage(htmlBytes, htmlCodePage) : textOf(properties, ID.html);
	const rtf = properties.get(tagOf(ID.rtf, TYPE.binary));
	const text = textOf(properties, ID.body, ...(html || rtf ? [] : [ID.preview]));
	yield { kind: 'text', name: 'text', text };
	if (html) yield { kind: 'html', name: 'html', html };
	if (rtf?.length) yield* readRtfBody(rtf, context);
	for (const attachment of message.attachments) yield* readAttachment(attachment, textOf);
}
