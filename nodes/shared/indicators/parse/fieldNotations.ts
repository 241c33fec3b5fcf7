import type { Indicator } from './classify';
import { endingOf, FILE_EXTENSIONS } from './domain';
import {
	ADDRESS_NOTATIONS,
	COLOUR_CODES,
	DNS_LABELS,
	DOTTED_PORTS,
	JAVA_ADDRESSES,
} from './hostNotations';
import type { Substitution } from './substitution';
import { isReadable, plainText, readIndicator } from './typed';
import { wholeIndicator } from './typedList';

const FILE_HASH_LABEL = String.raw`(?:md5|sha-?1|sha-?256|sha3[-_]384)`;

/** A display name is whatever the sender chose. Only a list of indicators is not taken for one. */
function withoutDisplayName(written: string, name: string, address: string): string {
	const words = name.trim().split(/\s+/);
	const isList = !name.includes('"') && words.every((word) => isReadable(readIndicator(word)));
	return isList ? written : ` ${address}`;
}

/** Notations that hold separators or spaces, and so are undone before a line is split. */
export const LINE_NOTATIONS: Substitution[] = [
	COLOUR_CODES,
	DNS_LABELS,
	JAVA_ADDRESSES,
	// Sysmon's Hashes. On its own, an IMPHASH stays, to be refused by name.
	[/[,;] ?IMPHASH=[\da-f]{32}\b|^IMPHASH=[\da-f]{32}[,;](?=.)/gi, ''],
	[new RegExp(String.raw`(?<![^\s,;|"'])(${FILE_HASH_LABEL}) ?[:=] (?=[\da-f]{32})`, 'gi'), '$1='],
	// Sysmon's QueryResults: a record's type before its data. A TXT record holds no host.
	[/(?<![^;"])type: +16 [^;]*/g, ''],
	[/(?<![^;"])type: +\d+ /g, ''],
	// A mail's From or To: `Help Desk <a@bad.example>` and `a@bad.example (Help Desk)`.
	[
		/(?<![^,;|\t])( ?"[^"]{0,200}" ?|(?:[\p{L} '-]{1,40}, )?[^<>,;|\t"]{1,200})<([^\s<>@]{1,99}@[^\s<>]{1,300})>/gu,
		withoutDisplayName,
	],
	[/ \((?<=@\S{1,253} \()[^().@:]{1,99}\)/g, ''],
];

/** Notations of one value. They are tried only on an entry that is no indicator as it stands. */
export const ENTRY_NOTATIONS: Substitution[] = [
	[new RegExp(`^${FILE_HASH_LABEL}[:=]`, 'i'), ''],
	// Certificates, cookies and block rules, for a domain with its subdomains.
	[/^(\w+:\/\/)?\*?\./, '$1'],
	// BIND before a port, and a range of one address.
	[/^(\d{1,3}(?:\.\d{1,3}){3})#(\d{1,5})$/, '$1:$2'],
	[/^([\d.]+)\/32$|^([\da-f:]+)\/128$/i, '$1$2'],
	// An address in a Received header.
	[/^\[IPv6:/i, '['],
	DNS_LABELS,
	...ADDRESS_NOTATIONS,
	...DOTTED_PORTS,
];

function startsAnotherEntry(word: string): boolean {
	const reading = readIndicator(word.replace(/[,;|]$/, ''));
	if (!isReadable(reading)) return false;
	return reading.type !== 'domain' || !FILE_EXTENSIONS.includes(endingOf(reading.value));
}

/** `https://bad.example/my file.exe`, as proxies log it: one URL, unless an indicator follows. */
export function urlWithSpaces(line: string): Indicator | undefined {
	if (!line.includes(' ') || !line.includes('/')) return undefined;
	const text = plainText(line);
	if (!/^[a-z]+:\/\/[^\s/]+\/\S/i.test(text) || /[^\S ]|[,;|] | [,;|#]/.test(text))
		return undefined;
	const [, ...words] = text.split(/[ ,;|]+/);
	if (words.some(startsAnotherEntry) || /^\S* .*\[\.\]/.test(line.trim())) return undefined;
	return wholeIndicator(text.replaceAll(' ', '%20'));
}

/** As `urlWithSpaces`, where a remark may follow: the last word must end a file name or a query. */
export function urlWithSpacedPath(line: string): Indicator | undefined {
	return /\w[./=][\w-]+\s*$/.test(line.slice(-80)) ? urlWithSpaces(line) : undefined;
}
