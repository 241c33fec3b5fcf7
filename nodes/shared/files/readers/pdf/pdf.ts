import { decodeText } from '../../../base/charset';
import type { Part, Reader } from '../../reader';
import { readTarget, withoutStandards } from '../target';
import { Document, entryOf, type PdfObject } from './document';
import { Reference, type Dictionary, type Value } from './syntax';

/** Viewers take a header that stands anywhere in this many bytes. */
const HEADER_WINDOW = 1024;
/** The actions that name a file or an address under `F`. */
const FILE_ACTIONS: Array<Value | undefined> = [
	'Launch',
	'GoToR',
	'GoToE',
	'SubmitForm',
	'ImportData',
];
/** A reference that leads nowhere is allowed, but under these keys it may have led to a link. */
const WAYS_TO_LINKS =
	'Root Pages Kids Annots A AA OpenAction Next URI JS Names EmbeddedFiles FS EF F'.split(' ');

function textOf(bytes: Buffer): string {
	return decodeText(bytes, bytes.toString('hex', 0, 2) === 'feff' ? 'utf-16be' : 'utf-8');
}

function* dictionariesIn(value: Value): Generator<Dictionary> {
	if (value instanceof Map) yield value;
	if (value instanceof Map || Array.isArray(value))
		for (const inner of value.values()) yield* dictionariesIn(inner);
}

/** The values under any of these keys, with references followed. */
function under(document: Document, owners: Value[], ...keys: string[]): Value[] {
	return owners.flatMap((owner) => keys.flatMap((key) => document.resolve(entryOf(owner, key))));
}

const textsAmong = (values: Value[]): string[] =>
	values.filter((value) => Buffer.isBuffer(value)).map(textOf);

function* readActions(document: Document, action: Dictionary, base?: string): Generator<Part> {
	for (const link of textsAmong(under(document, [action], 'URI'))) yield* readTarget(link, base);
	if (under(document, [action], 'S').some((type) => FILE_ACTIONS.includes(type))) {
		const files = under(document, [action], 'F', 'Win');
		const targets = textsAmong([...files, ...under(document, files, 'F', 'UF', 'P')]);
		for (const target of new Set(targets)) yield* readTarget(target);
	}
	// A script, or an XFA form, which is markup.
	for (const key of ['JS', 'XFA']) {
		const value = action.get(key);
		const streams = [value, ...document.resolve(value).flat()].flatMap((each) =>
			document.objectsAt(each),
		);
		const sources = streams.filter(({ stream }) => stream).map((each) => document.decode(each));
		for (const source of sources) if (typeof source === 'string') document.faults.add(source);
		const text = textsAmong([...document.resolve(value), ...sources]).join('\n');
		if (text)
			yield key === 'JS'
				? { kind: 'text', text: withoutStandards(text) }
				: { kind: 'html', html: text };
	}
}

function* readFiles(document: Document, dictionaries: Dictionary[]): Generator<Part> {
	const names = new Map<PdfObject, string | undefined>();
	for (const object of document.all())
		if (entryOf(object.value, 'Type') === 'EmbeddedFile') names.set(object, undefined);
	for (const specification of dictionaries) {
		for (const streams of under(document, [specification], 'EF')) {
			const [name] = textsAmong(under(document, [specification], 'UF', 'F'));
			for (const stream of streams instanceof Map ? streams.values() : [])
				for (const object of document.objectsAt(stream)) names.set(object, name);
		}
	}
	for (const [object, name = 'attachment'] of names) {
		const content = document.decode(object, 'file');
		if (typeof content === 'string') yield { kind: 'unchecked', name, reason: content };
		else yield { kind: 'file', name, content };
	}
}

function hasLostObject(document: Document, dictionary: Dictionary): boolean {
	return WAYS_TO_LINKS.map((key) => dictionary.get(key))
		.flatMap((value) => (value === undefined ? [] : [value, ...document.resolve(value).flat()]))
		.some((value) => value instanceof Reference && !document.objects.has(value.number));
}

/** The actions, scripts and embedded files of a PDF. The text on its pages is not read. */
export const pdf: Reader = {
	accepts(content) {
		const header = content.subarray(0, HEADER_WINDOW).indexOf('%PDF-');
		// A text that only speaks of PDFs has no objects.
		return header === 0 || (header > 0 && content.includes('endobj'));
	},
	*read({ content }, budget): Generator<Part> {
		const document = new Document(content, budget);
		const values = [...document.trailers, ...document.all().map(({ value }) => value)];
		const dictionaries = [...dictionariesIn(values)];
		const bases = textsAmong(under(document, under(document, dictionaries, 'URI'), 'Base'));
		const base = bases.findLast((each) => URL.parse(each));
		for (const dictionary of dictionaries) yield* readActions(document, dictionary, base);
		yield* readFiles(document, dictionaries);

		const { faults } = document;
		const isWhole =
			dictionaries.some((each) => each.has('Pages')) &&
			!dictionaries.some((each) => hasLostObject(document, each));
		if (faults.size === 0 && !isWhole) faults.add('damaged');
		for (const reason of faults) yield { kind: 'unchecked', reason };
	},
};
