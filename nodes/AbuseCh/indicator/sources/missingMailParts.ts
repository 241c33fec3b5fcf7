import type { IDataObject } from 'n8n-workflow';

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
			(json.hasAttachments === true || anyMatches(json, CONTENT_TYPES, /multipart\/mixed/i)),
	},
];

/** The parts of a mail that the item shows to exist, but does not hold. */
export function missingMailParts(json: IDataObject, hasFiles: boolean): MissingPart[] {
	return MISSING_PARTS.filter(({ isMissing }) => isMissing(json, hasFiles));
}
