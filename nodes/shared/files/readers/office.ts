import { decodeText } from '../../base/charset';
import type { FilePart, FormatReader } from '../reader';
import { isMetafile, isText, pictureFormatOf } from '../signatures';
import { readOfficeXml } from './officeXml';

/* eslint-disable no-control-regex -- signatures are made of such bytes */
const OFFICE_XML =
	/^\s*<.*(?:schemas\.openx(?:mlformats|ps)\.org|schemas[.-]microsoft[.-]com|purl\.oclc\.org\/ooxml|oasis(?::names|-open\.org)|openoffice\.org\/200|<manifest:manifest|w3\.org\/1998\/Math)/s;
/** An OpenType font whose opening is scrambled, or one in Microsoft's own wrapping. */
const FONT = /^.{44}(?:.{16}){0,30}head|^.{34}LP/s;
/** As Windows or macOS writes them. */
const PRINTER_SETTINGS = /^.{64}[\0\x01]\x04|<plist/s;

/** Plumbing is known by its name and by its content, so that a name alone hides nothing. */
const XML_MEMBERS: Array<[name: RegExp, opening: RegExp]> = [
	[/\.(?:xml|rels|vml|rdf|fpage|fdoc|fdseq|struct|frag|dict)$/i, OFFICE_XML],
	[/^customXml\/item\d+\.xml$/i, /^\s*</],
];
const BINARY_PLUMBING: Array<[name: RegExp, opening: RegExp]> = [
	[/^mimetype$/, /^application\/[\w.-]+$/],
	[/^layout-cache$/, /^\x01\0/],
	[/\.(?:odttf|fntdata)$/i, FONT],
	[/\/printerSettings\d*\.bin$/i, PRINTER_SETTINGS],
	// Office keeps a picture's effects in a second copy of it.
	[/\/media\/hdphoto\d*\.wdp$/i, /^II\xBC/],
];
/* eslint-enable no-control-regex */
const PICTURE_FOLDER =
	/(?:^|\/)(?:media|Pictures|Images|ObjectReplacements)\/|\/thumbnail\.|^wordml:|^picture$/i;
const SNIFFED_BYTES = 4096;

/** Excel 4 macros, a binary workbook and LibreOffice's macros. Other macros are a compound file. */
const NOT_UNDERSTOOD =
	/^xl\/(?:macrosheets\/[^/]+|workbook\.bin)$|^Basic\/.*(?<!script-l[bc])\.xml$/i;
/** Word 2003, Flat OPC, Excel 2003 and flat OpenDocument. */
const FLAT_DOCUMENT =
	/^(?=\s*<).*<(?:w:wordDocument|pkg:package|office:document|Workbook)\s[^<>]*xmlns(?::\w+)?=.(?:urn:|http:\/\/schemas\.)/s;

type MemberNames = Array<{ name?: string }>;

const holdsAll = (members: MemberNames, ...names: RegExp[]): boolean =>
	names.every((pattern) => members.some(({ name = '' }) => pattern.test(name)));

/** Whether a zip is an Office, XPS or OpenDocument file. */
export function isDocument(members: MemberNames): boolean {
	return (
		holdsAll(members, /^\[Content_Types\]\.xml$/i, /^(?:word|xl|ppt)\/|\.fdseq$/i) ||
		holdsAll(members, /^mimetype$/, /^META-INF\/manifest\.xml$/, /^content\.xml$/)
	);
}

/** One member of a document. Whatever is not plumbing or a picture is a file, as in any zip. */
export function* readDocumentMember(name: string, content: Buffer): Generator<FilePart> {
	if (NOT_UNDERSTOOD.test(name)) yield { kind: 'unchecked', name, reason: 'unsupported' };
	const start = content.subarray(0, SNIFFED_BYTES);
	const isIn = (table: typeof XML_MEMBERS, opening: string): boolean =>
		table.some((row) => row[0].test(name) && row[1].test(opening));
	if (isIn(XML_MEMBERS, decodeText(start)) && isText(content)) {
		yield { kind: 'plumbing', name, content };
		yield* readOfficeXml(decodeText(content), readDocumentMember);
	} else if (PICTURE_FOLDER.test(name) && (pictureFormatOf(content) || isMetafile(content)))
		yield { kind: 'unwrapped', name, content };
	else if (!isIn(BINARY_PLUMBING, start.toString('latin1'))) yield { kind: 'file', name, content };
}

/** A document that is one XML file, with its pictures, macros and attachments in base64. */
export const flatOffice: FormatReader = {
	accepts: (content) => FLAT_DOCUMENT.test(decodeText(content.subarray(0, SNIFFED_BYTES))),
	*read({ content, charset }) {
		yield { kind: 'plumbing', content };
		yield* readOfficeXml(decodeText(content, charset), readDocumentMember);
	},
};
