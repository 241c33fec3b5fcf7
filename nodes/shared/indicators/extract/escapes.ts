// eslint-disable-next-line @n8n/community-nodes/no-restricted-imports -- HTML has over 2,000 named references
import type * as Entities from 'entities/decode';

import { memoized } from '../../base/memoized';
import { substitute, type Substitution } from '../parse/substitution';
import { DOMAIN_ENDING } from './endings';

/** Browsers need no semicolon after a number. After a name, a URL's `&reg_id=` must stay. */
const REFERENCE = /&(?:#\d{1,9};?|#x[\da-f]{1,8};?|[a-z][a-z\d]{1,31};)/gi;

/** Loaded on first use, so that n8n's start does not wait for it. */
const entities = memoized<void, typeof Entities>(
	// eslint-disable-next-line @typescript-eslint/no-require-imports, @n8n/community-nodes/no-restricted-imports -- HTML has over 2,000 named references
	() => require('entities/decode') as typeof Entities,
);

export function withoutReferences(html: string): string {
	return html.replace(REFERENCE, (reference) => entities().decodeHTMLAttribute(reference));
}

/** A browser drops the tabs and line breaks in a link, escapes its spaces, and reads `\` as `/`. */
function asBrowsersRead(_: string, opening: string, quoted: string): string {
	const link = withoutReferences(quoted.slice(1, -1))
		.replace(/[\t\r\n]/g, '')
		.trim()
		.replace(
			/^(https?):[/\\]*([^?#]*)/i,
			(_link, scheme: string, rest: string) =>
				// `\.` is a defanged dot.
				`${scheme}://${rest.replace(/\\(?!\.)/g, '/')}`,
		);
	const isWebLink = /^https?:\/\/[^\s/]+\//i.test(link);
	const escaped = isWebLink ? link.replace(/[ \u2E80-\uD7FF]/g, encodeURIComponent) : link;
	// The references in the whole text are undone next, which must not undo these twice.
	return `${opening}"${escaped.replaceAll('&', '&amp;')}"`;
}

/** Two links, or a link and a remark, may also share one pair of brackets. */
function withEscapedSpaces(bracketed: string): string {
	return /[,;] | [-(]| \S*:\/\/| >/.test(bracketed) ? bracketed : bracketed.replaceAll(' ', '%20');
}

/** A tag up to one of its attributes. The quoted value of an earlier one may hold `<` or `>`. */
const OPEN_TAG = `<[a-z](?:[^<>]{0,2000}|(?:[^<>"']|"[^"]{0,300}"|'[^']{0,300}'){0,200})`;

const BASE = /<base\s[^<>]{0,200}?\bhref\s{0,9}=\s{0,9}["']?(https?:[^\s"'<>]{1,2000})/i;
const RELATIVE_LINK = /\b(href|src|action)="(?![a-z]+:|#)([^"<>]{1,2000})"/gi;

/** Runs after `asBrowsersRead`, which leaves every link in double quotes. */
function withBase(html: string): string {
	const base = BASE.exec(html)?.[1];
	if (!base) return html;
	return html.replace(RELATIVE_LINK, (written, name: string, link: string) =>
		URL.parse(link, base) ? `${name}="${new URL(link, base).href}"` : written,
	);
}

const HTML: Substitution[] = [
	// Mail clients put brackets around a link to keep it whole. Slack's `<url|text>` is not one.
	[/<https?:\/\/[^\s<>|"/]{1,300}\/[^<>|"\r\n]{1,2000}>/gi, withEscapedSpaces],
	// Names of standards, which no client fetches.
	[
		/\bxmlns(?::[\w-]{1,40})?\s{0,9}=\s{0,9}(?:"[^"<>]{0,300}"|'[^'<>]{0,300}'|[^\s<>]{1,300})/gi,
		' ',
	],
	[/<!DOCTYPE\s+html\s+PUBLIC[^<>]{0,300}>/gi, ' '],
	// A style sheet's selectors look like names: `td.top`.
	[
		/<style\b[^<>]{0,200}>(?:<!--|[^<])*(?=<\/style)/gi,
		(sheet) => ` ${sheet.match(/(?:https?:)?\/\/[^\s)'"]+/gi)?.join(' ') ?? ''} `,
	],
	[/<wbr ?\/?>/gi, ''],
	[
		new RegExp(
			String.raw`(\b(?:href|src|action)\s{0,9}=\s{0,9})(?=["'])(?<=${OPEN_TAG})("[^"<>]*"|'[^'<>]*')`,
			'gi',
		),
		asBrowsersRead,
	],
];

export const withoutMarkup = (html: string): string => withBase(substitute(html, HTML));

/** A drive, a variable, `.\`, or a backslash that opens no escape, as the first of a UNC path. */
const PATH_SO_FAR = String.raw`(?:(?:\b[A-Za-z]:|%\w{1,30}%|\$\w{1,30}|(?<![\w.])\.\.?)\\|\\[^nrt])[^\n"]{0,260}`;
/** `\n` before a host, where it is neither part of a Windows path nor of `CORP\name`. */
const ESCAPED_BREAK = new RegExp(
	String.raw`\\n(?=(?:[\w.-]{1,253}\.${DOMAIN_ENDING}|\d{1,3}(?:\.\d{1,3}){3})(?![\w-]|\.\w|\\[^nrt]))(?<![A-Z]{2}\\n|${PATH_SO_FAR})`,
	'g',
);

const JSON_TEXT = /["']: ?\\?["'[{]|^\s*\[\s*"/;
/** A Windows path with single backslashes is no part of the JSON, so its `\t` is not a tab. */
const JSON_ESCAPE = /\b[A-Z]:\\(?![\\"/])[^\s"]*|(\\(?:u[\da-fA-F]{4}|[\\/"nrt]))/g;

export function holdsJson(text: string): boolean {
	return JSON_TEXT.test(text);
}

/** `inJson` tells of the text that this is a chunk of. */
export function withoutBackslashes(text: string, inJson: boolean): string {
	if (!inJson && !holdsJson(text)) return text.replace(ESCAPED_BREAK, '\n');
	return text.replace(JSON_ESCAPE, (path, escape?: string) =>
		escape ? (JSON.parse(`"${escape}"`) as string) : path,
	);
}
