import type { FilePart, FormatReader } from '../reader';
import { decodeCodePage } from './codePage';
import { linesWithLinks, readFieldCodes } from './target';

/** A control word with its number, an escaped byte, an escaped sign, a brace, or text. */
const TOKEN = /\\([a-z]{1,32})(-?\d{1,10})? ?|\\'([\da-f]{2})|\\([^])|([{}])|([^\\{}\r\n]+)/gi;

/** Where a group's text goes. That of an unknown group is `other`, which is searched for links. */
type RtfDestination = 'body' | 'notes' | 'fields' | 'pictures' | 'objects' | 'other' | 'plumbing';

interface RtfGroup {
	destination: RtfDestination;
	/** Inside `\htmlrtf`, which holds what only an RTF viewer shows of an HTML mail. */
	isRtfOnly: boolean;
	/** How many characters follow a `\u`, for viewers that know no Unicode. */
	fallbackLength: number;
}

const each = <Meaning>(words: string, meaning: Meaning): Array<[string, Meaning]> =>
	words.split(/\s+/).map((word) => [word, meaning]);

const DESTINATIONS = new Map<string, RtfDestination>([
	...each('fonttbl colortbl stylesheet mhtmltag listtext pntext xmlnstbl', 'plumbing' as const),
	// These stand in the middle of the body, but are shown elsewhere.
	...each(
		'footnote annotation shptxt header headerl headerr headerf footer footerl footerr footerf',
		'notes' as const,
	),
	// A field, a remote template, and the link of a picture or a shape.
	...each('fldinst template hlsrc', 'fields' as const),
	// `\*` opens a group that a viewer skips unless it knows the next word.
	...each('* info sp', 'other' as const),
	['htmltag', 'body'],
	['pict', 'pictures'],
	['objdata', 'objects'],
]);
/** What each control word or escaped sign stands for. */
const CHARACTERS = new Map([
	...each('par line row cell nestrow nestcell sect page column', '\n'),
	...each('tab ~ emspace enspace qmspace emdash endash bullet chftn chatn', ' '),
	...each('lquote rquote ldblquote rdblquote', '"'),
	...['\\', '{', '}', '\n'].map((sign): [string, string] => [sign, sign]),
	['\r', '\n'],
	['_', '-'],
]);

class RtfContent {
	readonly texts = { body: '', notes: '', fields: '', pictures: '', objects: '', other: '' };
	isHtml = false;
	/** The groups around the current one. */
	readonly outer: RtfGroup[] = [];
	private group: RtfGroup = { destination: 'body', isRtfOnly: false, fallbackLength: 1 };
	private codePage?: number;
	/** Bytes wait, since one character can take two. */
	private bytes = '';
	private toSkip = 0;

	constructor(source: string) {
		const pattern = new RegExp(TOKEN);
		for (let token; (token = pattern.exec(source));) {
			const [, word, number, byte, sign, brace, text] = token;
			if (byte || text) this.addBytes(text ?? String.fromCharCode(parseInt(byte, 16)));
			else if (word === 'bin') {
				const start = pattern.lastIndex;
				pattern.lastIndex += Math.max(0, Number(number ?? 0));
				this.addBinary(Buffer.from(source.slice(start, pattern.lastIndex), 'latin1'));
			} else {
				this.flush();
				if (brace) this.nest(brace);
				// A control word or an escaped sign can be what follows a `\u`, too.
				else if (this.toSkip > 0 && word !== 'u') this.toSkip--;
				else this.obey(word ?? sign, Number(number ?? 1));
			}
		}
		this.flush();
	}

	private addBytes(bytes: string): void {
		this.bytes += bytes.slice(this.toSkip);
		this.toSkip = Math.max(0, this.toSkip - bytes.length);
	}

	private addBinary(data: Buffer): void {
		if (['pictures', 'objects'].includes(this.group.destination))
			this.bytes += data.toString('hex');
	}

	private flush(): void {
		const { bytes, codePage } = this;
		const isAscii = !/[\x80-\xFF]/.test(bytes);
		this.add(isAscii ? bytes : decodeCodePage(Buffer.from(bytes, 'latin1'), codePage));
		this.bytes = '';
	}

	private add(text: string): void {
		const { destination, isRtfOnly } = this.group;
		if (destination !== 'plumbing' && !isRtfOnly) this.texts[destination] += text;
	}

	private nest(brace: string): void {
		this.toSkip = 0;
		if (brace === '{') this.outer.push({ ...this.group });
		else this.group = this.outer.pop() ?? this.group;
	}

	private obey(word: string, number: number): void {
		const { group } = this;
		const destination = DESTINATIONS.get(word);
		// The groups in a table of fonts or styles are plumbing too, whatever they are called.
		if (destination && (word !== '*' || group.destination !== 'plumbing')) {
			group.destination = destination;
			if (destination !== 'body') this.add('\n');
		}
		if (word === 'htmlrtf') group.isRtfOnly = this.isHtml && number !== 0;
		else if (word === 'htmltag') group.isRtfOnly = false;
		else if (word === 'fromhtml') this.isHtml = true;
		else if (word === 'ansicpg') this.codePage = number;
		else if (word === 'sv') this.add('\n');
		else if (word === 'uc') group.fallbackLength = Math.max(0, number);
		else if (word === 'u') {
			this.add(String.fromCharCode(number));
			this.toSkip = group.fallbackLength;
		} else this.add(CHARACTERS.get(word) ?? '');
	}
}

/** Each line holds one file in hexadecimal. */
const filesIn = (lines: string): Buffer[] =>
	lines
		.split('\n')
		.slice(1)
		.map((digits) => Buffer.from(digits.replace(/[^\da-f]+/gi, ''), 'hex'));

/** The text and the fields of RTF, or the HTML mail that Outlook has wrapped in it. */
export function* readRtf(content: Buffer): Generator<FilePart> {
	const { texts, isHtml, outer } = new RtfContent(content.toString('latin1'));
	yield* readFieldCodes(texts.fields);
	yield isHtml ? { kind: 'html', html: texts.body } : { kind: 'text', text: texts.body };
	yield { kind: 'text', text: `${texts.notes}\n${linesWithLinks(texts.other)}` };
	for (const content of filesIn(texts.pictures))
		yield { kind: 'unwrapped', name: 'picture', content };
	if (texts.objects) yield { kind: 'unchecked', name: 'embedded object', reason: 'unsupported' };
	for (const content of filesIn(texts.objects))
		yield { kind: 'unwrapped', name: 'embedded object', content };
	if (outer.length > 0) yield { kind: 'unchecked', reason: 'damaged' };
}

export const rtf: FormatReader = {
	// Word asks for no more than this, and malicious documents give no more.
	accepts: (content) => content.toString('latin1', 0, 4) === '{\\rt',
	read: ({ content }) => readRtf(content),
};
