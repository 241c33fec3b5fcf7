import type { IndicatorType } from '../parse/classify';
import { FILE_EXTENSIONS } from '../parse/domain';
import { ABUSED_ENDING, CODE_ENDING, DOMAIN_ENDING } from './endings';
import { anyWord } from './patterns';

/** For each type, what else a value of that shape can be, and the pattern that tells. */
export type LookalikePatterns = Partial<Record<IndicatorType, Record<string, string>>>;

const r = String.raw;

/** What may stand between the words of a key. */
const GAP = '[ ._-]?';
const ACCOUNT = anyWord('user usr account login logon owner member author assignee principal');
const FILE_KIND = anyWord('file process proc image attachment module script');
const FINGERPRINT = anyWord('ja3s? hassh hassh[._-]?server jarm thumbprint fingerprint');
const DIGEST = anyWord('hash md5 sha1 sha256 digest fingerprint');
/** Not `alert` or `event`, whose `hash` may well be a file's. `dt` is Okta's device token. */
const RECORD = anyWord('config settings policy (?<![a-z])dt');
const PARTY = anyWord('group tenant customer account user owner');
/** As in `uname_after`, which is still an account. */
const STATE = `(?:${GAP}${anyWord('before after old new orig effective')})?`;

export const PASSWORD = anyWord('password passwd passphrase pwd secret');

const OTHER_DIGESTS = {
	'part of a program': r`(?:imp|imports?|authenti|rich(?:${GAP}pe)?(?:${GAP}header)?)${GAP}hash`,
	'similarity hash': r`\b(?:pe|v)hash`,
	fingerprint: `${FINGERPRINT}(?:${GAP}${DIGEST})?`,
	'serial number': `serial(?:${GAP}number)?`,
	'boundary or commit': 'boundary|commit',
	'digest of a record': `${RECORD}${GAP}hash`,
	certificate: r`(?:cert|certificate|chain)${GAP}(?:${DIGEST}|fps)|thumbprint${GAP}sha\d+`,
	'ID without that word': `${PARTY}s?|(?<![a-z])(?:urn|arn|uidl)`,
};

/** Each pattern matches the end of a key. */
export const KEYS: LookalikePatterns = {
	domain: {
		account: r`${ACCOUNT}s?(?:${GAP}(?:name|id))?${STATE}`,
		'account in short': r`(?:(?<![a-z])[ug]name|\buid|\bacct)${STATE}`,
		person: `(?:display|full|first|last|nick)${GAP}name${STATE}`,
		file: r`${FILE_KIND}${GAP}(?:name|path)|fname|\bcomm|\bexe`,
		'name in code': 'dataset|logger|namespace|package',
	},
	md5: { ...OTHER_DIGESTS, 'tag of a web page': 'etag' },
	sha1: OTHER_DIGESTS,
	sha256: OTHER_DIGESTS,
	ip: { version: r`(?<!\bip${GAP})version|(?:\b|_)ver|\brv|\bbuild` },
	email: {
		'identifier of a mail or a part': r`(?:message|msg|content)${GAP}id|\bcid`,
		'earlier mail': `in${GAP}reply${GAP}to|references`,
	},
};

/** The rest of a name, for the rules that look past it. */
export const NAME = r`[\w.-]+`;
export const NAME_END = r`(?![\w-]|\.\w)`;
/** Only a name that ends in a word of code can be code. */
export const CODE = r`(?!www\.)${NAME}\.${CODE_ENDING}${NAME_END}`;
const FILE = r`${NAME}\.(?:${FILE_EXTENSIONS.join('|')})${NAME_END}`;
const NO_DOMAIN_ENDING = r`(?!${NAME}\.${DOMAIN_ENDING}${NAME_END})`;
const LOG_OBJECT = anyWord(
	'agent application attempt container data device event file host job parent process request rule service session target task thread user',
);
const PRODUCT = anyWord(`
	chrome edge? firefox safari opr opera yabrowser version curl wget nginx java php openresty
`);
/** Squid's `HIER_DIRECT/`, a protocol and a folder. */
const NO_PRODUCT = r`(?<!(?:[_/][a-z]{1,20}|direct|\b(?:tcp|udp|ip))/)`;

