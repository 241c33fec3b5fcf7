import { memoized } from '../../base/memoized';
import { matchAt, matchesAt } from './matchAt';

// How keys and their values are written in a text, and what their words say.

/** In `"ja3":{"hash":`, the outer key is the one that says what the value is. */
const INNER_KEY = String.raw`(?:\\?": ?\{[^{}]{0,200}?"(?:name|hash|md5|sha1|sha256))?`;
/** From a key to its value: in JSON and its arrays, in `key=value`, and in XML. */
const ASSIGNMENT = String.raw`(?:\\?["']? ?[:=][ \t]{0,9}(?:\[\s{0,20}(?:"[^"]{0,80}",\s{0,20}){0,9})?\\?["'<]?|["']?>)`;
const KEY_BEFORE = new RegExp(
	String.raw`(?<=((?:[a-z][a-z\d]{0,11} ){0,2}[\w.-]{1,40})${INNER_KEY}${ASSIGNMENT})`,
	'iy',
);
const EARLIER_PARTS = /(?<=([\w:./-]{0,200}[:_./-]))/y;

/** The start of the text counts too, since a chunk may start between two members. */
const MEMBER_START = /(?<=(?:^|[{,])\s{0,99}\\?["'])/y;
const MEMBER_VALUE =
	/\\?["'] ?:\s{0,99}(?:\\?["'[{]|(?:-?[\d.e+]{1,30}|true|false|null|none)\s{0,99}(?:[,}]|$))/iy;
/** Prose would have a space after the comma, and no quote or bracket before it. */
const AFTER_MEMBER = /(?<=(?:["}\]],\s{0,99}|,(?:\r?\n\s{0,99})?)")/y;
const BRACE_REACH = 4096;

/** The key of the value that opens at `start`, with the words before it: `Account Name`. */
export function keyBefore(text: string, start: number): string {
	return matchAt(KEY_BEFORE, text, start)?.[1] ?? '';
}

/** The key of a value such as `ldt:<digits>:7`, in which a later part opens at `start`. */
export function keyOfCompound(text: string, start: number): string {
	const before = matchAt(EARLIER_PARTS, text, start)?.[1];
	return before ? keyBefore(text, start - before.length) : '';
}

/** Makes the test of whether a key ends in the pattern `keys`. */
export function endsIn(keys: string): (key: string) => boolean {
	const pattern = new RegExp(`(?:${keys})$`, 'i');
	return memoized((key: string) => pattern.test(key), 1000);
}

/** Whether the text from `start` to `end` is quoted, and followed by a value, as a member's key is. */
export function isWrittenAsKey(text: string, start: number, end: number): boolean {
	return matchesAt(MEMBER_VALUE, text, end) && matchesAt(MEMBER_START, text, start);
}

/** Whether the key at `start` follows another member, or the opening of an object nearby. */
export function isInObject(text: string, start: number): boolean {
	if (matchesAt(AFTER_MEMBER, text, start)) return true;
	return text.slice(Math.max(0, start - BRACE_REACH), start).includes('{');
}

const WORD = /[A-Z]+s?(?![a-z])|[A-Z]?[a-z]+|\d+/g;

/** In lower case: `customerIDString` gives `customer`, `id` and `string`. */
export function wordsOf(key: string): string[] {
	return (key.match(WORD) ?? []).map((word) => word.toLowerCase());
}

/** Words that say how a value is written or when it held, and not what it is. */
const QUALIFIER = /^(?:string|str|hex|value|raw|list|before|after|old|new|v|\d+)$/;
/** Also glued to another word, as in `aid`, `uuid` and `tenantid`. */
const ID = /(?:id|identifier)s?$/;
const ENGLISH_IN_ID = /(?:valid|android|[ps]aid|void|rid|rapid|solid|quid)s?$/;
/** The keys of `vertex_ids` name its kinds. A plain `ids` is an intrusion detection system. */
const UNDER_IDS = /(?:_ids|[a-z]Ids)\.[^.]+$/;
const HASH = /hash|md5|sha[-_]?\d|checksum|digest/i;
/** What is commonly identified by a file's hash. IcedID is a malware family. */
const FILE_ID = /(?:(?<!pro)file|sample|malware|payload|ioc|hash|md|sha|iced)ids?$/;

export const namesHash = (key: string): boolean => HASH.test(key);

/** Whether a key names an ID and no hash. It may come with the keys or words before it. */
export const namesId = memoized((key: string): boolean => {
	const words = wordsOf(key).filter((word) => !QUALIFIER.test(word));
	const own = key.slice(Math.max(key.lastIndexOf('.'), key.lastIndexOf(' ')) + 1);
	const last = words.at(-1) ?? '';
	const isId =
		(ID.test(last) && !ENGLISH_IN_ID.test(last)) || wordsOf(own)[0] === 'id' || UNDER_IDS.test(key);
	return isId && !namesHash(own) && !FILE_ID.test(words.join(''));
}, 1000);
