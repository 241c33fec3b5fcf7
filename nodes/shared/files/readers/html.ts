import { decodeText } from '../../base/charset';
import { attribute, tokensOf, type Attribute, type MarkupToken } from '../markup';
import type { FilePart, FormatReader } from '../reader';
import { readScriptStrings } from './script';
import { readTarget, withoutStandards } from './target';

const words = (list: string): Set<string> => new Set(list.split(/\s+/));

/** Any other element, even a made-up one, can stand in the middle of a word without showing. */
const ENDS_A_WORD = words(`a address article aside blockquote body br button caption center dd desc
	details div dl dt fieldset figcaption figure footer form h1 h2 h3 h4 h5 h6 head header hr html
	iframe img input label legend li main nav ol option p pre section select summary svg table td
	text textarea th title tr ul xml`);
const TARGET_ATTRIBUTES = words('href src action formaction data poster background cite codebase');
const SHOWN_ATTRIBUTES = words('alt title value placeholder');
const SCHEMA_ATTRIBUTES = words('itemtype schemalocation profile vocab prefix resource about');

const STYLE_TARGET = /(?:url\(|@import)\s*(?:"([^"]*)"|'([^']*)')|url\(([^()]*)\)/gi;
const REFRESH_TARGET = /^[\s\d.]*[;,]?\s*(?:url\s*=\s*)?(?:"([^"]*)|'([^']*)|(.*))/is;
const SRCSET_TARGET = /([^\s,]\S*[^\s,])(?:\s+[\d.]+[wx])?/g;

/** Any other type marks a block of data, which no browser runs. */
const RUNNING_TYPE = /^\s*$|script|module/i;
const SCRIPT_TARGET = /^[\0- ]*(?:java|vb)script:(?!\s*(?:void\s*\(?0\)?)?;?\s*$)/i;
/** A page that carries a file may keep it in any attribute. */
const LONG_BASE64 = /^(?=.*[g-z])[\w+/=\s-]{100}[\w+/=\s-]*$/is;

/** Only one group of each pattern above takes part in a match. */
const captured = (match: string[] | null): string => match?.slice(1).join('') ?? '';

function targetsIn([name, value]: Attribute, isRefresh: boolean): string[] {
	if (TARGET_ATTRIBUTES.has(name)) return [value];
	if (name === 'style') return [...value.matchAll(STYLE_TARGET)].map(captured);
	if (name.endsWith('srcset')) return [...value.matchAll(SRCSET_TARGET)].map(captured);
	return isRefresh && name === 'content' ? [captured(REFRESH_TARGET.exec(value))] : [];
}

/** What a page holds. Targets wait for its end, since a `<base>` also counts for those before it. */
class HtmlPage {
	base?: string;
	readonly targets = new Set<string>();
	readonly frames: string[] = [];
	shown = '';
	/** Scripts, and the attributes that may hold an indicator. */
	unshown = '';
	/** Scripts, and the attributes in which they keep their strings. */
	code = '';
	runsScript = false;

	read(tokens: Iterable<MarkupToken>): this {
		let source: { element: string; text: string } | undefined;
		for (const token of tokens) {
			if (token.kind === 'open' || token.kind === 'close') {
				if (source) this.readSource(source.element, source.text);
				const opensSource = token.kind === 'open' && ['script', 'style'].includes(token.name);
				source = opensSource ? { element: token.name, text: '' } : undefined;
				if (ENDS_A_WORD.has(token.name)) this.shown += '\n';
				if (token.kind === 'open') this.readTag(token.name, token.attributes);
			} else if (token.kind === 'declaration') this.readDeclaration(token.text);
			else if (source) source.text += token.text;
			else if (token.kind === 'text') this.shown += token.text;
			else this.readComment(token.text);
		}
		if (source) this.readSource(source.element, source.text);
		return this;
	}

