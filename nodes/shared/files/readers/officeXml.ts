import { attribute, tokensOf, type Attribute } from '../markup';
import type { FilePart } from '../reader';
import { linesWithLinks, readFieldCodes, readTarget } from './target';

/** Runs of text are joined, except at a paragraph, a break, a tab, a string, a cell or a note. */
const ENDS_A_WORD = new Set(
	'p h br cr line-break tab ptab s si rph c cell comment text note note-citation creator date'.split(
		' ',
	),
);
const TARGET_ATTRIBUTES = new Set([
	'url',
	'href',
	'src',
	'dest',
	'ddetopic',
	'fixedpage.navigateuri',
]);

/** A picture's name is a long number, which would pass as a hash. */
const OWN_MEMBER = /^(?:Pictures\/|wordml:\/\/)[\w.]+$/;

type TextKind = 'shown' | 'fields' | 'formulas' | 'values' | 'base64' | 'other';

/** Where an element's text goes. That of any other is searched only if it holds a link. */
const CONTENT_OF = new Map<string, TextKind>([
	['t', 'shown'],
	['text', 'shown'],
	['data', 'shown'],
	['instrtext', 'fields'],
	['f', 'formulas'],
	['definedname', 'formulas'],
	['v', 'values'],
	['bindata', 'base64'],
	['binarydata', 'base64'],
	['binary-data', 'base64'],
]);
const OPEN_DOCUMENT_TEXT = 'urn:oasis:names:tc:opendocument:xmlns:text';

/** Excel writes a control character as `_x000D_`. */
export function withoutEscapes(text: string): string {
	return text.replace(/_x([\dA-F]{4})_/g, (_, code: string) =>
		String.fromCharCode(parseInt(code, 16)),
	);
}

const FORMULA_STRING = /(HYPERLINK\(\s*)?"([^"\n]*)"/gi;

/** Only strings are searched, since a function or a range can look like a name: `T.INFO`. */
function* readFormulas(formulas: string): Generator<FilePart> {
	const joined = formulas.replace(/" *& *"/g, '');
	let text = linesWithLinks(joined.replace(FORMULA_STRING, ' '));
	for (const [, isLink, string] of joined.matchAll(FORMULA_STRING)) {
		if (isLink) yield* readTarget(string);
		else text += `\n${string}`;
	}
	yield { kind: 'text', text };
}

function* readAttributes(attributes: Attribute[]): Generator<FilePart> {
	const isExternal = attribute(attributes, 'targetmode')?.toLowerCase() === 'external';
	for (const [name, value] of attributes) {
		if (OWN_MEMBER.test(value)) continue;
		if (TARGET_ATTRIBUTES.has(name) || (name === 'target' && isExternal)) yield* readTarget(value);
		else if (name === 'instr') yield* readFieldCodes(value);
		else if (name === 'formula') yield* readFormulas(value);
		else if (name === 'unicodestring') yield { kind: 'text', text: value };
	}
}

/** The links and text in a document's XML. `readMember` takes each file that stands in it. */
export function* readOfficeXml(
	xml: string,
	readMember: (name: string, content: Buffer) => Iterable<FilePart>,
): Generator<FilePart> {
	const texts = { shown: '', fields: '', formulas: '', values: '', base64: '', other: '' };
	// OpenDocument has no element for a run, so all that stands in a paragraph is shown.
	const isOpenDocument = xml.includes(OPEN_DOCUMENT_TEXT);
	let [into, paragraphs, memberName] = ['other' as TextKind, 0, 'picture'];
	for (const token of tokensOf(xml, 'xml')) {
		if (token.kind !== 'open' && token.kind !== 'close') {
			texts[into] += token.text;
			continue;
		}
		if (into === 'base64') {
			yield* readMember(memberName, Buffer.from(texts.base64, 'base64'));
			texts.base64 = '';
		} else if (into !== 'shown' && into !== 'fields') texts[into] += '\n';
		if (ENDS_A_WORD.has(token.name)) texts.shown += '\n';
		if (token.name === 'fldchar') texts.fields += '\n';
		if (isOpenDocument && /^[ph]$/.test(token.name)) paragraphs += token.kind === 'open' ? 1 : -1;
		into =
			(token.kind === 'open' && CONTENT_OF.get(token.name)) || (paragraphs > 0 ? 'shown' : 'other');
		if (token.kind === 'close') continue;
		if (token.name === 'nobreakhyphen') texts.shown += '-';
		if (token.name === 'part' || token.name === 'bindata')
			memberName = attribute(token.attributes, 'name')?.replace(/^\//, '') ?? memberName;
		yield* readAttributes(token.attributes);
	}
	if (into === 'base64') yield { kind: 'unchecked', name: memberName, reason: 'damaged' };
	yield* readFieldCodes(texts.fields);
	yield* readFormulas(texts.formulas);
	// Most values are numbers, or the places of shared strings.
	const values = texts.values.replace(/^\d*\n/gm, '');
	const text = [texts.shown, values, linesWithLinks(texts.other)].join('\n');
	yield { kind: 'text', text: withoutEscapes(text) };
}
