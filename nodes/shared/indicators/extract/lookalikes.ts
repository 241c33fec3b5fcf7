import type { Indicator, IndicatorType } from '../parse/classify';
import { FILE_EXTENSIONS } from '../parse/domain';

// What only looks like an indicator. Each is told by its key or by the characters around it.

const ACCOUNT_KEYS =
	'(?:user|usr|account|login|logon|owner|member|author|assignee|principal)s?(?:[ ._-]?(?:name|id))?|\\buid|\\bacct|(?:display|full|first|last|nick)[ ._-]?name';
const FILE_KEYS =
	'(?:file|process|proc|image|attachment|module|script)[ ._-]?(?:name|path)|fname|\\bcomm|\\bexe|dataset|logger|namespace|package';
const FINGERPRINT_KEYS =
	'(?:imp|imports?|authenti|rich(?:[._-]?pe)?(?:[._-]?header)?)[ ._-]?hash|\\b(?:pe|v)hash|(?:ja3s?|hassh(?:[._-]?server)?|jarm|thumbprint|fingerprint)(?:[ ._-]?(?:hash|md5|sha1|sha256|digest|fingerprint))?|serial(?:[ ._-]?number)?|token|secret|password|(?:api|auth|access|private)[ ._-]?key|nonce|boundary|commit|(?:container|trace|session)[ ._-]?id';
/** An identifier of 32 digits is a UUID. A longer one may be a file's hash, as at VirusTotal. */
const UUID_KEYS =
	'(?<!(?:file|sample|hash|ioc)[ ._-]?)(?:\\b|[_acu]|gu|uu)id|(?:agent|alert|correlation|customer|detection|device|event|host|incident|machine|message|request|sensor|sess|tenant|user)id|etag';
const VERSION_KEYS = 'version|(?:\\b|_)ver|\\brv|\\bbuild';
const MESSAGE_KEYS = '(?:message|msg|content)[ ._-]?id|in[._-]?reply[._-]?to|references|\\bcid';

/** How the keys end under which a value of that type is something else. */
const KEYS: Partial<Record<IndicatorType, string>> = {
	domain: `${ACCOUNT_KEYS}|${FILE_KEYS}`,
	md5: `${FINGERPRINT_KEYS}|${UUID_KEYS}`,
	sha1: FINGERPRINT_KEYS,
	sha256: FINGERPRINT_KEYS,
	ip: VERSION_KEYS,
	email: MESSAGE_KEYS,
};

/** `"ja3":{"hash":` says what `ja3.hash` does. */
const INNER_KEY = String.raw`(?:\\?": ?\{[^{}]{0,200}"(?:name|hash|md5|sha1|sha256))?`;
/** From a key to its value: in JSON and its arrays, in `key=value`, and in XML. */
const ASSIGNMENT = String.raw`(?:\\?["']? ?[:=][ \t]{0,9}(?:\[\s{0,20}(?:"[^"]{0,80}",\s{0,20}){0,9})?\\?["'<]?|["']?>)`;

function byType(pattern: (keys: string) => RegExp): Map<string, RegExp> {
	return new Map(Object.entries(KEYS).map(([type, keys]) => [type, pattern(keys)]));
}

const KEY_ENDS = byType((keys) => new RegExp(`(?:${keys})$`, 'i'));
const AFTER_KEY = byType((keys) => new RegExp(`(?<=(?:${keys})${INNER_KEY}${ASSIGNMENT})`, 'iy'));

/** The rest of a name, for the rules that look past it. */
const NAME = String.raw`[\w.-]+`;
const NAME_END = String.raw`(?![\w-]|\.\w)`;
const FILE = String.raw`${NAME}\.(?:${FILE_EXTENSIONS.join('|')})${NAME_END}`;
/** A name with one of these endings is taken for a domain even where code might stand. */
const NO_CLASSIC_ENDING = String.raw`(?!${NAME}\.(?:com|net|org|info|example|test|invalid)${NAME_END})`;

const anyOf = (flags: string, ...rules: string[]): RegExp => new RegExp(rules.join('|'), flags);

