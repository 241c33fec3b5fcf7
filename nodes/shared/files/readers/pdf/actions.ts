// eslint-disable-next-line @n8n/community-nodes/no-restricted-imports -- this runs in the reading process
import { isUtf8 } from 'node:buffer';

import { decodeText } from '../../../base/charset';
import type { FilePart } from '../../reader';
import { readScriptStrings } from '../script';
import { readTarget, withoutStandards } from '../target';
import { entryOf, type PdfObject, type PdfObjects } from './objects';
import type { PdfDictionary, PdfValue } from './syntax';

/** The actions that name a file or an address under `F`. */
const FILE_ACTIONS: Array<PdfValue | undefined> = [
	'Launch',
	'GoToR',
	'GoToE',
	'SubmitForm',
	'ImportData',
];

/** The format prescribes a kind of Latin-1, and most writers use UTF-8 for a link all the same. */
function textOf(bytes: Buffer): string {
	return decodeText(bytes, isUtf8(bytes) ? 'utf-8' : 'latin1').replaceAll('\0', '');
}

/** The values under any of these keys, with references followed. */
function under(objects: PdfObjects, owners: PdfValue[], ...keys: string[]): PdfValue[] {
	return owners.flatMap((owner) => keys.flatMap((key) => objects.resolve(entryOf(owner, key))));
}

const textsAmong = (values: PdfValue[]): string[] =>
	values.filter((value) => Buffer.isBuffer(value)).map(textOf);

function* readActions(
	objects: PdfObjects,
	action: PdfDictionary,
	base?: string,
): Generator<FilePart> {
	for (const link of textsAmong(under(objects, [action], 'URI'))) yield* readTarget(link, base);
	if (under(objects, [action], 'S').some((type) => FILE_ACTIONS.includes(type))) {
		const files = under(objects, [action], 'F', 'Win');
		const targets = textsAmong([...files, ...under(objects, files, 'F', 'UF', 'P')]);
		for (const target of new Set(targets)) yield* readTarget(target);
	}
	if (action.get('FS') === 'URL')
		for (const link of textsAmong(under(objects, [action], 'F', 'UF'))) yield* readTarget(link);
	// A script, or an XFA form, which is markup.
	for (const key of ['JS', 'XFA']) {
		const value = action.get(key);
		const streams = [value, ...objects.resolve(value).flat()].flatMap((each) =>
			objects.objectsAt(each),
		);
		const sources = streams.filter(({ stream }) => stream).map((each) => objects.decode(each));
		for (const source of sources) if (typeof source === 'string') objects.faults.add(source);
		const text = textsAmong([...objects.resolve(value), ...sources]).join('\n');
		if (text && key === 'XFA') yield { kind: 'html', html: text };
		else if (text) {
			yield { kind: 'text', text: withoutStandards(text) };
			yield* readScriptStrings(text);
		}
	}
}

function* readFiles(objects: PdfObjects): Generator<FilePart> {
	const names = new Map<PdfObject, string | undefined>();
	for (const object of objects.all())
		if (entryOf(object.value, 'Type') === 'EmbeddedFile') names.set(object, undefined);
	for (const specification of objects.dictionaries) {
		for (const streams of under(objects, [specification], 'EF')) {
			const [name] = textsAmong(under(objects, [specification], 'UF', 'F'));
			for (const stream of streams instanceof Map ? streams.values() : [])
				for (const object of objects.objectsAt(stream)) names.set(object, name);
		}
	}
	for (const [object, name = 'attachment'] of names) {
		const content = objects.decode(object);
		if (typeof content === 'string') yield { kind: 'unchecked', name, reason: content };
		else yield { kind: 'file', name, content };
	}
}

/** The links, scripts, comments, form values and embedded files of a PDF. */
export function* readObjects(objects: PdfObjects): Generator<FilePart> {
	const { dictionaries } = objects;
	const bases = textsAmong(under(objects, under(objects, dictionaries, 'URI'), 'Base'));
	const base = bases.findLast((each) => URL.parse(each));
	for (const dictionary of dictionaries) yield* readActions(objects, dictionary, base);
	const annotations = dictionaries.filter((each) => each.has('Rect') || each.has('FT'));
	yield { kind: 'text', text: textsAmong(under(objects, annotations, 'Contents', 'V')).join('\n') };
	yield* readFiles(objects);
}
