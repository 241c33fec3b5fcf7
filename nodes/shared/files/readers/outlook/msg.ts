/* eslint-disable @n8n/community-nodes/no-restricted-imports, @typescript-eslint/no-require-imports -- the .msg parser is a dependency, and loads on first use */
import type * as MsgReader from '@kenjiuno/msgreader';

import type { Part, Reader } from '../../reader';
import { ID, readMessage, tagOf, TYPE, type Message, type Properties } from './message';

const COMPOUND_FILE = 'd0cf11e0a1b11ae1';

const asBuffer = (bytes: Uint8Array): Buffer =>
	Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);

/** Nothing if the compound file is not a message at its top. */
function parse(content: Buffer): Message | undefined {
	const { default: Library } = require('@kenjiuno/msgreader') as typeof MsgReader;
	// A copy, since the library reads past the ends of a view.
	const library = new Library(new Uint8Array(content).buffer);
	const observed = new Map<MsgReader.FieldsData, Properties>();
	const propertiesOf = (owner: MsgReader.FieldsData): Properties =>
		observed.get(owner) ?? observed.set(owner, new Map()).get(owner)!;
	// Raw properties are taken, since the code page of their texts is itself one of them.
	library.parserConfig = {
		propertyObserver(owner, tag, raw) {
			// The table of fixed values also lists each longer one, with its size in place of its bytes.
			const [type, properties] = [tag & 0xffff, propertiesOf(owner)];
			const isSizeOnly = type !== TYPE.integer && properties.has(tag);
			if (raw && type !== TYPE.object && !isSizeOnly) properties.set(tag, asBuffer(raw));
		},
	};
	const fields = library.getFileData();
	if (!observed.has(fields)) return undefined;
	const attachments = (fields.attachments ?? []).map((attachment) => {
		const properties = propertiesOf(attachment);
		// An embedded message or OLE object is a folder, which the library makes a file of.
		if (attachment.innerMsgContent) {
			const embedded = asBuffer(library.getAttachment(attachment).content);
			properties.set(tagOf(ID.attachmentData, TYPE.object), embedded);
		}
		return properties;
	});
	const recipients = (fields.recipients ?? []).map(propertiesOf);
	return { properties: propertiesOf(fields), recipients, attachments };
}

/** Every compound file: an Outlook .msg, or else protected or old Office, macros and OLE objects. */
export const msg: Reader = {
	accepts: (content) => content.toString('hex', 0, 8) === COMPOUND_FILE,
	*read({ content }, budget): Generator<Part> {
		const hasStream = (name: string): boolean => content.includes(name, 0, 'utf16le');
		const message = hasStream('__substg1.0_') ? parse(content) : undefined;
		if (message) yield* readMessage(message, budget);
		else
			yield {
				kind: 'unchecked',
				reason: hasStream('EncryptedPackage') ? 'encrypted' : 'unsupported',
			};
	},
};
