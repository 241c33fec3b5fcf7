import { calendarTexts } from './calendar';

type Header = { parsed: { value: string; params: Partial<Record<string, string>> } };

export interface MimeNode {
	contentType: Header & { multipart: string | false };
	contentDisposition: Header;
	childNodes: MimeNode[];
	content: ArrayBuffer | null;
	getTextContent(): string;
}

/** The members of the parser that are not public. Tests fail if an update changes them. */
export interface ParserInternals {
	processLine(...line: unknown[]): Promise<void>;
	collectNode(node: MimeNode, ...context: unknown[]): Promise<void>;
	isInlineTextNode(node: MimeNode): boolean;
	addTextEntry(node: MimeNode, type: 'plain', entry: { value: string }): void;
	collectAttachment(node: MimeNode, content: ArrayBuffer): void;
	renderTextContent(): void;
	textMap: Map<unknown, Partial<Record<string, Array<{ value: string }>>>>;
	textContent: Record<string, string>;
}

const CALENDAR_TYPES = ['text/calendar', 'application/ics'];
/** Such as AMP and enriched text. Attached headers are read as a mail. */
const BODY_TYPE = /^text\/(?!rfc822-headers)/;

/** The parser takes a part for a text or for a file, but some are both. */
export function collectOtherSide(parser: ParserInternals, node: MimeNode): void {
	const { value: type, params } = node.contentType.parsed;
	const disposition = node.contentDisposition.parsed;
	const name = disposition.params.filename ?? params.name ?? '';
	if (parser.isInlineTextNode(node)) {
		if (name && node.content) parser.collectAttachment(node, node.content);
	} else if (CALENDAR_TYPES.includes(type) || /\.ics$/i.test(name)) {
		parser.addTextEntry(node, 'plain', { value: [...calendarTexts(node.getTextContent())].join('') });
	} else if (BODY_TYPE.test(type) && !name && disposition.value !== 'attachment') {
		parser.addTextEntry(node, 'plain', { value: node.getTextContent() });
	}
}
