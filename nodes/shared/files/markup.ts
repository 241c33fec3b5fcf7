/* eslint-disable @n8n/community-nodes/no-restricted-imports, @typescript-eslint/no-require-imports -- the HTML tokenizer is a dependency, and loads on first use */
import type * as Htmlparser2 from 'htmlparser2';

/** Names are in lower case and without their prefix, so `xlink:href` is `href`. */
export type MarkupToken =
	| { kind: 'open'; name: string; attributes: Attribute[] }
	| { kind: 'close'; name: string }
	| { kind: 'text' | 'cdata' | 'comment' | 'declaration'; text: string };

export type Attribute = [name: string, value: string];

type Syntax = 'html' | 'xml';

const PIECE_LENGTH = 1024 * 1024;

const localName = (name: string): string => name.slice(name.indexOf(':') + 1).toLowerCase();

/** A browser takes the first of two attributes with one name. */
export function attribute(attributes: Attribute[], wanted: string): string | undefined {
	return attributes.find(([name]) => name === wanted)?.[1];
}

/**
 * Takes markup piece by piece, and with no piece at its end. Entities are decoded, and namespace
 * declarations left out. The library's Parser would take quadratic time over unclosed tags.
 */
export function tokenizer(syntax: Syntax): (piece?: string) => MarkupToken[] {
	const { Tokenizer } = require('htmlparser2') as typeof Htmlparser2;
	const tokens: MarkupToken[] = [];
	// The library counts from the start of the markup, of which only the unread end is kept.
	let [kept, keptFrom, readTo] = ['', 0, 0];
	const slice = (start: number, end: number): string =>
		kept.slice(start - keptFrom, (readTo = end) - keptFrom);
	const section =
		(kind: 'text' | 'cdata' | 'comment' | 'declaration') =>
		(start: number, end: number, closer = 0) =>
			tokens.push({ kind, text: slice(start, end - closer) });

	let tag = { name: '', attributes: [] as Attribute[] };
	let [name, value] = ['', ''];
	const library = new Tokenizer(
		{ xmlMode: syntax === 'xml' },
		{
			onopentagname: (start, end) => (tag = { name: localName(slice(start, end)), attributes: [] }),
			onattribname: (start, end) => ([name, value] = [slice(start, end), '']),
			onattribdata: (start, end) => (value += slice(start, end)),
			onattribentity: (code) => (value += String.fromCodePoint(code)),
			onattribend: () => /^xmlns\b/i.test(name) || tag.attributes.push([localName(name), value]),
			onopentagend: () => tokens.push({ kind: 'open', ...tag }),
			onselfclosingtag: () =>
				tokens.push({ kind: 'open', ...tag }, { kind: 'close', name: tag.name }),
			onclosetag: (start, end) =>
				tokens.push({ kind: 'close', name: localName(slice(start, end)) }),
			ontext: section('text'),
			ontextentity: (code) => tokens.push({ kind: 'text', text: String.fromCodePoint(code) }),
			oncdata: section('cdata'),
			oncomment: section('comment'),
			ondeclaration: section('declaration'),
			onprocessinginstruction: section('declaration'),
			onend: () => undefined,
		},
	);
	return (piece) => {
		if (piece === undefined) library.end();
		else {
			kept = kept.slice(readTo - keptFrom) + piece;
			keptFrom = readTo;
			library.write(piece);
		}
		return tokens.splice(0);
	};
}

export function* tokensOf(markup: string, syntax: Syntax): Generator<MarkupToken> {
	const tokenize = tokenizer(syntax);
	for (let at = 0; at < markup.length; at += PIECE_LENGTH)
		yield* tokenize(markup.slice(at, at + PIECE_LENGTH));
	yield* tokenize();
}
