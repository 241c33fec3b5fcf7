import { attribute, tokensOf, type Attribute } from '../markup';
import type { File, Part } from '../reader';
import { readFieldCodes, readTarget, withoutStandards } from './target';

/* eslint-disable no-control-regex -- signatures are made of such bytes */
const XML = /^(?:\xEF\xBB\xBF)?\s*</;
const OFFICE_XML = new RegExp(
	String.raw`${XML.source}.*(?:schemas\.openxmlformats\.org|schemas[.-]microsoft[.-]com|purl\.oclc\.org/ooxml)`,
	's',
);
const OPEN_DOCUMENT_XML = new RegExp(`${XML.source}.*oasis(?::names|-open\\.org)`, 's');
/** PNG, JPEG, GIF, BMP, TIFF, HD Photo and the Windows metafiles. */
const PICTURE =
	/^(?:\x89PNG|\xFF\xD8\xFF|GIF8[79]a|BM.{4}\0{4}|II\*\0|MM\0\*|II\xBC|\xD7\xCD\xC6\x9A|.\0\t\0\0|\x01\0{3}.{36} EMF)/s;
/** An OpenType font whose opening is scrambled, or one in Microsoft's own wrapping. */
const FONT = /^.{44}(?:.{16}){0,30}head|^.{34}LP/s;
/** As Windows or macOS writes them. */
const PRINTER_SETTINGS = /^.{64}[\0\x01]\x04|^<\?xml.*<plist/s;
/* eslint-enable no-control-regex */

/** Plumbing is known by its name and by its content, so that a name alone hides nothing. */
const PLUMBING: Array<{ name: RegExp; opening: RegExp; isXml?: true }> = [
	{ name: /\.(?:xml|rels|vml)$/i, opening: OFFICE_XML, isXml: true },
	{ name: /^customXml\/item\d+\.xml$/i, opening: XML, isXml: true },
	{ name: /\/media\/|^Pictures\/|\/thumbnail\./i, opening: PICTURE },
	{ name: /\.(?:xml|rdf)$/, opening: OPEN_DOCUMENT_XML, isXml: true },
	{ name: /^mimetype$/, opening: /^application\/[\w.-]+$/ },
	{ name: /\/fonts\/[^/]+\.(?:odttf|fntdata)$/i, opening: FONT },
	{ name: /\/printerSettings\d*\.bin$/i, opening: PRINTER_SETTINGS },
];
const SNIFFED_BYTES = 4096;

/** Excel 4 macros, and the sheets of a binary workbook. Other macros come as a compound file. */
const NOT_UNDERSTOOD = /^xl\/(?:macrosheets\/[^/]+|workbook\.bin)$/i;

/** Runs of text are joined, except at a paragraph, a break, a tab, a string or a cell. */
const ENDS_A_WORD = new Set(['p', 'br', 'cr', 'tab', 'si', 'rph', 'c', 'comment', 'text']);
const TARGET_ATTRIBUTES = new Set(['url', 'href', 'src', 'ddetopic']);

/** Where an element's text goes. Any other element is searched only if it holds a link. */
const CONTENT_OF = new Map<string, 'shown' | 'fields' | 'formulas' | 'values'>([
	['t', 'shown'],
	['text', 'shown'],
	['instrtext', 'fields'],
	['f', 'formulas'],
	['definedname', 'formulas'],
	['v', 'values'],
]);

type Members = Array<{ name: string }>;

const holdsAll = (members: Members, ...names: RegExp[]): boolean =>
	names.every((pattern) => members.some(({ name }) => pattern.test(name)));

export function isOffice(members: Members): boolean {
	return holdsAll(members, /^\[Content_Types\]\.xml$/i, /^(?:word|xl|ppt)\//i);
}

/** LibreOffice's own formats. Their links and files are found, but not their text or formulas. */
export function isOpenDocument(members: Members): boolean {
	return holdsAll(members, /^mimetype$/, /^META-INF\/manifest\.xml$/, /^content\.xml$/);
}

/** Excel writes a control character as `_x000D_`. */
export function withoutEscapes(text: string): string {
	return text.replace(/_x([\dA-F]{4})_/g, (_, code: string) =>
		String.fromCharCode(parseInt(code, 16)),
	);
}

const linesWithLinks = (text: string): string =>
	withoutStandards(text)
		.split('\n')
		.filter((line) => line.includes('://'))
		.join('\n');

const FORMULA_STRING = /(HYPERLINK\(\s*)?"([^"\n]*)"/gi;

/** Only strings are searched, since a function or a range can look like a name: `T.INFO`. */
function* readFormulas(formulas: string): Generator<Part> {
	const joined = formulas.replace(/" *& *"/g, '');
	let text = linesWithLinks(joined.replace(FORMULA_STRING, ' '));
	for (const [, isLink, string] of joined.matchAll(FORMULA_STRING)) {
		if (isLink) yield* readTarget(string);
		else text += `\n${string}`;
	}
	yield { kind: 'text', text };
}

function* readAttributes(attributes: Attribute[]): Generator<Part> {
	const isExternal = attribute(attributes, 'targetmode')?.toLowerCase() === 'external';
	for (const [name, value] of attributes) {
		if (TARGET_ATTRIBUTES.has(name) || (name === 'target' && isExternal)) yield* readTarget(value);
		else if (name === 'instr') yield* readFieldCodes(value);
	}
}

function* readXml(xml: string): Generator<Part> {
	const texts = { shown: '', fields: '', formulas: '', values: '', other: '' };
	let into: keyof typeof texts = 'other';
	for (const token of tokensOf(xml, 'xml')) {
		if (token.kind !== 'open' && token.kind !== 'close') {
			texts[into] += token.text;
			continue;
		}
		if (into !== 'shown' && into !== 'fields') texts[into] += '\n';
		if (ENDS_A_WORD.has(token.name)) texts.shown += '\n';
		if (token.name === 'fldchar') texts.fields += '\n';
		into = (token.kind === 'open' && CONTENT_OF.get(token.name)) || 'other';
		if (token.kind === 'open') yield* readAttributes(token.attributes);
	}
	yield* readFieldCodes(texts.fields);
	yield* readFormulas(texts.formulas);
	// Most values are numbers, or the places of shared strings.
	const values = texts.values.replace(/^\d*\n/gm, '');
	const text = [texts.shown, values, linesWithLinks(texts.other)].join('\n');
	yield { kind: 'text', text: withoutEscapes(text) };
}

/** One member of a document. Whatever is not plumbing is a file, as in any zip. */
export function* readOfficeMember({ name, content }: File): Generator<Part> {
	if (NOT_UNDERSTOOD.test(name)) yield { kind: 'unchecked', name, reason: 'unsupported' };
	const start = content.toString('latin1', 0, SNIFFED_BYTES);
	const plumbing = PLUMBING.find((row) => row.name.test(name) && row.opening.test(start));
	if (!plumbing) yield { kind: 'file', name, content };
	else if (plumbing.isXml) yield* readXml(content.toString());
}