	private readTag(element: string, attributes: Attribute[]): void {
		if (element === 'base') this.base ??= attribute(attributes, 'href');
		if (element === 'script')
			this.runsScript ||= RUNNING_TYPE.test(attribute(attributes, 'type') ?? '');
		const isRefresh =
			element === 'meta' && attribute(attributes, 'http-equiv')?.toLowerCase() === 'refresh';
		for (const [name, value] of attributes) {
			const targets = targetsIn([name, value], isRefresh);
			const isCode =
				/^on[a-z]{3,}$/.test(name) ||
				targets.some((target) => SCRIPT_TARGET.test(target.replace(/[\t\r\n]/g, '')));
			this.runsScript ||= isCode;
			if (isCode || name === 'value' || name.startsWith('data-')) this.code += `${value} \n`;
			for (const target of targets) this.targets.add(target);
			if (targets.length > 0 || SCHEMA_ATTRIBUTES.has(name)) continue;
			if (name === 'srcdoc') this.frames.push(value);
			else if (
				SHOWN_ATTRIBUTES.has(name) ||
				isCode ||
				value.includes('://') ||
				LONG_BASE64.test(value)
			)
				this.unshown += `${value} \n`;
		}
	}

	private readSource(element: string, text: string): void {
		if (element === 'script') {
			this.code += `${text}\n`;
			this.unshown += `${text}\n`;
			return;
		}
		// A style sheet is not searched as a whole, since selectors look like names: `td.top`.
		for (const match of text.matchAll(STYLE_TARGET)) this.targets.add(captured(match));
		const rest = text.replace(STYLE_TARGET, ' ');
		this.unshown += `${rest.match(/https?:\/\/[^\s"'<>]+/gi)?.join('\n') ?? ''}\n`;
	}

	/** An SVG can declare a link as an entity. A document type only names a standard. */
	private readDeclaration(text: string): void {
		this.unshown += `${/\bENTITY\b.*|^xml-stylesheet.*/s.exec(text)?.[0] ?? ''}\n`;
	}

	/** Outlook shows the markup in conditional comments. Without openers, none can nest. */
	private readComment(text: string): void {
		const inner = new HtmlPage().read(tokensOf(text.replace(/<!(?=--|\[CDATA\[)/g, ' '), 'html'));
		for (const target of inner.targets) this.targets.add(target);
		for (const frame of inner.frames) this.frames.push(frame);
		this.code += inner.code;
		this.runsScript ||= inner.runsScript;
		this.unshown += `${inner.shown}\n${inner.unshown}`;
	}
}

/**
 * The links of a page or a mail's body as a browser reads them, and then its text. Nobody can tell
 * where a script leads without running it, so it leaves an attached page unchecked.
 */
export function* readHtml(markup: string, isAttached = false): Generator<FilePart> {
	const page = new HtmlPage().read(tokensOf(markup, 'html'));
	const written = page.base?.trim().replace(/^\/\//, 'https://');
	const base = written && URL.parse(written) ? written : undefined;
	for (const target of page.targets) yield* readTarget(withoutStandards(target), base);
	for (const html of page.frames) yield { kind: 'html', html, isAttached };
	yield { kind: 'text', text: page.shown };
	yield { kind: 'text', text: withoutStandards(page.unshown) };
	if (!page.runsScript) return;
	if (isAttached) yield { kind: 'unchecked', reason: 'script' };
	yield* readScriptStrings(withoutStandards(page.code));
}

const OPENS_WITH_TAG = /^(?:\xEF\xBB\xBF)?\s*<(\?xml)?[a-z!\s]/i;
const HTML_TAG =
	/<(?:!doctype\s+html|html|head|body|svg|script|style|meta|base|iframe|form|a|img|div|span|p|br|table)[\s/>]/i;
/** Other XML is left to be read as text, since its values must not run together. */
const PAGE_IN_XML = /<(?:\w+:)?(?:html|svg)[\s>]/i;
const DECLARED_CHARSET = /<(?:meta\b[^<>]*charset|\?xml\b[^<>]*encoding)\s*=\s*["']?([\w-]+)/i;

/** HTML and SVG. A script or a log that only quotes a tag does not open with one. */
export const html: FormatReader = {
	accepts(content) {
		// All of it is searched, since a phish may open with a long comment.
		const source = content.toString('latin1');
		const opening = OPENS_WITH_TAG.exec(source);
		return opening !== null && (opening[1] ? PAGE_IN_XML : HTML_TAG).test(source);
	},
	read({ content, charset }) {
		const declared = DECLARED_CHARSET.exec(content.toString('latin1', 0, 4096))?.[1];
		return [{ kind: 'html', html: decodeText(content, charset ?? declared), isAttached: true }];
	},
};
