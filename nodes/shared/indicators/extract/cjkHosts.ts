import { canonicalAddress } from '../parse/address';
import { canonicalName, hasKnownEnding } from '../parse/domain';
import type { Substitution } from '../parse/substitution';
import { plain } from './candidate';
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

export const CJK_HOSTS: Substitution[] = [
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
export const HAS_CJK = new RegExp(`[${CJK}${WIDE}]`);
