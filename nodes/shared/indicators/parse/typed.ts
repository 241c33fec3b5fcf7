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

function diagnose(text: string): string {
	if (text === '') return 'is empty';
	if (/^[\da-f]{16,}$/i.test(text)) {
		return `has ${text.length} hexadecimal digits, where MD5 has 32, SHA1 40, SHA256 64 and SHA3-384 96`;
	}
	if (parseRange(text)) return 'is a range of addresses, not one address';
	if (/^\d[\d.]*\.\d+(:\d+)?$/.test(text)) {
		return 'is not a valid address: that takes four numbers up to 255 without leading zeros, and a port from 1 to 65535';
	}
	return 'is not an address, domain, URL, e-mail address or hash';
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
