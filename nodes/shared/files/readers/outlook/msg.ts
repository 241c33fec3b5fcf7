/* eslint-disable @n8n/community-nodes/no-restricted-imports, @typescript-eslint/no-require-imports -- the .msg parser is a dependency, and loads on first use */
import type * as MsgReader from '@kenjiuno/msgreader';

import type { FilePart, FormatReader } from '../../reader';
import { ID, readMessage, tagOf, TYPE, type OutlookMessage, type Properties } from './message';

const COMPOUND_FILE = 'd0cf11e0a1b11ae1';

const asBuffer = (bytes: Uint8Array): Buffer =>
	Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);

/** The library takes ANSI text as Latin-1, since its code page is itself one of the properties. */
function bytesOf(value: unknown, type: number): Buffer | undefined {
	if (typeof value === 'string')
		return Buffer.from(value, type === TYPE.ansi ? 'latin1' : 'utf16le');
	if (typeof value === 'number') return asBuffer(new Uint8Array(Uint32Array.of(value).buffer));
	return type === TYPE.binary ? asBuffer(value as Uint8Array) : undefined;
}

function propertiesOf({ rawProps = [] }: MsgReader.FieldsData): Properties {
	const properties: Properties = new Map();
	for (const { propertyTag = '', value } of rawProps) {
		const tag = parseInt(propertyTag, 16);
		const bytes = bytesOf(value, tag & 0xffff);
		if (bytes) properties.set(tag, bytes);
	}
	return properties;
}

/** Nothing if the compound file is not a message at its top. */
function parse(content: Buffer): OutlookMessage | undefined {
	const { default: Library } = require('@kenjiuno/msgreader') as typeof MsgReader;
	// A copy, since the library reads past the ends of a view.
	const library = new Library(new Uint8Array(content).buffer);
	library.parserConfig = { includeRawProps: true };
	const fields = library.getFileData();
	if (!fields.rawProps) return undefined;
	const attachments = (fields.attachments ?? []).map((attachment) => {
		const properties = propertiesOf(attachment);
		try {
			// An embedded message or OLE object is a folder, of which the library makes a file.
			const { content: data } = library.getAttachment(attachment);
			return properties.set(tagOf(ID.attachmentData, TYPE.binary), asBuffer(data));
		} catch {
			// Without its data, it counts as a link or as damaged.
			return properties;
		}
	});
	const recipients = (fields.recipients ?? []).map(propertiesOf);
	return { properties: propertiesOf(fields), recipients, attachments };
}

/** Every compound file: an Outlook .msg, or else protected or old Office, macros and OLE objects. */
export const msg: FormatReader = {
	accepts: (content) => content.toString('hex', 0, 8) === COMPOUND_FILE,
	async *read({ content }, context): AsyncGenerator<FilePart> {
		// The name is given as bytes, since Node's search for UTF-16 hangs in a buffer at an odd address.
		const hasStream = (name: string): boolean => content.includes(Buffer.from(name, 'utf16le'));
		const message = hasStream('__substg1.0_') ? parse(content) : undefined;
		if (message) yield* readMessage(message, context);
		else
			yield {
				kind: 'unchecked',
				reason: hasStream('EncryptedPackage') ? 'encrypted' : 'unsupported',
			};
	},
};
