// eslint-disable-next-line @n8n/community-nodes/no-restricted-imports -- unlike decodeURIComponent, it forgives a stray `%`
import { unescape } from 'node:querystring';

import type { Part } from '../reader';

const WEB_SCHEMES = ['http:', 'https:', 'ftp:'];
const DATA_URI = /^data:([^,;]*)([^,]*),(.*)/is;
/** A place in the same document, a part of the same mail, or a telephone. */
const LEADS_NOWHERE = /^(?:$|#|(?:cid|tel|about):)/i;
/** A Windows share, as `\\host\share` or behind `file:`. */
const SHARE = /^(?:file:\/*)?\\\\([^\\/@]+)|^file:(?:\/\/|\/{4,})([^\\/@]+)/i;

const STANDARD =
	/https?:\/\/(?:www\.w3\.org|schema\.org|schemas\.(?:microsoft\.com|openxmlformats\.org)|ns\.adobe\.com)(?:\/[\w/.#-]*)?(?=["'\s]|$)/g;

/** Scripts and metadata quote the names of standards, which no client fetches. */
export function withoutStandards(text: string): string {
	return text.replace(STANDARD, '');
}

function dataFile([, mimeType, parameters, data]: string[]): Part {
	// One character a byte, since the escapes need not be UTF-8.
	const bytes = Buffer.from(data)
		.toString('latin1')
		.replace(/%([\da-f]{2})/gi, (_, code: string) => String.fromCharCode(parseInt(code, 16)));
	const content = Buffer.from(bytes, /;\s*base64\s*$/i.test(parameters) ? 'base64' : 'latin1');
	const charset = /charset=([\w-]+)/i.exec(parameters)?.[1];
	return { kind: 'file', name: 'data URI', content, mimeType, charset };
}

/** What a link's target gives, in any kind of document. It is read as a browser reads an `href`. */
export function* readTarget(written: string, base?: string): Generator<Part, void, void> {
	const target = written.replace(/^[\0- ]+|[\t\r\n]/g, '').trimEnd();
	if (LEADS_NOWHERE.test(target)) return;
	const data = DATA_URI.exec(target);
	if (data) return yield dataFile(data);
	const share = SHARE.exec(target);
	if (share) yield { kind: 'text', text: share[1] ?? share[2] };

	const link = target.startsWith('//') && !base ? `https:${target}` : target;
	const url = URL.parse(link, base);
	if (url && WEB_SCHEMES.includes(url.protocol)) yield { kind: 'link', link: url.href };
	// Other schemes can hold an address or a link: `mailto:`, `javascript:`, `ms-word:ofe|u|https:`.
	else yield { kind: 'text', text: url ? unescape(target) : target };
}

const FIELD_WITH_TARGET =
	/\b(?:HYPERLINK|INCLUDEPICTURE|INCLUDETEXT)\s+(?:\\[a-km-z]\s+)*(?:"([^"]*)"|([^\s"\\]\S*))/gi;

/** Word's field codes, which docx and RTF share. Other fields, such as DDE, are searched as text. */
export function* readFieldCodes(codes: string): Generator<Part> {
	for (const [, quoted, bare] of codes.matchAll(FIELD_WITH_TARGET))
		yield* readTarget((quoted ?? bare).replaceAll('\\\\', '\\'));
	yield { kind: 'text', text: codes.replace(FIELD_WITH_TARGET, ' ') };
}
