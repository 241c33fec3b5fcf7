import type { Indicator, IndicatorType } from '../parse/classify';
import { canonicalName, FILE_EXTENSIONS } from '../parse/domain';
import { CODE_ENDING, DOMAIN_ENDING, PROSE_ENDING } from './endings';
import { endsIn, followsBrace, isWrittenAsKey, keyBefore } from './keys';
import { matchesAt } from './matchAt';
import { holdsSecret, isSecret } from './secrets';

// What only looks like an indicator. Each is told by its key or by the characters around it.

const ACCOUNT_KEYS =
	'(?:user|usr|account|login|logon|owner|member|author|assignee|principal)s?(?:[ ._-]?(?:name|id))?|\\buid|\\bacct|(?:display|full|first|last|nick)[ ._-]?name';
const FILE_KEYS =
	'(?:file|process|proc|image|attachment|module|script)[ ._-]?(?:name|path)|fname|\\bcomm|\\bexe|dataset|logger|namespace|package';
const FINGERPRINT_KEYS =
	'(?:imp|imports?|authenti|rich(?:[._-]?pe)?(?:[._-]?header)?)[ ._-]?hash|\\b(?:pe|v)hash|(?:ja3s?|hassh(?:[._-]?server)?|jarm|thumbprint|fingerprint)(?:[ ._-]?(?:hash|md5|sha1|sha256|digest|fingerprint))?|serial(?:[ ._-]?number)?|boundary|commit|(?:container|trace|session)[ ._-]?id';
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

