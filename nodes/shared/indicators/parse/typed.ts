import { parseRange } from './address';
import { classify, hasDoubtfulEnding, type Indicator } from './classify';
import { endingOf } from './domain';
import { refang } from './refang';

const CLOSING: Partial<Record<string, string>> = {
	'"': '"',
	"'": "'",
	'`': '`',
	'<': '>',
	'(': ')',
	'“': '”',
	'„': '“',
	'‘': '’',
	'«': '»',
};

export function unquoted(text: string): string {
	let inner = text.trim();
	while (inner.length > 1 && CLOSING[inner[0]] === inner.at(-1)) inner = inner.slice(1, -1).trim();
	return inner;
}

/** What was typed or pasted, without quotes, invisible characters and defanging. */
export function plainText(typed: string): string {
	// Twice, for values that went through two tools: `bad[[.]]example`.
	return unquoted(refang(refang(typed)));
}

export interface Unreadable {
	typed: string;
	problem: string;
}

const NO_INDICATOR = 'is not an address, domain, URL, e-mail address or hash';

/** What people type and logs hold where an indicator would stand. The first that matches counts. */
const NON_VALUES: Array<[written: RegExp, problem: string]> = [
	[/^$/, 'is empty'],
	[/^(?:[-?*]+|n\/?a|none|null|nil|undefined|unknown|empty)$/i, 'stands for a missing value'],
	[/^imphash\b/i, "is the hash of a program's imports, not of a file"],
	[/^ja3s?\b/i, 'is the fingerprint of a TLS connection, not the hash of a file'],
	[/^(?![\da-f]{16})(?=.*[a-z])[\w-]{1,63}\$?$/i, `${NO_INDICATOR}: a name needs a dot`],
	[
		/^\d[\d.]*\.\d+(:\d+)?$/,
		'is not a valid address: that takes four numbers up to 255 without leading zeros, and a port from 1 to 65535',
	],
];

function diagnose(text: string): string {
	if (/^[\da-f]{16,}$/i.test(text)) {
		return `has ${text.length} hexadecimal digits, where MD5 has 32, SHA1 40, SHA256 64 and SHA3-384 96`;
	}
	if (parseRange(text)) return 'is a range of addresses, not one address';
	return NON_VALUES.find(([written]) => written.test(text))?.[1] ?? NO_INDICATOR;
}

/** Reads one value as a person gave it. */
export function readIndicator(typed: string): Indicator | Unreadable {
	return readWith(classify, typed);
}

/** As `readIndicator`, with another judge of the plain text. */
export function readWith(classifier: typeof classify, typed: string): Indicator | Unreadable {
	const text = plainText(typed).replace(/^mailto:/i, '');
	const indicator = classifier(text);
	if (!indicator) return { typed, problem: diagnose(text) };
	if (refang(indicator.value) !== indicator.value) {
		return { typed, problem: 'is defanged in a way that cannot be undone' };
	}
	if (hasDoubtfulEnding(indicator) && !hasDefangedDot(typed)) {
		const problem = `ends in .${endingOf(indicator.host ?? '')}, which is not a top-level domain. If it is a domain, defang it with [.]`;
		return { typed, problem };
	}
	return indicator;
}

function hasDefangedDot(typed: string): boolean {
	return refang(typed, '') !== refang(typed);
}

export function isReadable(reading: Indicator | Unreadable): reading is Indicator {
	return 'type' in reading;
}