/** Each matches where the lookalike starts. */
const SURROUNDINGS: Partial<Record<IndicatorType, RegExp[]>> = {
	domain: [
		anyOf(
			'iy',
			// A file: in a path, after its interpreter, or as an attachment.
			String.raw`(?<=(?<![/\\])[/\\]|\b(?:sh|bash|python[23]?|perl|unzip) | (?:\+x|[67][057]{2}|-o) |;\s{1,9}name="?|\bfile="?)${FILE}`,
			// Part of a Windows path or of `CORP\j.green`, but not the host of `\\share.example`.
			String.raw`(?<=[\w:%$)]\\{1,2}|/(?:home|Users)/)${NO_CLASSIC_ENDING}`,
			// The account in the logs of sshd, web servers and Squid.
			String.raw`(?<=\b(?:user|(?:password|publickey) for) ['"]?)${NO_CLASSIC_ENDING}|(?<=\d - )${NAME} \[\d\d/|${NAME} HIER_`,
			// A key.
			String.raw`${NAME}=|(?<=["'])${NAME}\\?["'] ?:|${NAME}\.(?:name|id): `,
			// The name of a field, as a value.
			String.raw`(?:${NAME}\.)?(?:agent|data|device|event|file|host|parent|process|rule|service|target|user)\.(?:data|email|id|name)${NAME_END}`,
			// A call. A remark or an address in brackets may follow a domain too.
			String.raw`${NAME}\(["'$)]|${NO_CLASSIC_ENDING}${NAME}\.[a-z]{3,}\((?!\d)`,
			// A frame of a stack trace, a library, and an antivirus product's name for a threat.
			String.raw`${NAME}\.(?:java|py|rs):\d|(?<=\bFile ")${FILE}|lib${NAME}\.so${NAME_END}`,
			String.raw`[a-z-]{1,30}\.(?:win32|win64|msil|androidos)\.|(?:trojan|backdoor|exploit|worm)\.(?:linux|script|js|vbs)\.|(?<=\b(?:w(?:in)?(?:32|64)|msil)/)`,
			// A variable, a rule of a style sheet, a class or a package.
			String.raw`(?<=\$)|${NO_CLASSIC_ENDING}(?:${NAME} ?\{|(?:this|self|window|document|com|org)\.)`,
			String.raw`(?:(?:system|java|asp|ado|vb|microsoft)\.(?:net|io)|wscript\.(?:shell|network)|adodb\.stream)${NAME_END}`,
		),
		// A capital opens a member, as in `Process.Run`, or a sentence after a missing space.
		anyOf(
			'y',
			String.raw`${NAME}\.(?!Com\b|Net\b|Org\b|Info\b|Example\b)(?:[A-Z][a-z]{2,}|A[mst]|B[ey]|Do|I[dnst]|M[ey]|No|[ST]o)${NAME_END}`,
		),
	],
	ip: [
		anyOf(
			'iy',
			// A version: of a product, in a CEF or LEEF header, or of an Exchange server.
			String.raw`(?<=[a-z]/)[\d.]+\.0\b(?!\.\d)`,
			String.raw`(?<=\b(?:(?:chrome|edge?|firefox|safari|opr|opera|yabrowser|version|curl|wget|nginx|java|php|openresty)/|version |(?:CEF|LEEF):[\d.]+\|[^|]{0,99}\|[^|]{0,99}\|)|\) id )`,
			// A World Wide Name or an EUI-64.
			String.raw`(?:[\da-f]{2}:){7}[\da-f]{2}\b`,
		),
	],
	md5: [anyOf('iy', String.raw`(?<=\b(?:imphash|ja3s?)(?: hash)?[ \t]{1,9}|(?:^|\n)--)`)],
};

/** Whether the key of a field says that its value is no indicator of this type. */
export function keyRulesOut(key: string, { type }: Indicator): boolean {
	return KEY_ENDS.get(type)?.test(key) ?? false;
}

/** Whether what stands at `start` is a file, an account, a key, code, a version or an identifier. */
export function isLookalike({ type }: Indicator, text: string, start: number): boolean {
	const matches = (rule?: RegExp): boolean => {
		if (!rule) return false;
		rule.lastIndex = start;
		return rule.test(text);
	};
	return matches(AFTER_KEY.get(type)) || (SURROUNDINGS[type]?.some(matches) ?? false);
}
