import type {
	NOTATIONS,
	PARSED_NOTATIONS,
} from '../../../nodes/shared/indicators/extract/notations';
import { defang } from '../../../nodes/shared/indicators/parse/refang';

/** A value that the test lists, or one that it does not. */
export interface Subject {
	name: string;
	address: string;
}

const hex = (text: string) => Buffer.from(text).toString('hex').toUpperCase();
const octets = (address: string) => address.split('.').map(Number);
const asNumber = (address: string) => octets(address).reduce((sum, octet) => sum * 256 + octet);
const link = ({ name }: Subject) => `http://${name}/a`;

/** A way to write a subject in each row of the extractor's tables. A new row fails to compile without one. */
export const WRITTEN: Record<
	keyof typeof NOTATIONS | keyof typeof PARSED_NOTATIONS,
	(subject: Subject) => string
> = {
	'colour codes and the escapes of rsyslog': ({ name }) => `a#011#033[1m${name}#033[0m`,
	'escaped bytes': ({ name }) => `\\x22${name.replace('.', '\\x2e')}\\x22`,
	'line breaks in a message': ({ name }) => `msg="seen\\n${name}"`,
	'escaped separators': ({ name }) => `http:\\/\\/${name}\\/a`,
	"JSON's escapes": ({ name }) => `{"a":"${name.replace('e', '\\u0065')}"}`,
	HTML: ({ name }) => name.replace('x', '<wbr>x'),
	'character references': ({ name }) => name.replace('x', '&#120;'),
	'invisible characters': ({ name }) => name.replace('x', '\u200Bx'),
	'signs in brackets': ({ name }) => name.replace('.', '[dot]'),
	'mangled schemes and dots': (subject) =>
		defang(link(subject)).replace('[.]', '[.').replace('://', ':/'),
	'spelled-out dots': ({ name }) => `www dot ${name.replace('.', ' dot ')}`,
	'hosts in CJK prose': ({ name }) => `见http://${name.replace('.', '。')}/a`,
	'DNS labels': ({ name }) =>
		`${name.replace(/\.?(\w+)/g, (_, label) => `(${label.length})${label}`)}(0)`,
	'addresses of logs': ({ address }) => `peer.example/${address}:443`,
	'reverse lookups': ({ address }) => `${octets(address).reverse().join('.')}.in-addr.arpa`,
	"auditd's arguments in hexadecimal": (subject) => hex(`curl\0${link(subject)}`),
	"auditd's socket addresses": ({ address }) =>
		`saddr=020001BB${asNumber(address).toString(16).toUpperCase()}`,
	"PowerShell's encoded commands": (subject) =>
		`powershell -enc ${Buffer.from(`iwr ${link(subject)}`, 'utf16le').toString('base64')}`,
	'identifiers of mails': ({ name }) => `message-id=<1@mx.example> ${name}`,
	'international names': ({ name }) => `http://${name.replace('x', 'ｘ')}/a`,
	'addresses as one number, in octal or in hexadecimal': ({ address }) =>
		`https://${asNumber(address)}/a`,
	'IPv4 in the groups of IPv6': ({ address }) =>
		`::ffff:${asNumber(address).toString(16).replace(/.{4}$/, ':$&')}`,
	'escaped letters, digits and line breaks': ({ name }) => `http://${name.replace('x', '%78')}/a`,
	'paths that step back': ({ name }) => `http://share.example/u/x/../${name}`,
	'links and JSON in base64': (subject) =>
		`https://r.example/c/${Buffer.from(link(subject)).toString('base64url')}`,
	"a mail's encoded words": ({ name }) => `=?utf-8?B?${btoa(name)}?=`,
};
