import { fromBase64, percentDecoded } from './linkSchemes';

// The ways in which any redirector, tracker or gateway may hold a link, whatever its host.

/** Saves taking most URLs apart. It is tested on what follows the scheme. */
const MAY_CARRY = /https?(?::|%3a|%253a)|aHR0c|eyJ|=(?:\/\/|%2f%2f|www|[\w.-]+(?:\/|%2[ef]))/i;
const WEB_LINK = /^https?:[/\\]/i;
/** `bad.example/a` is only taken for a link under a name that announces one. */
const LINK_NAME = /(?:^[qru]|ur[il]|link|redirect|target|dest|destination|goto)$/i;
const LINK_WITHOUT_SCHEME = /^(?:\/\/|www\.|[\w-]+(?:\.[\w-]+)+\/)/i;
/** `http:` or `https:` in base64, after any short mark of a version. */
const BASE64_LINK = /^\w{0,2}?(aHR0c(?:D|HM6)[\w+/-]+)={0,2}$/;
const BASE64_JSON = /(?:^|\.)(eyJ[\w+/-]+)/g;
const LINK_IN_JSON = /"(?:url|href|link|target|u)\\*": ?\\*"(https?:[^"]+?)\\*"/i;
/** Archives and proxies put a link as it is at the end of their path. */
const LINK_ENDING_PATH = /^[^?#]*?\/(https?:\/.*)/i;
/** What opens a fragment, with the route of a single-page application: `#/out?`. */
const ROUTE = /^#!?(?:[\w/-]*\?|\/)?/;

function linkInJson(text: string): string | undefined {
	for (const [, encoded] of text.matchAll(BASE64_JSON)) {
		const link = LINK_IN_JSON.exec(fromBase64(encoded))?.[1];
		if (link) return link.replace(/\\+u0026/g, '&').replace(/\\+\//g, '/');
	}
	return undefined;
}

/** Reads one parameter or segment, which may have a name. */
function linkIn(piece: string): string | undefined {
	const [, name = '', value] = /^(?:([\w.;[\]-]*)=(?!=|$))?(.*)/.exec(piece) ?? [];
	const once = percentDecoded(value);
	const text = /^https?%3a/i.test(once) ? percentDecoded(once) : once;
	if (WEB_LINK.test(text)) return text;
	if (LINK_NAME.test(name) && LINK_WITHOUT_SCHEME.test(text)) return text.replace(/^\/\//, '');
	const encoded = BASE64_LINK.exec(text)?.[1];
	if (encoded) return fromBase64(encoded);
	return text.includes('eyJ') ? linkInJson(text) : undefined;
}

/** The decoded links in a URL's path, query and fragment, in that order. */
export function linksCarriedBy(url: string): string[] {
	if (!MAY_CARRY.test(url.slice('http:'.length))) return [];
	const { pathname, search, hash } = new URL(url);
	const atEnd = LINK_ENDING_PATH.exec(pathname + search + hash)?.[1];
	if (atEnd) return [atEnd];
	const fragment = hash.replace(ROUTE, '');
	return [...pathname.split('/'), ...search.slice(1).split('&'), ...fragment.split('&')].flatMap(
		(piece) => linkIn(piece) ?? [],
	);
}