/** Not after a bare colon, since `Reset your password: bad.example` is prose. */
const AFTER_PASSWORD_KEY = r`(?<=${PASSWORD}(?:=|["'] ?: ?)["']?)`;

/** Each pattern matches in a text where the lookalike starts. */
export const SURROUNDINGS: LookalikePatterns = {
	domain: {
		'file in a path': r`(?<=(?<![/\\])[/\\])${FILE}`,
		'file after its program': r`(?<=\b(?:sh|bash|python[23]?|perl|unzip) )${FILE}`,
		'file after chmod or -o': r`(?<= (?:\+x|[67][057]{2}|-o) )${FILE}`,
		attachment: r`(?<=;\s{1,9}name="?|\bfile="?)${FILE}`,
		// The host of `\\share.example` is not matched.
		'part of a Windows path or account': r`(?<=(?:[\w%$)]|\b[a-z]:)\\{1,2}|:\\)${NO_DOMAIN_ENDING}`,
		'home folder': r`(?<=/(?:home|Users)/)${NO_DOMAIN_ENDING}`,
		"sshd's account": r`(?<=\b(?:user|(?:password|publickey) for) ['"]?)${NO_DOMAIN_ENDING}`,
		"web server's account": r`(?<=\d - )${NAME} \[\d\d/`,
		"Squid's account": `${NAME} HIER_`,
		key: r`${CODE}=|${NAME}\.(?:name|id): |email\.(?:to|cc)=`,
		// An address in brackets may follow a domain, so a digit opens no argument.
		call: r`${CODE}\((?!\d)|${NAME}\.(?:click|info|test)\(["'$)]`,
		'rule of a style sheet': r`${CODE} ?\{`,
		'name of a field': r`(?:${NAME}\.)?${LOG_OBJECT}\.(?:data|email|p?id|name)${NAME_END}`,
		'stack frame': r`${NAME}\.(?:java|py|rs):(?!(?:80|443|8080|8443)\b)\d|(?<=\bFile ")${FILE}`,
		library: r`lib${NAME}\.so${NAME_END}`,
		'threat name by platform': r`[a-z-]{1,30}\.(?:win32|win64|msil|androidos)\.`,
		'threat name by kind': r`(?:trojan|backdoor|exploit|worm)\.(?:linux|script|js|vbs)\.`,
		'threat name after its platform': r`(?<=\b(?:w(?:in)?(?:32|64)|msil)/)`,
		variable: r`(?<=\$)${CODE}|window\.top${NAME_END}`,
		'member or package': r`(?=(?:this|self|window|document|com|org)\.)${CODE}`,
		// Without hyphens, and in no ending that is common among listed domains.
		'package of Java or Android': r`(?:com|org|android)(?:\.\w+)+\.(?!(?:${DOMAIN_ENDING}|${ABUSED_ENDING})\b)\w+${NAME_END}`,
		namespace: r`(?:system|java|asp|ado|vb|microsoft)\.(?:net|io)${NAME_END}`,
		password: AFTER_PASSWORD_KEY,
		'COM class': r`(?:wscript\.(?:shell|network)|adodb\.stream)${NAME_END}`,
	},
	ip: {
		'version of a known product': r`(?<=\b${PRODUCT}/)`,
		'version of any product': r`(?<=[a-z]/)${NO_PRODUCT}[\d.]+\.0\b(?!\.\d)`,
		'version in prose': r`(?<=\bversion )(?<!\bIP version )`,
		'version in a CEF or LEEF header': r`(?<=\b(?:CEF|LEEF):[\d.]+\|[^|]{0,99}\|[^|]{0,99}\|)`,
		'version of an Exchange server': r`(?<=\) id )`,
		'World Wide Name or EUI-64': r`(?:[\da-f]{2}:){7}[\da-f]{2}\b`,
	},
	email: { password: AFTER_PASSWORD_KEY },
	md5: {
		fingerprint: r`(?<=\b(?:imphash|ja3s?)(?: hash)?[ \t]{1,9})`,
		'MIME boundary': r`(?<=(?:^|\n)--)`,
	},
};
