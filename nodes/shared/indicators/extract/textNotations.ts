import { canonicalAddress } from '../parse/address';
import { canonicalName, hasKnownEnding } from '../parse/domain';
import { HOST_NOTATIONS } from '../parse/hostNotations';
import { substitute, type Substitution } from '../parse/substitution';
import { refang } from '../parse/refang';
import { plain } from './candidate';
import { unescaped } from './escapes';
import { DEFANGED_DOT } from './patterns';

const CJK = String.raw`\u3041-\u30FA\u30FC\u3400-\u9FFF\uAC00-\uD7A3`;
const WIDE = String.raw`。｡\uFF0D\uFF0E\uFF10-\uFF19\uFF21-\uFF3A\uFF41-\uFF5A`;
/** Where prose may take over from a host: at a full stop, or at CJK after an ASCII character. */
const HOST_END = new RegExp(String.raw`[。．｡]|(?<=\w)[${CJK}]|$`, 'g');

/** No space sets a host apart from CJK prose, so it ends at the first place where it is complete. */
function withAsciiHost(written: string): string {
	for (const { index } of written.matchAll(HOST_END)) {
		const text = plain(written.slice(0, index)).normalize('NFKC').replaceAll('。', '.');
		const name = canonicalName(text);
		const host = name?.includes('.') && hasKnownEnding(name) ? name : canonicalAddress(text);
		// `www.app。example`: a full stop before a last label in lower case is a dot.
		const goesOn = /^[。．｡][a-z\d。．｡.-]*[a-z]$/.test(written.slice(index));
		if (host && !goesOn) return host + written.slice(index);
	}
	return written;
}

const CJK_HOSTS: Substitution[] = [
	[
		new RegExp(String.raw`(?<=:\/\/)[\w.${DEFANGED_DOT}${CJK}${WIDE}-]{1,100}`, 'g'),
		(host) => (/^[\w.\uE000-]+$/.test(host) ? host : withAsciiHost(host)),
	],
	// Without a scheme, only a defanged dot tells a label from prose.
	[
		new RegExp(
			`(?<![${CJK}])[${CJK}]{1,20}(?=${DEFANGED_DOT}\\w)|(?<=${DEFANGED_DOT})[${CJK}]{2,4}(?![${CJK}])`,
			'g',
		),
		(label) => canonicalName(label) ?? label,
	],
];
const HAS_CJK = new RegExp(`[${CJK}${WIDE}]`);

const NOTATIONS: Substitution[] = [
	...HOST_NOTATIONS,
	// A reverse lookup is about the address. As a name, a private one would be sent.
	[/\b(\d{1,3})\.(\d{1,3})\.(\d{1,3})\.(\d{1,3})\.in-addr\.arpa\b/gi, '$4.$3.$2.$1', /\.in-addr/i],
	// PowerShell's -EncodedCommand, in any of its short forms.
	[
		/ [-/]e[a-z]{0,13} {1,9}["']?((?:[\w+/]{7}A){4}[\w+/]*)/gi,
		(_, base64) => ` ${Buffer.from(base64, 'base64').toString('utf16le')} `,
	],
	// The identifiers of mails look like addresses.
	[
		/\b(?:message-id|in-reply-to|references|content-id)[:=](?:\s{0,20}<[^\s<>@:]{1,250}@[^\s<>]{1,250}>){1,200}/gi,
		' ',
	],
];

/** A chunk of text with its indicators written plainly, but for `DEFANGED_DOT`. */
export function normalized(chunk: string, inJson: boolean): string {
	const text = refang(unescaped(chunk, inJson), DEFANGED_DOT).replaceAll(
		`[${DEFANGED_DOT}]`,
		DEFANGED_DOT,
	);
	return substitute(HAS_CJK.test(text) ? substitute(text, CJK_HOSTS) : text, NOTATIONS);
}
