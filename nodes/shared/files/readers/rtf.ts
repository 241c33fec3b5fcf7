import type { Part, Reader } from '../reader';
import { decodeCodePage } from './codePage';
import { readFieldCodes } from './target';

/** A control word with its number, an escaped byte, an escaped sign, a brace, or text. */
const TOKEN = /\\([a-z]{1,32})(-?\d{1,10})? ?|\\'([\da-f]{2})|\\([^])|([{}])|([^\\{}\r\n]+)/gi;

type Destination = 'body' | 'fields' | 'ignored';

interface Group {
	destination: Destination;
	/** Inside `\htmlrtf`, which holds what only an RTF viewer shows of an HTML mail. */
	isRtfOnly: boolean;
	/** How many characters follow a `\u`, for viewers that know no Unicode. */
	fallbackLength: number;
}

const IGNORED = 'fonttbl colortbl stylesheet info pict objdata mhtmltag listtext pntext'.split(' ');
const DESTINATIONS = new Map<string, Destination>([
	...IGNORED.map((word): [string, Destination] => [word, 'ignored']),
	['htmltag', 'body'],
	['shptxt', 'body'],
	['fldinst', 'fields'],
	// A remote template, and the link of a picture or a shape.
	['template', 'fields'],
	['hlsrc', 'fields'],
]);
/** What each control word or escaped sign stands for. */
const CHARACTERS = new Map([
	...['par', 'line', 'row', 'cell', 'sect', 'page', '\n', '\r'].map(
		(word) => [word, '\n'] as const,
	),
	...['\\', '{', '}'].map((sign) => [sign, sign] as const),
	...['tab', '~', 'emdash', 'endash', 'bullet'].map((word) => [word, ' '] as const),
	...['lquote', 'rquote', 'ldblquote', 'rdblquote'].map((word) => [word, '"'] as const),
	['_', '-'],
]);

class Document {
	readonly texts = { body: '', fields: '', ignored: '' };
	isHtml = false;
	hasObject = false;
	/** The groups around the current one. */
	readonly outer: Group[] = [];
	private group: Group = { destination: 'body', isRtfOnly: false, fallbackLength: 1 };
	private codePage?: number;
	/** Bytes wait, since one character can take two. */
	private bytes = '';
	private toSkip = 0;

	constructor(source: string) {
		const pattern = new RegExp(TOKEN);
		for (let token; (token = pattern.exec(source));) {
			const [, word, number, byte, sign, brace, text] = token;
			if (byte || text) this.addBytes(text ?? String.fromCharCode(parseInt(byte, 16)));
			else if (word === 'bin') pattern.lastIndex += Math.max(0, Number(number ?? 0));
			else {
				this.flush();
				if (brace) this.nest(brace);
				else this.obey(word ?? sign, Number(number ?? 1));
			}
		}
		this.flush();
	}

	private addBytes(bytes: string): void {
		this.bytes += bytes.slice(this.toSkip);
		this.toSkip = Math.max(0, this.toSkip - bytes.length);
	}

	private flush(): void {
		const { bytes, codePage } = this;
		const isAscii = !/[\x80-\xFF]/.test(bytes);
		this.add(isAscii ? bytes : decodeCodePage(Buffer.from(bytes, 'latin1'), codePage));
		this.bytes = '';
	}

	private add(text: string): void {
		const { destination, isRtfOnly } = this.group;
		if (destination !== 'ignored' && !isRtfOnly) this.texts[destination] += text;
	}

	private nest(brace: string): void {
		this.toSkip = 0;
		if (brace === '{') this.outer.push({ ...this.group });
		else this.group = this.outer.pop() ?? this.group;
	}

	private obey(word: string, number: number): void {
		const { group } = this;
		const destination = DESTINATIONS.get(word);
		if (destination === 'fields') this.texts.fields += '\n';
		if (destination) group.destination = destination;
		// `\*` opens a group that a viewer skips unless it knows the next word.
		if (word === '*') group.destination = 'ignored';
		else if (word === 'htmlrtf') group.isRtfOnly = this.isHtml && number !== 0;
		else if (word === 'htmltag') group.isRtfOnly = false;
		else if (word === 'fromhtml') this.isHtml = true;
		else if (word === 'objdata') this.hasObject = true;
		else if (word === 'ansicpg') this.codePage = number;
		else if (word === 'uc') group.fallbackLength = Math.max(0, number);
		else if (word === 'u') {
			this.add(String.fromCharCode(number));
			this.toSkip = group.fallbackLength;
		} else this.add(CHARACTERS.get(word) ?? '');
	}
}

/** The text and the fields of RTF, or the HTML mail that Outlook has wrapped in it. */
export function* readRtf(content: Buffer): Generator<Part> {
	const { texts, isHtml, hasObject, outer } = new Document(content.toString('latin1'));
	yield* readFieldCodes(texts.fields);
	yield isHtml ? { kind: 'html', html: texts.body } : { kind: 'text', text: texts.body };
	if (hasObject) yield { kind: 'unchecked', name: 'embedded object', reason: 'unsupported' };
	if (outer.length > 0) yield { kind: 'unchecked', reason: 'damaged' };
}

export const rtf: Reader = {
	// Word asks for no more than this, and malicious documents give no more.
	accepts: (content) => content.toString('latin1', 0, 4) === '{\\rt',
	read: ({ content }) => readRtf(content),
};
