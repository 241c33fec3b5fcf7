// eslint-disable-next-line @n8n/community-nodes/no-restricted-imports -- unlike decodeURIComponent, it forgives a stray `%`
import { unescape } from 'node:querystring';

import { DATA_URI_NAME } from '../../indicators/extract/pastedMail';
import type { FilePart } from '../reader';
import { isText } from '../signatures';
import { unescapedBytes } from './script';

const WEB_SCHEMES = ['http:', 'https:', 'ftp:'];
const DATA_URI = /^data:([^,]*),(.*)/is;
/** A place in the same document, a part of the same mail, or a telephone. */
const LEADS_NOWHERE = /^(?:$|#|(?:cid|tel|about):)/i;
/** A Windows share, as `\\host\share` or behind `file:`. */
const SHARE = /^(?:file:\/*)?\\\\([^\\/@]+)|^file:(?:\/\/|\/{4,})([^\\/@]+)/i;

const STANDARD =
	/https?:\/\/(?:www\.w3\.org|schema\.org|schemas\.(?:microsoft\.com|openxmlformats\.org|openxps\.org)|ns\.adobe\.com|purl\.org\/dc|www\.apple\.com\/DTDs)(?:\/[\w/.#-]*)?(?=["'\s<]|$)/g;
const URL_IN_BINARY =
	/(?:https?|ftp):\/\/[!#-;=?-~]+|h\0t\0t\0p\0(?:s\0)?:\0\/\0\/\0(?:[!#-;=?-~]\0){1,4000}/gi;

/** Scripts and metadata quote the names of standards, which no client fetches. */
export function withoutStandards(text: string): string {
	return text.replace(STANDARD, '');
}

/** For text that nobody is shown, in which a bare name is more likely an ID than a host. */
export function linesWithLinks(text: string): string {
	return withoutStandards(text)
		.split('\n')
		.filter((line) => line.includes('://'))
		.join('\n');
}

/** The whole URLs in a file that is no text, in ASCII or UTF-16, one on each line. */
export function urlsInBinary(content: Buffer): string {
	if (isText(content)) return '';
	const urls = content.toString('latin1').match(URL_IN_BINARY) ?? [];
	return withoutStandards(urls.join('\n').replaceAll('\0', ''));
}

function dataFile([, about, data]: string[]): FilePart {
	const bytes = unescapedBytes(data, /%([\da-f]{2})/gi);
	const content = /;\s*base64\s*$/i.test(about) ? Buffer.from(String(bytes), 'base64') : bytes;
	const charset = /charset=([\w-]+)/i.exec(about)?.[1];
	return { kind: 'file', name: DATA_URI_NAME, content, mimeType: about.split(';')[0], charset };
}

/** What a link's target gives, in any kind of document. It is read as a browser reads an `href`. */
export function* readTarget(written: string, base?: string): Generator<FilePart, void, void> {
	const target = written.replace(/^[\0- ]+|[\t\r\n]/g, '').trimEnd();
	if (LEADS_NOWHERE.test(target)) return;
	const data = DATA_URI.exec(target);
	if (data) return yield dataFile(data);
	const share = SHARE.exec(target);
	if (share) yield { kind: 'text', text: share[1] ?? share[2] };

	const link = target.startsWith('//') && !base ? `https:${target}` : target;
	// A letter that could not be decoded must not pass as a part of the link.
	const url = link.includes('\uFFFD') ? null : URL.parse(link, base);
	if (url && WEB_SCHEMES.includes(url.protocol)) yield { kind: 'link', link: url.href };
	// Other schemes can hold an address or a link: `mailto:`, `javascript:`, `ms-word:ofe|u|https:`.
	else yield { kind: 'text', text: url ? unescape(target) : target };
}

const FIELD_WITH_TARGET =
	/\b(?:HYPERLINK|INCLUDEPICTURE|INCLUDETEXT)\s+(?:\\[a-km-z]\s+)*(?:"([^"]*)"|([^\s"\\]\S*))/gi;

/** Word's field codes, which docx and RTF share. Other fields, such as DDE, are searched as text. */
export function* readFieldCodes(codes: string): Generator<FilePart> {
	for (const [, quoted, bare] of codes.matchAll(FIELD_WITH_TARGET))
		yield* readTarget((quoted ?? bare).replaceAll('\\\\', '\\'));
	yield { kind: 'text', text: codes.replace(FIELD_WITH_TARGET, ' ') };
}