const KEY_TESTS = new Map(Object.entries(KEYS).map(([type, keys]) => [type, endsIn(keys)]));
/** A quoted value that goes on after the name is a sentence or a command, whatever its key. */
const OPENS_SENTENCE = /(?<=["'])[\w.:-]+ /y;

/** The rest of a name, for the rules that look past it. */
const NAME = String.raw`[\w.-]+`;
const NAME_END = String.raw`(?![\w-]|\.\w)`;
const FILE = String.raw`${NAME}\.(?:${FILE_EXTENSIONS.join('|')})${NAME_END}`;
const NO_DOMAIN_ENDING = String.raw`(?!${NAME}\.${DOMAIN_ENDING}${NAME_END})`;
/** Only a name that ends in a word of code can be code. */
const CODE = String.raw`(?!www\.)${NAME}\.${CODE_ENDING}${NAME_END}`;
const CODE_NAME = new RegExp(CODE, 'iy');
const WORD_ENDING = new RegExp(String.raw`^(?!www\.).*\.(?:${CODE_ENDING}|${PROSE_ENDING})$`);
/** A capital opens a member, as in `Process.Run`, or a sentence after a missing space. */
const CAPITALISED_ENDING = new RegExp(String.raw`${NAME}\.[A-Z][a-z]+${NAME_END}`, 'y');

const anyOf = (...rules: string[]): RegExp => new RegExp(rules.join('|'), 'iy');

/** Each matches where the lookalike starts. */
const SURROUNDINGS: Partial<Record<IndicatorType, RegExp>> = {
	domain: anyOf(
		// A file: in a path, after its interpreter, or as an attachment.
		String.raw`(?<=(?<![/\\])[/\\]|\b(?:sh|bash|python[23]?|perl|unzip) | (?:\+x|[67][057]{2}|-o) |;\s{1,9}name="?|\bfile="?)${FILE}`,
		// Part of a Windows path or of `CORP\j.green`, but not the host of `\\share.example`.
		String.raw`(?<=(?:[\w%$)]|\b[a-z]:)\\{1,2}|:\\|/(?:home|Users)/)${NO_DOMAIN_ENDING}`,
		// The account in the logs of sshd, web servers and Squid.
		String.raw`(?<=\b(?:user|(?:password|publickey) for) ['"]?)${NO_DOMAIN_ENDING}|(?<=\d - )${NAME} \[\d\d/|${NAME} HIER_`,
		// A key, a call or a rule of a style sheet. An address in brackets may follow a domain.
		String.raw`${CODE}(?:=|\((?!\d)| ?\{)|${NAME}\.(?:name|id): |email\.(?:to|cc)=`,
		String.raw`${NAME}\.(?:click|info|test)\(["'$)]`,
		// The name of a field, as a value.
		String.raw`(?:${NAME}\.)?(?:agent|data|device|event|file|host|parent|process|rule|service|target|user)\.(?:data|email|id|name)${NAME_END}`,
		// A frame of a stack trace, a library, and an antivirus product's name for a threat.
		String.raw`${NAME}\.(?:java|py|rs):(?!(?:80|443|8080|8443)\b)\d|(?<=\bFile ")${FILE}|lib${NAME}\.so${NAME_END}`,
		String.raw`[a-z-]{1,30}\.(?:win32|win64|msil|androidos)\.|(?:trojan|backdoor|exploit|worm)\.(?:linux|script|js|vbs)\.|(?<=\b(?:w(?:in)?(?:32|64)|msil)/)`,
		// A variable, a class or a package.
		String.raw`(?:(?<=\$)|(?=(?:this|self|window|document|com|org)\.))${CODE}|window\.top${NAME_END}`,
		String.raw`(?:(?:system|java|asp|ado|vb|microsoft)\.(?:net|io)|wscript\.(?:shell|network)|adodb\.stream)${NAME_END}`,
	),
	ip: anyOf(
		// A version: of a product, in a CEF or LEEF header, or of an Exchange server.
		// Squid's `HIER_DIRECT/`, a protocol and a folder are no products.
		String.raw`(?<=[a-z]/)(?<!(?:[_/][a-z]{1,20}|direct|\b(?:tcp|udp|ip))/)[\d.]+\.0\b(?!\.\d)`,
		String.raw`(?<=\b(?:(?:chrome|edge?|firefox|safari|opr|opera|yabrowser|version|curl|wget|nginx|java|php|openresty)/|version |(?:CEF|LEEF):[\d.]+\|[^|]{0,99}\|[^|]{0,99}\|)|\) id )`,
		// A World Wide Name or an EUI-64.
		String.raw`(?:[\da-f]{2}:){7}[\da-f]{2}\b`,
	),
	md5: anyOf(String.raw`(?<=\b(?:imphash|ja3s?)(?: hash)?[ \t]{1,9}|(?:^|\n)--)`),
};

const MAX_PATH_LENGTH = 260;
/** Nothing, the root, a folder or a drive. Two slashes on their own open a UNC path. */
const FOLDER_END = /^\/?$|(?:[^\s\\/:="']|^[a-z]:)[\\/]+$/;

/** Whether a value is just that name, or a path to a file of that name. A UNC host is no file. */
function isOnlyName(value: string, name: string): boolean {
	const end = value.slice(-MAX_PATH_LENGTH).trim().toLowerCase();
	const folder = end.slice(0, Math.max(end.lastIndexOf('/'), end.lastIndexOf('\\')) + 1);
	return FOLDER_END.test(folder) && canonicalName(end.slice(folder.length)) === name;
}

/** Whether the key of a field says that this indicator in its value is something else. */
export function keyRulesOut(key: string, value: string, indicator: Indicator): boolean {
	const { type, host } = indicator;
	if (!host && holdsSecret(key)) return true;
	if (!KEY_TESTS.get(type)?.(key)) return false;
	return type !== 'domain' || isOnlyName(value, indicator.value);
}

/** Whether the text from `start` to `end` is the key of an object, and not a quotation in prose. */
export function isObjectKey(text: string, start: number, end: number): boolean {
	return (
		isWrittenAsKey(text, start, end) &&
		(matchesAt(CODE_NAME, text, start) || followsBrace(text, start))
	);
}

function isKeyOrWord(name: string, text: string, start: number): boolean {
	if (isObjectKey(text, start, start + name.length)) return true;
	return matchesAt(CAPITALISED_ENDING, text, start) && WORD_ENDING.test(name);
}

/** Whether what stands at `start` is a secret, a file, an account, a key, code, a version or an ID. */
export function isLookalike(
	{ type, value, host }: Indicator,
	text: string,
	start: number,
): boolean {
	const key = keyBefore(text, start);
	if (!host && isSecret(text, start, key)) return true;
	if (type === 'domain' && isKeyOrWord(value, text, start)) return true;
	const surroundings = SURROUNDINGS[type];
	if (surroundings && matchesAt(surroundings, text, start)) return true;
	if (!KEY_TESTS.get(type)?.(key)) return false;
	return type !== 'domain' || !matchesAt(OPENS_SENTENCE, text, start);
}
